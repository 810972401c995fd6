import contextlib
import gzip
import json
import os
import shlex
import signal

import pytest

from tests.support.command import PATIENT, wait_until

SHORT = "--max-turns", 3, "--board", "basic-tiny-2p", "--seed", 1, *PATIENT


def journal(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]


def test_a_bot_that_crashes_is_worse_and_its_crashes_are_shown_apart(leitai):
    bot = leitai.bot("my bots/crash.py", "assert g.tick < 1, 'out of ideas'")
    told = leitai.json("compare", "ants", bot, "idle", *SHORT, "--elo1", 150, "--out", "a run")
    assert (told["verdict"], told["games"], told["pairs"]) == ("worse", 20, [10, 0, 0, 0, 0])
    assert told["elo_interval"][1] < -150
    assert (told["new"]["crashes"], told["new"]["timeouts"], told["old"]["crashes"]) == (20, 0, 0)
    assert told["boards"] == [{"id": "basic-tiny-2p", "wins": 0, "draws": 0, "losses": 20}]
    assert len(told["lost_replays"]) == 20
    assert leitai.json("verify", told["lost_replays"][1])["ok"]
    assert "out of ideas" in (leitai.folder / "a run/forfeits/pair-1-seat-1-new.log").read_text()

    played = journal(leitai.folder / "a run")
    same = "compare", "ants", bot, "idle", *SHORT, "--elo1", 150, "--out", "a run"
    assert "Elo -\\u221e" in leitai(*same, PYTHONIOENCODING="ascii").stdout
    again = leitai(*same)
    assert "To try later edits, give a new --out." in again.stderr
    assert shlex.split(again.stdout.splitlines()[-1])[-2:] == ["view", told["lost_replays"][0]]
    assert again.stdout.startswith(
        "my bots/crash.py is worse than idle on basic-tiny-2p.\n"
        "20 games, 20 distinct: 0 won, 0 drawn, 20 lost"
    )
    assert journal(leitai.folder / "a run") == played
    changed = leitai(
        "compare", "ants", bot, "random", *SHORT, "--elo1", 150, "--out", "a run", code=2
    )
    assert "differs in its bots" in changed.stderr


def test_bots_are_built_first_and_named_apart_and_bad_actions_are_no_timeouts(leitai):
    for folder, action in {"new": "'x' * 70_000", "old": "[]"}.items():
        leitai.bot(f"{folder}/bot/source", f"g.act({action})")
        leitai.write(f"{folder}/bot/bot.toml", "build = 'cp source built.py'\nrun = 'built.py'")
    told = leitai.json(
        "compare", "ants", "new/bot", "old/bot", *SHORT, "--strikes", 2, "--games", 2
    )
    assert told["new"] == {
        "crashes": 0,
        "forfeits": 2,
        "timeouts": 0,
        "bad_actions": 4,
        "starved": 0,
    }
    assert not any(told["old"].values())
    lost = json.loads(gzip.decompress((leitai.folder / told["lost_replays"][0]).read_bytes()))
    assert [each["name"] for each in lost["seats"]] == ["new/bot", "old/bot"]


def test_a_terminal_shows_progress_and_timeouts_are_no_crashes(leitai):
    bot, (screen, terminal) = leitai.bot("bot.py", "time.sleep(1000)"), os.openpty()
    limits = *SHORT, "--max-turns", 1, "--turn-ms", 50, "--time-bank-ms", 0, "--games", 2
    playing = leitai.start(
        "compare", "ants", bot, "idle", *limits, "--json", stderr=terminal, TERM="xterm"
    )
    told = json.loads(playing.communicate()[0])
    assert told["new"] == {
        "crashes": 0,
        "forfeits": 0,
        "timeouts": 2,
        "bad_actions": 0,
        "starved": 0,
    }
    os.close(terminal)
    shown = b""
    # A terminal that nobody holds ends with an error.
    with contextlib.suppress(OSError), os.fdopen(screen, "rb", buffering=0) as pieces:
        while piece := pieces.read(4096):
            shown += piece
    assert b"distinct: 0 won, 2 drawn" in shown


def test_a_bot_against_itself_splits_every_pair_on_every_board(leitai):
    told = leitai.json(
        "compare", "skirmish", "hard", "hard", "--games", 4, "--max-turns", 30, *PATIENT
    )
    assert (told["verdict"], told["elo"], told["sprt"]) == ("undecided", 0, None)
    assert told["pairs"] == [0, 0, 2, 0, 0]
    assert len({each["id"] for each in told["boards"] if "seed" in each["id"]}) == 2


