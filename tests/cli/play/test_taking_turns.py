"""Games that take turns: pausing, time controls, and losing by an illegal move."""

import copy
import json
import signal

import psutil
import pytest

from tests.support.command import PATIENT, wait_until

pytestmark = pytest.mark.slow
CLOCK = "--time-control", "600+1", "--startup-ms", 120_000
FIRST_LEGAL = 'g.act(g.view["legal"][0])'
COUNTING = """
import mmap, tempfile, threading
file = tempfile.TemporaryFile()
file.truncate(16)
counts = memoryview(mmap.mmap(file.fileno(), 16)).cast("q")
def count(place):
    while True:
        counts[place] += 1
        time.sleep(0.02)
if os.fork() == 0:
    os.setsid()
    count(1)
threading.Thread(target=count, args=[0], daemon=True).start()
import atexit
atexit.register(print, "left")
"""
PONDER = f"""
arrived = list(counts)
while min(now - then for now, then in zip(counts, arrived)) < 2:
    time.sleep(0.01)
print(*arrived, *counts)
{FIRST_LEGAL}
"""


@pytest.mark.linux
@pytest.mark.parametrize("how", [PATIENT, (*CLOCK, "--sandbox")])
def test_no_thread_or_child_of_a_bot_runs_on_its_rivals_turn(leitai, how):
    ponderer = leitai.bot("ponderer.py", PONDER, on_import=COUNTING)
    slow = leitai.bot("slow.py", f"time.sleep(1.5); {FIRST_LEGAL}")
    leitai("play", "chess", ponderer, slow, "--max-turns", 3, "--logs", "logs", *how)
    *turns, last = (leitai.folder / "logs/seat-0.log").read_text().splitlines()
    first, second = ([*map(int, line.split())] for line in turns)
    # Left running, each would have counted to about 75.
    assert all(then - before < 25 for before, then in zip(first[2:], second[:2], strict=True))
    assert last == "left"


@pytest.mark.unix
def test_ctrl_c_leaves_no_paused_process(leitai):
    ponderer = leitai.bot("ponderer.py", FIRST_LEGAL, on_import=COUNTING)
    stuck = leitai.bot("stuck.py", "time.sleep(600)")
    playing = leitai.start("play", "chess", ponderer, stuck, *CLOCK)

    def paused():
        return [it for it in leitai.survivors() if it.info["status"] == psutil.STATUS_STOPPED]

    wait_until(lambda: len(paused()) == 2)
    playing.send_signal(signal.SIGINT)
    playing.communicate()
    wait_until(lambda: not leitai.survivors())


def test_an_illegal_move_loses_is_explained_and_cannot_be_forged(leitai):
    bot = leitai.bot("bot.py", 'g.act("e2e5" if g.tick == 2 else g.view["legal"][0])')
    told = leitai("play", "chess", bot, bot, "--replay", "r.json", *PATIENT).stderr
    assert 'forfeited on tick 2: it played "e2e5", and the legal moves were "' in told
    replay = json.loads((leitai.folder / "r.json").read_bytes())
    assert (replay["ranks"], replay["seats"][0]["forfeit"]) == ([2, 1], "illegal_move")
    assert replay["ticks"][2][0]["illegal_action"] == "e2e5"
    leitai("verify", "r.json")

    legal = json.loads(replay["seats"][0]["forfeit_detail"].rpartition(" ")[2])
    for part, change, fault in [
        ("turn", {"illegal_action": legal}, "calls its move illegal"),
        ("seat", {"forfeit": "out_of_time"}, "did not forfeit for that"),
        ("seat", {"forfeit_tick": 0}, "calls its move illegal"),
    ]:
        forged = copy.deepcopy(replay)
        (forged["ticks"][2] if part == "turn" else forged["seats"])[0].update(change)
        done = leitai("verify", leitai.write("forged.json", json.dumps(forged)), code=1)
        assert fault in done.stdout + done.stderr


def test_a_comparison_keeps_to_a_time_control(leitai):
    bot = leitai.bot(
        "bot.py", f"assert g.bank_ms > 500_000 and g.increment_ms == 1000\n{FIRST_LEGAL}"
    )
    told = leitai.json("compare", "chess", bot, "random", "--games", 2, "--max-turns", 4, *CLOCK)
    used = told["time_used"]["new"]
    assert (used["turns"], used["limit_us"]) == (4, 0)


def test_a_metered_clock_is_seen_kept_by_a_fork_and_proved(leitai):
    thinking = f"g.note(g.bank_ms, g.increment_ms, *g.banks_ms); time.sleep(0.4); {FIRST_LEGAL}"
    bot = leitai.bot("bot.py", thinking)
    command = "play", "chess", bot, bot, "--metered"
    first = leitai.json(*command, "--time-control", "1+0.15")
    forked = leitai.json(*command, "--from", first["replay"], "--turn", 3)
    for report in (first, forked):
        replay = leitai.replay(report)
        white = replay["seats"][0]
        assert (white["forfeit"], white["forfeit_tick"]) == ("out_of_time", 6)
        bank, increment, *banks = map(int, replay["private"][1]["notes"]["5"]["note"].split())
        assert (increment, banks[1]) == (150, bank)
        assert banks == pytest.approx([250, 500], abs=50)
    leitai("verify", forked["replay"], "--bot", f"0={bot}", "--bot", f"1={bot}")


@pytest.mark.parametrize("clash", [["--turn-ms", 5], ["--time-bank-ms", 5], ["--realtime"]])
def test_a_time_control_excludes_the_other_limits_on_a_turn(leitai, clash):
    told = leitai("play", "ants", "--time-control", "60", *clash, code=2).stderr
    assert all(words in told for words in ("BAD_FLAGS", "--time-control", clash[0]))


@pytest.mark.parametrize("tick_ms", [200, 1000])
def test_the_count_of_refused_orders_includes_the_rules_even_on_the_last_tick(leitai, tick_ms):
    orders = '[{"unit": g.view["units"][0]["id"], "do": "dance"}, {"unit": 0, "do": "stop"}]'
    bot = leitai.bot("bot.py", f"g.act({orders})")
    flags = "--max-turns", 6, "--tick-ms", tick_ms, *PATIENT
    told = leitai("play", "skirmish", bot, "idle", *flags).stderr
    turns = 6 if tick_ms == 200 else 2
    assert f"had {2 * turns} orders refused: {turns} BAD_ORDER, {turns} NOT_YOURS." in told
