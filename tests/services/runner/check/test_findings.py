import pytest

from leitai_runner.check.findings import Finding, reword_for_model, reword_for_python

LOG = "thinking…warning: bot.py, line 7: tick 3 ran out of time here, after 1,000 ms\n"


@pytest.mark.parametrize(
    ("seen", "tick", "code", "says"),
    [
        (["NO_ANSWER"], 3, "TOO_SLOW", "bot.py, line 7: tick 3 ran out of time"),
        (["UNFLUSHED"], 4, "TOO_SLOW", "The turn ran out of time"),
        (["NEVER_JOINED"], None, "SLOW_START", "being imported"),
        (["NEVER_READY", "NO_ANSWER"], 0, "SLOW_START", "in on_start"),
        (["MALFORMED_ACTION"], 0, "MALFORMED_ACTION", "g.act()"),
        (["BAD_EXIT"], None, "BAD_EXIT", "on_end"),
    ],
)
def test_a_python_author_gets_no_advice_on_the_protocol(seen, tick, code, says):
    [told] = reword_for_python([Finding(each, "", "case", tick) for each in seen], LOG, "case")
    text = f"{told.message} {told.remedy}"
    assert (told.code, says in text) == (code, True)
    assert not [word for word in ("flush", "`ready`", "`end`", "LEITAI_", '"t"') if word in text]


def test_a_model_that_never_loads_or_never_answers_is_too_slow_and_a_crash_is_a_crash():
    seen = [Finding(code, "…", "case", 3) for code in ("NEVER_READY", "NO_ANSWER", "CRASHED")]
    told = reword_for_model(seen, "model fault: no code of ours (BAD_EXIT)\n", "case")
    assert [(each.code, each.is_fault, each.message[:15]) for each in told] == [
        ("MODEL_TOO_SLOW", True, "It did not load"),
        ("MODEL_TOO_SLOW", True, "It gave no answ"),
        ("CRASHED", True, "…"),
    ]
