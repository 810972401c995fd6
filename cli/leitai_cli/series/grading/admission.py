"""Builds a submission and copies it into the run, or else records why it cannot play."""

import dataclasses
import errno
import re
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from leitai_cli.play.bots import BotBuilder, override_options
from leitai_cli.series.grading.sources import Source, is_archive, is_bot_folder, is_script
from leitai_cli.series.prepare import add_built
from leitai_cli.series.records import Submission
from leitai_cli.series.run_folder import BUILD_LOGS, NewRun
from leitai_cli.series.settings import MAX_NAME_LENGTH, valid_unicode
from leitai_cli.series.tournament.settings import TournamentSettings
from leitai_core.archives import BOT_MAX_BYTES, BOT_TOML, is_junk
from leitai_core.errors import LeitaiError
from leitai_core.files import write_atomic
from leitai_core.game.release import CARTRIDGE
from leitai_core.game.seat_options import options_with_choices
from leitai_core.text import decode_text
from leitai_runner.bots.bot_toml import bad_bot
from leitai_runner.bots.program import Program
from leitai_runner.uploads.season_rules import check_seat_options
from leitai_runner.uploads.source import unpack_locally

_MAX_CAUSE_LENGTH = 600
_ERROR = re.compile(r"error\b", re.IGNORECASE)


def admit(
    builder: BotBuilder,
    new: NewRun[TournamentSettings],
    source: Source,
    seat_options: Mapping[str, object],
) -> Submission:
    """Add a submission to the run. The user's `seat_options` override the submission's own."""
    submission = Submission(source.name, valid_unicode([source.bot])[0])
    output: list[str] = []
    try:
        program = _find(builder, source)
        own = {key: it for key, it in program.seat_options.items() if key not in seat_options}
        allowed = options_with_choices(decode_text(builder.game.release.files[CARTRIDGE]))
        check_seat_options(own, allowed, builder.game.release)
        program = dataclasses.replace(program, name=source.name[-MAX_NAME_LENGTH:])
        program = override_options(program, seat_options)
        [submission.bot] = add_built(new, [program], builder, output.append)
    except (LeitaiError, OSError) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        submission.rejected = "build_failed" if output else "invalid"
        submission.cause = _cause(error, output)
        if output:
            submission.log = _keep_log(new.folder, source.name, output)
    return submission


def _find(builder: BotBuilder, source: Source) -> Program:
    if not source.is_path:
        return builder.find(source.bot)
    # Absolute, so that a file named `idle` is not taken for the built-in bot.
    path = Path(source.bot).absolute()
    # A script's name goes into the run's plan, which can hold only valid Unicode.
    keeps_modules = (
        source.is_typed and is_script(path) and valid_unicode([path.name]) == [path.name]
    )
    try:
        if is_archive(path) or is_bot_folder(path) or keeps_modules:
            return builder.find(str(path))
        with tempfile.TemporaryDirectory(prefix="leitai-") as scratch:
            return builder.find(str(_archived(path, Path(scratch))))
    finally:
        # Otherwise the cache would keep every submission's files in memory.
        unpack_locally.cache_clear()


def _archived(path: Path, scratch: Path) -> Path:
    """Pack a lone script, or a folder with no bot.toml, so that it is read as an upload is.

    A script then plays without its neighbours, which are other people's.
    """
    # A link to a folder could bring in any part of this computer.
    if not (is_script(path) or (path.is_dir() and not path.is_symlink())):
        raise bad_bot(
            f"This is not a bot. Hand in a .zip, a .py file or a folder with a {BOT_TOML}."
        )
    packed, size = scratch / "bot.tar.gz", 0

    def wanted(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal size
        if is_junk(PurePosixPath(member.name)):
            return None
        size += member.size
        if size > BOT_MAX_BYTES:
            raise bad_bot(f"It is over {BOT_MAX_BYTES >> 20} MiB. Leave some out.")
        return member

    with tarfile.open(packed, "w:gz", compresslevel=1) as archive:
        archive.add(
            path.resolve(), "bot" if path.is_dir() else f"bot{path.suffix.lower()}", filter=wanted
        )
    return packed


def _cause(error: LeitaiError | OSError, output: Sequence[str]) -> str:
    """Describe a rejection in one line, starting with the build's first error if it printed one."""
    cause = error.message if isinstance(error, LeitaiError) else f"It cannot be read: {error}."
    # The first line is the build's command.
    printed = [line.strip() for line in output[1:] if line.strip()]
    if errors := [*filter(_ERROR.search, printed), *printed[-1:]]:
        cause = f"{errors[0][: _MAX_CAUSE_LENGTH // 2].removesuffix('.')}. {cause}"
    return valid_unicode([" ".join(cause.split())[:_MAX_CAUSE_LENGTH]])[0]


def _keep_log(folder: Path, name: str, output: Sequence[str]) -> str:
    stem = re.sub(r"[^\w.]+", "-", name)[-MAX_NAME_LENGTH:].strip(".-")
    path, count = f"{BUILD_LOGS}/{stem}.log", 1
    while (folder / path).exists():
        count += 1
        path = f"{BUILD_LOGS}/{stem}-{count}.log"
    write_atomic(folder / path, "".join(f"{line}\n" for line in output).encode(errors="replace"))
    return path
