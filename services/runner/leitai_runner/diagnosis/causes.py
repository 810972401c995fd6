"""Reads from a bot's last lines why it failed, as one line for its author."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from leitai_runner.models.faults import logged_fault
from leitai_runner.processes.bot_process import Exit

FORFEITS = {
    "never_joined": "it did not join within its start-up allowance (--startup-ms)",
    "silent": "it was silent for a minute past a deadline",
    "strikes": "it had too many strikes (--strikes)",
    "over_budget": "its actions came to more than a seat may send in one match",
}
"""The causes other than an exit, in words."""
_STATED = re.compile(r"error: (.+)|(Cannot run .+)")
"""As the Python SDK ends its log, and as whatever could not start the bot does."""
_STATED_WITHIN_LINES = 3
_OVERRUN = re.compile(r"warning: (.+ ran out of time here, after [\d,]+ ms)$")
_FRAME = re.compile(r'  File "(?!<|.*/lib/python3)(.+)", line (\d+)')
"""Of a Python traceback, outside the standard library and installed packages."""
_EXCEPTION = re.compile(r"[\w.]+(Error|Exception)(: .*)?")


def cause_of(ended: Exit) -> str:
    """Why it exited, such as `bot.py, line 4: SyntaxError: expected ':'`, with no full stop.

    If its last lines do not say, this is `ended.how`.
    """
    if ended.breach or ended.code < 0:
        return ended.how
    return (_told_in(ended.last_lines) or ended.how).removesuffix(".")


def overrun_of(lines: Sequence[str]) -> str | None:
    """Where a Python bot was when its time first ran out, if the SDK saw it."""
    return next((found[1] for line in lines if (found := _OVERRUN.search(line))), None)


def _told_in(lines: list[str]) -> str | None:
    if fault := logged_fault("\n".join(lines)):
        return fault.cause
    for line in reversed(lines[-_STATED_WITHIN_LINES:]):
        if found := _STATED.fullmatch(line):
            return found[1] or found[2]
    # A Python program that does not use the SDK.
    frames = [found for line in lines if (found := _FRAME.match(line))]
    if frames and _EXCEPTION.fullmatch(lines[-1]):
        return f"{PurePosixPath(frames[-1][1]).name}, line {frames[-1][2]}: {lines[-1]}"
    return None
