import pytest

from tests.support.command import PATIENT
from tests.support.json_bots import json_bot


def play(leitai, bot, *flags):
    done = leitai(
        "play",
        "ants",
        bot,
        "idle",
        "--max-turns",
        3,
        "--replay",
        "r.json",
        "--logs",
        ".",
        *PATIENT,
        *flags,
    )
    return leitai.replay({"replay": "r.json"}), done.stderr


def test_stray_lines_go_to_the_log_with_one_hint_and_lose_nothing(leitai):
    bot = json_bot(
        leitai, 'print("thinking\\r\\n"); print({"t": 1}); print("x" * 3_000_000); act()'
    )
    replay, _ = play(leitai, bot)
    assert [tick[0]["action"] for tick in replay["ticks"]] == [["N"]] * 3
    log = (leitai.folder / "seat-0.log").read_text()
    assert log.count("Print to standard error") == 1
    assert "\nthinking\n{'t': 1}\nxxx" in log


def test_an_act_that_is_too_long_or_not_json_is_a_strike_and_the_next_is_read(leitai):
    bot = json_bot(leitai, 'act([["x" * 3_000_000], [float("nan")], ["S"]][m["tick"]])')
    replay, said = play(leitai, bot)
    turns = [(tick[0]["strike"], tick[0]["action"]) for tick in replay["ticks"]]
    assert turns == [("bad_action", None), ("bad_action", None), (None, ["S"])]
    assert "on tick 1 its message cannot be read" in said


@pytest.mark.parametrize(
    ("dying", "how"),
    [
        ("sys.exit(7)", "exited with code 7"),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "signal 11"),
        ("subprocess.Popen(['sleep', '600']); os._exit(7)", "exited with code 7"),
    ],
)
def test_a_last_action_counts_and_the_way_it_died_is_told(leitai, dying, how):
    replay, said = play(leitai, json_bot(leitai, f"act(); {dying}"))
    assert replay["ticks"][0][0]["action"] == ["N"]
    assert (replay["seats"][0]["forfeit"], replay["seats"][0]["forfeit_tick"]) == ("exited", 1)
    assert how in said
    assert leitai.survivors() == []


@pytest.mark.parametrize(
    "abuse",
    [
        "while True: act()",
        "while True: print('junk')",
        "while True: sys.stdout.write('x' * 100_000)",
        'sys.stdout.write(\'{"t": "act", \'); sys.stdout.flush(); time.sleep(600)',
        "os.close(0); time.sleep(600)",
    ],
    ids=["actions", "junk", "an endless line", "half a line", "never reads"],
)
def test_an_unruly_bot_loses_only_its_own_turns(leitai, abuse):
    replay, _ = play(leitai, json_bot(leitai, abuse), "--turn-ms", 1000)
    assert replay["turns"] == 3
    assert replay["seats"][0]["strikes"] >= 2
    assert replay["seats"][1]["strikes"] == 0
    assert (leitai.folder / "seat-0.log").stat().st_size < 1_100_000
    assert leitai.survivors() == []