def test_it_stops_early_when_both_bots_crash_and_says_why(leitai):
    bots = [leitai.write(name, "import nosuchlib") for name in ("new.py", "old.py")]
    told = leitai("compare", "ants", *bots, "--max-games", 24, *PATIENT).stdout
    assert "stopped early: every bot forfeited every game.\n4 games" in told
    assert "old.py forfeited: old.py, line 1: ModuleNotFoundError" in told


@pytest.mark.slow
def test_a_strangers_bot_plays_in_a_sandbox_with_its_own_options_and_logs(leitai):
    leitai.write("bot/bot.toml", "build = 'cp source built.py'\nrun = 'built.py'")
    leitai.bot("bot/source", "print(g.race, os.getcwd())")
    flags = "--sandbox", "--seat-option", "0:race=orc", "--logs", "logs", "--max-turns", 1
    leitai("compare", "skirmish", "bot", "idle", "--games", 2, *flags, *PATIENT)
    logs = [leitai.folder / f"logs/pair-1-seat-{seat}/seat-{seat}.log" for seat in (0, 1)]
    assert [each.read_text() for each in logs] == ["orc /bot\n"] * 2
    assert not (leitai.folder / "bot/built.py").exists()


def test_results_are_kept_apart_by_board_even_if_two_have_one_name(leitai, ants):
    leitai.write("a.json", ants.release.board(ants.release.cartridge.maps[0]).decode())
    generated = leitai("board", "generate", "ants", "--players", 2, "--seed", 1, "-o", "b.json")
    other = json.loads((leitai.folder / "b.json").read_text())
    assert other["cols"] != 24, generated
    leitai.write("b.json", json.dumps({**other, "id": "basic-tiny-2p"}))
    bot = leitai.bot("bot.py", "assert g.cols == 24")
    boards = "--board", "a.json", "--board", "b.json"
    told = leitai.json("compare", "ants", bot, "idle", *boards, *SHORT, "--games", 4)
    assert told["boards"] == [
        {"id": "basic-tiny-2p", "wins": 0, "draws": 2, "losses": 0},
        {"id": "basic-tiny-2p (2)", "wins": 0, "draws": 0, "losses": 2},
    ]


@pytest.mark.parametrize(
    ("bot", "number"), [("bot/bot.py", signal.SIGINT), ("bot", signal.SIGTERM)]
)
def test_a_run_that_is_stopped_goes_on_with_the_bots_that_it_began_with(leitai, bot, number):
    log = leitai.folder / "starts"
    leitai.write("bot/bot.toml", 'run = "bot.py"')
    leitai.write("bot/words.py", "WORD = 'first'")
    leitai.bot(
        "bot/bot.py",
        f"while len(open({str(log)!r}).readlines()) == 4: time.sleep(0.01)",
        on_import=f"import words\nwith open({str(log)!r}, 'a') as log: print(words.WORD, file=log)",
    )
    command = "compare", "ants", bot, "idle", "--games", 6, "--jobs", 1, *SHORT
    # Tests may themselves run in the background, where Ctrl-C is ignored.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    playing = leitai.start(*command)
    signal.signal(signal.SIGINT, usual)
    wait_until(lambda: log.exists() and len(log.read_text().split()) == 4)
    [folder] = (leitai.folder / "comparisons").iterdir()
    wait_until(lambda: len(journal(folder)) == 3)
    assert "RUN_IN_USE" in leitai(*command, code=2).stderr
    playing.send_signal(number)
    assert f"--out comparisons/{folder.name}" in playing.communicate()[1]
    assert playing.returncode == 128 + number
    wait_until(lambda: not leitai.survivors())

    leitai.write("bot/words.py", "WORD = 'edited'")
    with (folder / "games.jsonl").open("a") as torn:
        torn.write('{"round":1,"bo')
    assert leitai.json(*command, "--out", folder)["games"] == 6
    assert [(each["round"], each["showings"][0]["seat"]) for each in journal(folder)] == [
        divmod(each, 2) for each in range(6)
    ]
    assert log.read_text().split() == ["first"] * 7
    assert list((leitai.folder / "comparisons").iterdir()) == [folder]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (("--games", 21), "Ask for 22"),
        (("--games", 20, "--elo1", 50), "--elo1 is for the sequential test"),
        (("--games", 20, "--max-games", 40), "--max-games is for the sequential test"),
        (("--elo0", 60), "--elo0 below --elo1"),
        (("--alpha", "nan"), "above 0 and below 0.5"),
        (("--out", "."), "Give --out a new folder"),
    ],
)
def test_mistakes_are_named_before_anything_is_played(leitai, flags, says):
    bot = leitai.bot("bot.py")
    assert says in leitai("compare", "ants", bot, "idle", *flags, code=2).stderr
    assert not (leitai.folder / "comparisons").exists()
