"""Plays replays again, one at a time, and writes their rows."""

import contextlib
import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai_cli.output import counted
from leitai_cli.view.export.rows import rows_of
from leitai_cli.view.export.table import writing_table
from leitai_core.errors import LeitaiError
from leitai_core.local.replay_engine import find_engine
from leitai_core.local.replay_files import find_replay, looks_like_replay
from leitai_core.match.replay import Replay, ReplayFile

_MOST_NAMES_SHOWN = 20
_MOST_ENGINES_LOADED = 16


@dataclass
class Exported:
    replays: int = 0
    rows: int = 0
    passed_over: int = 0
    """Copies of a match, and matches that none of the wanted bots played."""


def replays_named(names: Sequence[str]) -> list[str]:
    """A folder stands for the replays in it, at any depth."""
    return [each for name in names for each in (_within(name) if Path(name).is_dir() else [name])]


async def export(
    names: Sequence[str], bots: Collection[str], out: Path, on_replay: Callable[[Exported], None]
) -> Exported:
    done = Exported()
    matches, bots_met = set[str](), set[str]()
    engine = functools.lru_cache(_MOST_ENGINES_LOADED)(find_engine)
    with writing_table(out) as add:
        for name in names:
            data = find_replay(name)
            with _blaming(name):
                replay = _unchanged(ReplayFile(data))
                players = [seat.name for seat in replay.seats]
                seats = {n for n, bot in enumerate(players) if bot in bots or not bots}
                if replay.match_id in matches or not seats:
                    done.passed_over += 1
                else:
                    invoke = engine(replay.game, replay.engine_digest)
                    async for row in rows_of(replay, seats, invoke):
                        add(row)
                        done.rows += 1
                    done.replays += 1
            matches.add(replay.match_id)
            bots_met.update(players)
            on_replay(done)
        _check_all_met(bots, bots_met)
    return done


def _within(folder: str) -> list[str]:
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    named = (path for path in files if path.name.lower().endswith((".json", ".json.gz")))
    # A Mac leaves a hidden twin of each file on a drive or in a zip.
    shown = (path for path in named if not path.name.startswith("."))
    if found := sorted(str(path) for path in shown if looks_like_replay(path)):
        return found
    message = f"{folder} holds no replay. Name a folder with some, as .json or .json.gz files."
    raise LeitaiError("NOT_A_REPLAY", message)


def _unchanged(file: ReplayFile) -> Replay:
    """Playing it again checks the views and actions. Only the signature covers the rest."""
    if not file.is_signed():
        message = "It is not as its referee signed it. Try `leitai verify` on it, or leave it out."
        raise LeitaiError("REPLAY_CHANGED", message)
    return file.replay


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except LeitaiError as error:
        raise LeitaiError(error.code, f"{name}: {error.message}", error.blame) from None


def _check_all_met(wanted: Collection[str], met: set[str]) -> None:
    if missing := sorted(set(wanted) - met):
        raise LeitaiError(
            "BOT_UNKNOWN",
            f"No seat of these replays is named {missing[0]!r}. They have "
            f"{counted(len(met), 'bot')}, such as: {', '.join(sorted(met)[:_MOST_NAMES_SHOWN])}.",
        )
