"""Finds the submissions in the BOT arguments, searching any folder that is not itself a bot."""

# os.path answers False where Path would raise, as for what may not be read.
# ruff: noqa: PTH110, PTH112, PTH113, PTH114

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from leitai_authoring.bot.packing import LONE_FILES, VIRTUAL_ENVIRONMENT
from leitai_cli.series.settings import unique_names, valid_unicode
from leitai_cli.series.snapshots import MARKER
from leitai_core.archives import ARCHIVES, BOT_TOML, is_junk
from leitai_core.errors import LeitaiError
from leitai_core.models.folder import GRAPH


@dataclass(frozen=True)
class Source:
    """Where a submission is. It may turn out to hold no bot."""

    name: str
    bot: str
    """A path, a built-in bot's name or a command."""
    argument: int
    """The index of the BOT argument that it came from."""
    is_path: bool = True
    is_typed: bool = True
    """Whether the user named it, as opposed to its being found in a folder."""


def find_sources(
    bots: Sequence[str], built_in: Collection[str], outputs: Collection[Path] = ()
) -> list[Source]:
    """Return the submissions, uniquely named. The command's own `outputs` are skipped."""
    search = _Search(outputs)
    sources = []
    for argument, bot in enumerate(bots):
        if bot in built_in or not os.path.exists(bot):
            sources.append(Source(bot, bot, argument, is_path=False))
            continue
        typed = Path(bot)
        paths = search.submissions_in(typed) if typed.is_dir() else [typed]
        if not paths and len(bots) == 1:
            raise LeitaiError("BAD_BOT", f"{bot} is empty. Unpack the submissions into it.")
        for path in paths or [typed]:
            # With several BOTs, the folder's own name may be all that says whose it is.
            shown = path.relative_to(typed) if len(bots) == 1 and path != typed else path
            name = f"{shown}/" if os.path.isdir(path) else str(shown)
            sources.append(Source(name, str(path), argument, is_typed=path == typed))
    names = unique_names(valid_unicode(each.name for each in sources))
    return [replace(each, name=name) for each, name in zip(sources, names, strict=True)]


def is_bot_folder(folder: Path) -> bool:
    return any(each.name.lower() in (BOT_TOML, GRAPH) for each in _entries(folder))


def is_script(path: Path) -> bool:
    return path.suffix.lower() in LONE_FILES and os.path.isfile(path)


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES) and os.path.isfile(path)


class _Search:
    def __init__(self, outputs: Collection[Path]) -> None:
        self._outputs = {os.path.realpath(each) for each in outputs}

    def submissions_in(self, folder: Path) -> list[Path]:
        """Return submissions that between them hold every file in `folder`, apart from junk."""
        if is_bot_folder(folder):
            return [folder]
        entries = [each for each in _entries(folder) if not self._is_ours(each)]
        return [path for each in entries for path in self._split(each)]

    def _split(self, entry: Path) -> list[Path]:
        """Treat a subfolder as one submission, unless it only wraps or groups others."""
        inside = _entries(entry)
        is_venv = any(each.name in VIRTUAL_ENVIRONMENT for each in inside)
        # A link may lead in a circle.
        if not inside or is_venv or os.path.islink(entry):
            return [entry]
        if any(map(is_script, inside)) and not _holds_archive(entry):
            return [entry]
        found = self.submissions_in(entry)
        return found if any(map(_may_be_bot, found)) else [entry]

    def _is_ours(self, entry: Path) -> bool:
        """Say whether `entry` is this command's output, a run's folder, or a folder of runs."""
        if os.path.realpath(entry) in self._outputs or _is_run(entry):
            return True
        return bool(inside := _entries(entry)) and all(map(_is_run, inside))


def _may_be_bot(path: Path) -> bool:
    return is_archive(path) or is_bot_folder(path) or any(map(is_script, [path, *_entries(path)]))


def _holds_archive(folder: Path) -> bool:
    return any(
        is_archive(each) or (not os.path.islink(each) and _holds_archive(each))
        for each in _entries(folder)
    )


def _is_run(path: Path) -> bool:
    return os.path.isfile(path / MARKER) and os.path.isfile(path / "games.jsonl")


def _entries(path: Path) -> list[Path]:
    """List a folder without its junk. A file, or an unreadable folder, has no entries."""
    try:
        entries = [each for each in path.iterdir() if not is_junk(PurePosixPath(each.name))]
    except OSError:
        return []
    return sorted(entries, key=lambda each: (each.name.casefold(), each.name))
