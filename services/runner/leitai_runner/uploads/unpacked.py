"""Unpacks a bot's archive for playing without a sandbox."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

from leitai_core.archives import ARCHIVES, BOT_MAX_BYTES
from leitai_runner.bots.bot_toml import bad_bot
from leitai_runner.uploads.source import lay_out, read_source


@functools.cache
def unpacked(archive: Path) -> tuple[Path, dict[str, bytes]]:
    """Its folder, which is named after it and lasts as long as this process, and its files."""
    if archive.stat().st_size > BOT_MAX_BYTES:
        raise bad_bot(
            f"{archive} is over {BOT_MAX_BYTES >> 20} MiB. Unpack it, and name the folder."
        )
    files = read_source(archive.read_bytes())
    scratch = tempfile.mkdtemp(prefix="leitai-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    suffix = next((each for each in ARCHIVES if archive.name.lower().endswith(each)), "")
    folder = Path(scratch, archive.name[: len(archive.name) - len(suffix)].strip(".") or "bot")
    lay_out(files, folder)
    return folder, files
