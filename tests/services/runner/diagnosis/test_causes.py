import pytest

from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.processes.bot_process import Exit

TRACEBACK = [
    '  File "/bot/play.py", line 4, in <module>',
    '  File "/usr/lib/python3.11/json/__init__.py", line 346, in loads',
    "json.decoder.JSONDecodeError: Expecting value",
]


@pytest.mark.parametrize(
    ("code", "lines", "cause"),
    [
        (1, ["KeyError: 3", "error: bot.py, line 4: KeyError: 3"], "bot.py, line 4: KeyError: 3"),
        (1, TRACEBACK, f"play.py, line 4: {TRACEBACK[-1]}"),
        (1, ["model fault: It has NaN. (MODEL_NAN)", "Look for it."], "It has NaN"),
        (3, ["goodbye"], "it exited with code 3"),
        (-9, ["error: one that it got over"], "it was killed by signal 9"),
    ],
)
def test_the_cause_is_one_line(code, lines, cause):
    assert cause_of(Exit(code, None, None, lines)).startswith(cause)
