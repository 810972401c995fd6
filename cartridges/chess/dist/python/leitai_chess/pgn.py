"""Writes a replay as one game in PGN's export format, for `leitai export`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

Json = dict[str, Any]

_START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_SIDES = "White", "Black"
_LINE_LENGTH = 79
_TAG_LENGTH = 120
"""PGN allows 255 characters, and escaping may double them."""
_FORFEITS = {
    "out_of_time": ("time forfeit", "lost on time"),
    "illegal_move": ("rules infraction", "made an illegal move"),
    "no_move": ("rules infraction", "gave no move"),
    "strikes": ("rules infraction", "had too many strikes"),
    "over_budget": ("rules infraction", "sent too much"),
    "resigned": ("normal", "resigned"),
    "exited": ("abandoned", "exited"),
    "never_joined": ("abandoned", "never joined"),
}
"""For each cause, the value of the Termination tag and the words of the last comment."""
_OTHER_FORFEIT = "abandoned", "left the game"


def export_game(replay: Json, frames: Sequence[Json], banks_ms: Sequence[Sequence[int]]) -> str:
    """`banks_ms` has each seat's time bank after each tick."""
    white, black = replay["ranks"]
    result = "1/2-1/2" if white == black else "1-0" if white < black else "0-1"
    termination, ending = _ending(replay)
    tags = _tags(replay, frames[0], result, termination)
    words = [*_movetext(replay, frames, banks_ms), *_comment(ending), result]
    pairs = (f'[{name} "{_escaped(value)}"]' for name, value in tags.items())
    return "\n".join([*pairs, "", *_wrapped(words), "", ""])


def _tags(replay: Json, first: Json, result: str, termination: str) -> dict[str, str]:
    settings, (white, black) = replay["settings"], replay["seats"]
    # A replay has no date.
    roster = {"Event": "Leitai match", "Site": "?", "Date": "????.??.??", "Round": "-"}
    roster |= {"White": white["name"], "Black": black["name"], "Result": result}
    others = {
        "BoardId": replay["map_id"],
        "Generator": "leitai export",
        "MatchId": replay["match_id"],
        "Termination": termination,
        "TimeControl": _time_control(settings),
    }
    if first["chess960"]:
        others["Variant"] = "Chess960"
    if first["chess960"] or first["start"] != _START_FEN:
        others |= {"SetUp": "1", "FEN": first["start"]}
    return roster | dict(sorted(others.items()))


def _ending(replay: Json) -> tuple[str, str]:
    """Return the value of the Termination tag, and the ending in words."""
    forfeits = [
        (side, *_FORFEITS.get(seat["forfeit"], _OTHER_FORFEIT))
        for side, seat in zip(_SIDES, replay["seats"], strict=True)
        if seat["forfeit"]
    ]
    if forfeits:
        return forfeits[0][1], ", and ".join(f"{side} {did}" for side, _, did in forfeits)
    termination = "adjudication" if replay["reason"] == "turn_limit" else "normal"
    return termination, replay["reason"].replace("_", " ").capitalize()


def _movetext(
    replay: Json, frames: Sequence[Json], banks_ms: Sequence[Sequence[int]]
) -> Iterator[str]:
    _, side, *_, number = frames[0]["start"].split()
    first_ply = 2 * (int(number) - 1) + (side == "b")
    moves = [(san, ["{book}"]) for san in frames[0]["opening"]]
    for tick, frame in enumerate(frames[1:]):
        if frame["san"]:
            seat = (first_ply + len(moves)) % 2
            comments = [_times(replay, tick, seat, banks_ms[tick][seat]), *_fork(replay, tick + 1)]
            moves.append((frame["san"], comments))
    # Every move has a comment, so Black's moves are numbered too.
    for ply, (san, comments) in enumerate(moves, first_ply):
        yield f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"
        yield san
        yield from comments


def _times(replay: Json, tick: int, seat: int, bank_ms: int) -> str:
    """Return a comment with the time that a move took, and under a time control the time left."""
    now = replay["settings"]
    then = next((fork["settings"] for fork in replay["forks"] if tick < fork["tick"]), now)
    if tick < then["opening_ticks"]:
        return "{book}"
    elapsed = f"[%emt {_clock(round(replay['ticks'][tick][seat]['time_us'] / 1000))}]"
    if _time_control(then) == _time_control(now) != "-":
        return f"{{[%clk {_clock(bank_ms)}] {elapsed}}}"
    return f"{{{elapsed}}}"


def _fork(replay: Json, tick: int) -> list[str]:
    """Say who played until a fork at this tick. The tags name those who played to the end."""
    for fork in replay["forks"]:
        if fork["tick"] == tick:
            white, black = (seat["name"] for seat in fork["seats"])
            return _comment(f"Forked here. Until now {white} was White, and {black} was Black.")
    return []


def _time_control(settings: Json) -> str:
    if settings["turn_ms"]:
        return "-"
    bank, increment = (_seconds(settings[key]) for key in ("time_bank_ms", "increment_ms"))
    return f"{bank}+{increment}" if settings["increment_ms"] else bank


def _seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}".rstrip("0").rstrip(".")


def _clock(ms: int) -> str:
    minutes, ms = divmod(ms, 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{ms / 1000:06.3f}"


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _escaped(value: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", _printable(value[:_TAG_LENGTH]))


def _comment(text: str) -> list[str]:
    """Return a comment's words. PGN has no escapes there, so what has a meaning is replaced."""
    plain = _printable(text).translate(str.maketrans("{}[]%", "()()_"))
    return re.findall(rf"\S{{1,{_LINE_LENGTH}}}", f"{{{plain}}}")


def _wrapped(words: Iterable[str]) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(line) + 1 + len(word) > _LINE_LENGTH:
            yield line
            line = ""
        line += f" {word}" if line else word
    yield line
