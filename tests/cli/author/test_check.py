import pytest

from tests.support.command import PATIENT
from tests.support.json_bots import PYTHON, json_bot

BRIEF = "--turn-ms", 1000, "--startup-ms", 120_000


def codes(report, kind="faults"):
    return [each["code"] for each in report[kind]]


@pytest.mark.parametrize(("game", "bot"), [("ants", "greedy"), ("skirmish", "hard")])
def test_a_sound_bot_passes(leitai, game, bot):
    report = leitai.json("check", game, bot, *PATIENT)
    assert (report["ok"], report["faults"]) == (True, [])
    assert report["views"] > 10


@pytest.mark.parametrize(
    ("on_obs", "code", "says"),
    [
        ('print(json.dumps({"t": "act", "tick": m["tick"]}))', "UNFLUSHED", "flush"),
        ('print(json.dumps({"t": "act", "tick": 0}), end="", flush=True)', "UNFLUSHED", "newline"),
        ("pass", "NO_ANSWER", "every observation"),
        ('act(tick=m["tick"] + 1)', "WRONG_TICK", "answered tick 1"),
        ("act(); act()", "WRONG_TICK", "only once"),
        ('time.sleep(1.8 * (m["tick"] == 0)); act()', "TOO_SLOW", "a turn has 1,000"),
        ('act(["north"])', "MALFORMED_ACTION", "at $[0], 'north' is not one of"),
        ('act([float("nan")])', "MALFORMED_ACTION", "cannot be read"),
        ("act([2**60])", "MALFORMED_ACTION", "a number beyond"),
        ('act(["N"] * (1 // len(m["mine"])))', "CRASHED", "my bot.py, line 11: ZeroDivision"),
    ],
)
def test_a_fault_is_named_with_its_remedy(leitai, on_obs, code, says):
    report = leitai.json("check", "ants", json_bot(leitai, on_obs), *BRIEF, code=1)
    [fault] = report["faults"]
    assert (report["ok"], fault["code"]) == (False, code)
    assert says in fault["message"] + fault["remedy"]


def test_a_crash_on_an_edge_case_is_shown_with_the_case_and_the_traceback(leitai):
    bot = leitai.bot("divides.py", "1 / g.deadline_ms")
    said = leitai("check", "ants", bot, *PATIENT, code=1).stdout
    assert "(CRASHED; a turn that is already over, tick" in said
    assert "fault: divides.py, line 6: ZeroDivisionError" in said
    assert "`end`" not in said


def test_a_bot_that_lives_on_its_bank_is_too_slow(leitai):
    bot = json_bot(leitai, "time.sleep(0.1); act([])")
    report = leitai.json("check", "skirmish", bot, *BRIEF, "--turn-ms", 50, code=1)
    assert codes(report) == ["TOO_SLOW"]


def test_what_is_only_unwise_is_a_warning(leitai):
    leitai.write(
        "plain.py",
        """
        import json, sys
        for m in map(json.loads, sys.stdin):
            if m["t"] == "obs":
                print("hm\\n" + json.dumps({"t": "act", "tick": m["tick"]}), flush=True)
            elif m["t"] == "end":
                m["ranks"][0]
        """,
    )
    report = leitai.json(
        "check", "skirmish", f"stdio:{PYTHON} plain.py", *PATIENT, "--startup-ms", 4000
    )
    assert {"NEVER_READY", "STRAY_OUTPUT", "BAD_EXIT", "NEVER_ACTS"} == set(
        codes(report, "warnings")
    )


def test_a_json_bot_named_as_grpc_is_told_so(leitai):
    report = leitai.json("check", "ants", "grpc:sleep 600", "--startup-ms", 300, code=1)
    assert "write stdio: and not grpc:" in report["faults"][0]["remedy"]
    assert leitai.survivors() == []
