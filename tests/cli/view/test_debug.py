import json
import subprocess
import sys

from tests.support.command import PATIENT
from tests.support.json_bots import json_bot

WANDER = 'g.act([g.random.choice("NESW") for _ in g.ants])'


def record(leitai, game, bot, *flags, ticks=12):
    leitai(
        "play", game, "random", bot, "--max-turns", ticks, "--replay", "r.json", *flags, *PATIENT
    )


def debug(leitai, bot, *flags):
    return leitai.json("debug", "r.json", bot, "--seat", 1, *flags)


def test_the_first_tick_on_which_a_bot_acts_differently_is_found(leitai):
    record(leitai, "ants", leitai.bot("old.py", WANDER))
    assert debug(leitai, "old.py") == {
        "first_difference": None,
        "differences": 0,
        "compared": 12,
        "missed": 0,
        "stopped": None,
    }
    leitai.bot("new.py", f"print('noise')\n{WANDER}\nif g.tick in (5, 9): g.act(['-'])")
    found = debug(leitai, "new.py")
    recorded = leitai.replay({"replay": "r.json"})["ticks"][5][1]["action"]
    assert found["first_difference"] == {"tick": 5, "recorded": recorded, "now": ["-"]}
    assert found["differences"] == 2
    assert debug(leitai, "new.py", "--until", 4)["compared"] == 5
    assert "--seat 1 --turn 5" in leitai("debug", "r.json", "new.py", "--seat", 1).stdout


def test_a_bot_is_sent_what_the_seat_was_and_its_orders_are_cut_as_they_were(leitai):
    body = """
        print(g.match, g.tick, g.refused, g.view)
        g.act([{"do": "stop", "unit": 1}, *({"do": "hold", "unit": u.id} for u in g.workers())])
    """
    bot = leitai.bot("b.py", body)
    record(leitai, "skirmish", bot, "--apm", 12, "--tick-ms", 400, "--logs", ".")
    done = leitai("debug", "r.json", bot, "--seat", 1, "--json")
    assert done.stderr.partition("\n")[2] == (leitai.folder / "seat-1.log").read_text()
    assert (json.loads(done.stdout)["compared"], json.loads(done.stdout)["differences"]) == (6, 0)


def test_a_bot_is_told_the_bank_that_the_seat_had_left(leitai):
    bot = leitai.bot("banker.py", "time.sleep(0.3); g.act([g.bank_ms])")
    limits = "--max-turns", 4, "--turn-ms", 1, "--time-bank-ms", 60_000, "--startup-ms", 120_000
    replay = leitai.replay(leitai.json("play", "ants", "idle", bot, "--replay", "r.json", *limits))
    assert len({tick[1]["action"][0] for tick in replay["ticks"]}) == 4
    found = debug(leitai, bot)
    assert (found["compared"], found["first_difference"]) == (4, None)


def test_a_breakpoint_stops_in_the_terminal_and_has_no_deadline(leitai):
    leitai("play", "ants", "idle", "idle", "--max-turns", 3, "--turn-ms", 50, "--replay", "r.json")
    bot = leitai.bot("b.py", "if g.tick == 2: breakpoint()")
    done = subprocess.run(
        [sys.executable, "-m", "leitai_cli", "debug", "r.json", bot, "--seat", "0"],
        input="!time.sleep(0.3)\np g.tick * 1000 + len(g.ants)\ncontinue\n",
        cwd=leitai.folder,
        capture_output=True,
        text=True,
    )
    assert "2001" in done.stdout
    assert "It acts as seat 0 did" in done.stdout


def test_a_crash_happens_again_on_its_tick(leitai):
    bot = leitai.bot("b.py", "1 / (g.tick - 4)")
    record(leitai, "ants", bot)
    done = leitai("debug", "r.json", bot, "--seat", 1)
    assert "ZeroDivisionError" in done.stderr
    assert "It stopped on tick 4: it exited with code 1." in done.stdout
    mended = debug(leitai, "idle")
    assert (mended["compared"], mended["missed"], mended["stopped"]) == (4, 1, None)


def test_any_bot_will_do_and_a_strike_is_a_difference_only_if_it_is_new(leitai):
    record(leitai, "ants", json_bot(leitai, 'act([float("nan")] if m["tick"] == 2 else ["N"])'))
    found = debug(leitai, json_bot(leitai, 'act(tick=0) if m["tick"] == 6 else act()'))
    assert (found["missed"], found["differences"]) == (1, 1)
    assert found["first_difference"]["now"] == "a strike: it answers tick 0"
    assert leitai.survivors() == []


def test_a_changed_replay_and_a_wrong_seat_are_refused(leitai):
    record(leitai, "ants", "random")
    assert "0 (random), 1 (random)" in leitai("debug", "r.json", "idle", "--seat", 2, code=2).stderr
    replay = leitai.replay({"replay": "r.json"})
    replay["ticks"][3][1]["action"] = ["-"]
    leitai.write("r.json", json.dumps(replay))
    assert "tick 4" in leitai("debug", "r.json", "idle", "--seat", 1, code=2).stderr
    assert leitai.survivors() == []
