"""Finds why a bot failed, from its log, and which bots never acted, from a replay."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

import msgspec
from msgspec import Raw, Struct

from leitai_core.match.forfeits import CAUSES
from leitai_core.models.faults import logged_fault
from leitai_runner.processes.bot_process import Exit

FORFEITS = CAUSES | {
    "never_joined": "it did not join within its start-up allowance (--startup-ms)",
    "silent": "it was silent for a minute past a deadline",
    "strikes": "it had too many strikes (--strikes)",
    "over_budget": "its actions came to more than a seat may send in one match",
}
"""The words for each cause of a forfeit, other than an exit."""
_ERROR_LINE = re.compile(r"error: (.+)|(Cannot run .+)")
"""Matches the Python SDK's last log line, and the line for a command that could not start."""
_ERROR_WITHIN_LINES = 3
_OVERRUN = re.compile(r"warning: (.+ ran out of time here, after [\d,]+ ms)$")
_BRIDGED_OVERRUN = re.compile(r"warning: (.+ ran out of time after [\d,]+ ms.*)$")
"""Matches the line in which a game's bridge says what its program was doing."""
_FRAME = re.compile(r'  File "(?!<|.*/lib/python3|.*\\Lib\\)(.+)", line (\d+)')
"""Matches a Python traceback's frame outside the standard library and installed packages."""
_EXCEPTION = re.compile(r"[\w.]+(Error|Exception)(: .*)?")
_EMPTY = re.compile(r"\s*+(null|\[\s*\]|\{\s*\})?\s*")


def cause_of(ended: Exit) -> str:
    """Return why a bot exited, as in `bot.py, line 4: SyntaxError: expected ':'`.

    There is no full stop. If the log does not say, return `ended.how`.
    """
    if ended.breach or ended.code < 0:
        return ended.how
    return (_cause_in(ended.last_lines) or ended.how).removesuffix(".")


def forfeited_by_stopping(forfeit: str | None, ended: Exit) -> bool:
    """Say whether the bot's exit explains its forfeit. A metered one is stopped if it is silent."""
    return forfeit == "exited" or bool(ended.stop and forfeit in ("silent", "never_joined"))


def overrun_of(lines: Sequence[str]) -> str | None:
    """Return what a bot was doing when it ran out of time, if its bridge or the SDK logged it."""
    matches = [*map(_BRIDGED_OVERRUN.search, reversed(lines)), *map(_OVERRUN.search, lines)]
    return next((found[1] for found in matches if found), None)


def _cause_in(lines: list[str]) -> str | None:
    if fault := logged_fault("\n".join(lines)):
        return fault.cause
    for line in reversed(lines[-_ERROR_WITHIN_LINES:]):
        if found := _ERROR_LINE.fullmatch(line):
            return found[1] or found[2]
    # A Python program that does not use the SDK.
    frames = [found for line in lines if (found := _FRAME.match(line))]
    if frames and _EXCEPTION.fullmatch(lines[-1]):
        return f"{PureWindowsPath(frames[-1][1]).name}, line {frames[-1][2]}: {lines[-1]}"
    return None


class _Turn(Struct, gc=False):
    action: Raw


class _Settings(Struct):
    opening_ticks: int = 0


class _Replay(Struct):
    settings: _Settings
    ticks: list[list[_Turn | None]]


def is_empty(action_json: str) -> bool:
    return bool(_EMPTY.fullmatch(action_json))


def seats_that_never_acted(replay: bytes) -> set[int]:
    """Return the seats that had turns in a replay, and gave only empty actions."""
    asked, acted = set(), set()
    record = msgspec.json.decode(replay, type=_Replay)
    for tick in record.ticks[record.settings.opening_ticks :]:
        for seat, turn in enumerate(tick):
            if turn and seat not in acted:
                asked.add(seat)
                if not is_empty(str(turn.action, "utf-8")):
                    acted.add(seat)
    return asked - acted
