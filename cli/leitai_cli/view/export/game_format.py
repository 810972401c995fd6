"""Writes replays in a text format of their game's own, through one of its `exporters`."""

import contextlib
import functools
from collections.abc import Awaitable, Callable, Collection, Iterator
from pathlib import Path

import msgspec

from leitai_core.errors import LeitaiError
from leitai_core.files import replacing
from leitai_core.local.catalogue import Game, all_games, find_game, playable_names
from leitai_core.match.replay import Replay
from leitai_core.match.rerun import frames_of, views_of
from leitai_core.match.time_banks import TimeBanks
from leitai_core.match.wave import Invoke

Write = Callable[[Replay, Collection[int], Invoke], Awaitable[int]]
"""Writes a replay, given its wanted seats and its engine, and returns how many rows that made."""

MARK = b'"leitai export"'
"""What an exporter writes near the start of each record. Only a file that has it is replaced."""
_MARK_WITHIN_BYTES = 4096


def is_game_format(path: Path, game: str) -> bool:
    """Say whether this game, or any of the user's own, has an exporter for the file's suffix."""
    return bool(_exporter_name(_find(game), path) or _games_that_export(path))


@contextlib.contextmanager
def writing_text(path: Path) -> Iterator[Write]:
    """Yield a function that adds a replay. The file appears only once it is complete."""
    _check_replaceable(path)
    exporter_of = functools.cache(lambda game: _load_exporter(game, path))

    async def write(replay: Replay, seats: Collection[int], invoke: Invoke) -> int:
        exporter = exporter_of(replay.game)
        # The frames come from the deltas, so only this checks the actions.
        async for _ in views_of(replay, invoke):
            pass
        frames = [msgspec.json.decode(frame) async for frame in frames_of(replay, invoke)]
        plain = msgspec.json.decode(msgspec.json.encode(replay))
        try:
            file.write(exporter(plain, frames, list(_banks_ms(replay))).encode())
        except ValueError as error:
            raise LeitaiError("CANNOT_EXPORT", f"Cannot export it: {error}.") from None
        return 0

    with replacing(path) as draft, draft.open("wb") as file:
        yield write


def _find(game: str) -> Game | None:
    return find_game(game) if game in playable_names() else None


def _exporter_name(game: Game | None, path: Path) -> str | None:
    exporters = game.release.cartridge.extras.exporters if game else {}
    return {suffix.lower(): name for suffix, name in exporters.items()}.get(path.suffix.lower())


def _games_that_export(path: Path) -> list[str]:
    return [game.name for game in all_games() if _exporter_name(game, path)]


def _load_exporter(name: str, path: Path) -> Callable[..., str]:
    """Import it from the game as it is installed, since a replay must not choose what code runs."""
    game = _find(name)
    if game and (exporter := _exporter_name(game, path)):
        return game.tool(exporter)
    others = ", ".join(_games_that_export(path)) or "another game"
    raise LeitaiError(
        "NO_EXPORTER",
        f"It is a match of {name}, and {path.suffix} is a format of {others}. Leave it out, or "
        "give -o a name that ends in .parquet.",
    )


def _banks_ms(replay: Replay) -> Iterator[list[int]]:
    banks = TimeBanks.of(replay)
    for tick, turns in enumerate(replay.ticks):
        banks.charge(tick, turns)
        yield [each // 1000 for each in banks.left_us]


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not (start := file.read(_MARK_WITHIN_BYTES)) or MARK in start:
                return
    message = f"{path} exists, and is not an export. Give -o another name."
    raise LeitaiError("FILE_EXISTS", message)
