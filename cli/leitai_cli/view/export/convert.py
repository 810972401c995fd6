"""Runs an export: finds the replays, re-runs each one, and writes it."""

import contextlib
import functools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai_cli.output import counted
from leitai_cli.series.snapshots import MARKER
from leitai_cli.view.export.game_format import Write, is_game_format, writing_text
from leitai_core.errors import LeitaiError
from leitai_core.extras import needing_extra
from leitai_core.local.replay_engine import engine_of, find_release, invoker
from leitai_core.local.replay_files import find_replay, looks_like_replay
from leitai_core.match.replay import Replay, ReplayFile
from leitai_core.match.wave import Invoke

_MAX_NAMES_SHOWN = 20
_MAX_ENGINES_LOADED = 16


@dataclass
class ExportCounts:
    replays: int = 0
    rows: int = 0
    """Those of a Parquet table. A game's own format has none."""
    passed_over: int = 0
    """Duplicates of a match, and matches that none of the wanted bots played."""


def expand_folders(names: Sequence[str]) -> list[str]:
    """Replace each folder among `names` with the replays in it, at any depth."""
    return [
        each for name in names for each in (_replays_in(name) if Path(name).is_dir() else [name])
    ]


async def export(
    names: Sequence[str],
    bots: Collection[str],
    out: Path,
    on_replay: Callable[[ExportCounts], None],
) -> ExportCounts:
    done = ExportCounts()
    matches, bots_seen = set[str](), set[str]()

    @functools.lru_cache(_MAX_ENGINES_LOADED)
    def cartridge(game: str, engine_digest: str) -> Invoke:
        return invoker(find_release(game, engine_digest))

    def engine(replay: Replay) -> Invoke:
        return engine_of(replay) if replay.outside else cartridge(replay.game, replay.engine_digest)

    with _writing(out, names[0]) as write:
        for name in names:
            data = find_replay(name)
            with _naming_file(name):
                replay = _signed_replay(ReplayFile(data))
                players = [seat.name for seat in replay.seats]
                seats = {n for n, bot in enumerate(players) if bot in bots or not bots}
                if replay.match_id in matches or not seats:
                    done.passed_over += 1
                else:
                    done.rows += await write(replay, seats, engine(replay))
                    done.replays += 1
            matches.add(replay.match_id)
            bots_seen.update(players)
            on_replay(done)
        _check_all_seen(bots, bots_seen)
    return done


def _is_table(out: Path, first_replay: str) -> bool:
    """Say whether to write Parquet, which any suffix means but that of a game's exporter."""
    if out.suffix.lower() == ".parquet":
        return True
    data = find_replay(first_replay)
    with _naming_file(first_replay):
        game = ReplayFile(data).replay.game
    return not is_game_format(out, game)


def keeps_only_losses(folder: Path) -> bool:
    """Say whether this is the folder of a comparison that was run without --keep-replays."""
    return (folder / MARKER).is_file() and (folder / "lost").is_dir()


def _writing(out: Path, first_replay: str) -> contextlib.AbstractContextManager[Write]:
    if not _is_table(out, first_replay):
        return writing_text(out)
    with needing_extra("rl", "Exporting"):
        from leitai_cli.view.export.parquet import writing_table
    return writing_table(out)


def _replays_in(folder: str) -> list[str]:
    # An unfinished run holds copies of its bots, with whatever lay beside them.
    copies = {marker.with_name("bots") for marker in Path(folder).rglob(MARKER)}
    files = (it for it in Path(folder).rglob("*") if it.is_file() and copies.isdisjoint(it.parents))
    named = (path for path in files if path.name.lower().endswith((".json", ".json.gz")))
    # macOS leaves a hidden `._` file beside each file on a drive or in a zip.
    shown = (path for path in named if not path.name.startswith("."))
    if found := [str(path) for path in shown if looks_like_replay(path)]:
        return sorted(found, key=_with_numbers_padded)
    remedy = "Name a folder with some, as .json or .json.gz files."
    if Path(folder, MARKER).is_file():
        remedy = "A comparison keeps all its games only with --keep-replays."
    raise LeitaiError("NOT_A_REPLAY", f"{folder} holds no replay. {remedy}")


def _with_numbers_padded(name: str) -> str:
    """Return a sort key that puts game-2 before game-10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name)


def _signed_replay(file: ReplayFile) -> Replay:
    """Require a valid signature, since re-running checks only the views and the actions."""
    if not file.is_signed():
        message = "It is not as its referee signed it. Try `leitai verify` on it, or leave it out."
        raise LeitaiError("REPLAY_CHANGED", message)
    return file.replay


@contextlib.contextmanager
def _naming_file(name: str) -> Iterator[None]:
    try:
        yield
    except LeitaiError as error:
        raise LeitaiError(error.code, f"{name}: {error.message}", error.blame) from None


def _check_all_seen(wanted: Collection[str], seen: set[str]) -> None:
    if missing := sorted(set(wanted) - seen):
        raise LeitaiError(
            "BOT_UNKNOWN",
            f"No seat of these replays is named {missing[0]!r}. They have "
            f"{counted(len(seen), 'bot')}, such as: {', '.join(sorted(seen)[:_MAX_NAMES_SHOWN])}.",
        )
