"""Takes what a build made out of its pod, as from a stranger."""

import asyncio
import tempfile
from pathlib import Path

import msgspec

from leitai_core.errors import LeitaiError
from leitai_runner.bots.rejection import RejectionError
from leitai_runner.pods import wire
from leitai_runner.pods.pod import Pod
from leitai_runner.pods.process import read_message
from leitai_runner.pods.state import pod_failed
from leitai_runner.uploads.built import MAX_ARCHIVE_BYTES, pack, unpack
from leitai_runner.uploads.recipe import Recipe

_PACK_SECONDS = 300
_MAX_REFUSAL_BYTES = 32 << 10
_REFUSALS = ("BAD_BOT", "BUILD_FAILED", "BUILD_TOO_LARGE")


async def take_output(pod: Pod, recipe: Recipe, scratch: Path) -> bytes:
    """It works in a folder within `scratch`."""
    reader, _ = pod.orders
    try:
        async with asyncio.timeout(_PACK_SECONDS):
            if await reader.readexactly(1) == wire.REFUSED:
                raise _refusal(await read_message(reader, _MAX_REFUSAL_BYTES))
            archive = await read_message(reader, MAX_ARCHIVE_BYTES)
    except ValueError as error:
        raise _unusable(str(error)) from None
    except (OSError, EOFError):
        ending = await pod.inquest()
        raise _unusable(ending.breach) if ending.breach else pod_failed(f"{ending.fault}") from None
    pod.remove()
    return await asyncio.to_thread(repack, archive, recipe, scratch)


def repack(archive: bytes, recipe: Recipe, scratch: Path) -> bytes:
    """So that the ladder keeps only what the runner has packed, with the recipe that it read."""
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as work:
        try:
            unpack(archive, Path(work, "built"))
        except LeitaiError:
            raise _unusable("it is damaged, or too large") from None
        return pack(recipe, Path(work, "built"))


def _refusal(message: bytes) -> RejectionError:
    code, cause, remedy = msgspec.json.decode(message, type=tuple[str, str, str])
    return RejectionError(code, cause, remedy) if code in _REFUSALS else _unusable("it is refused")


def _unusable(why: str) -> RejectionError:
    return RejectionError(
        "BUILD_FAILED",
        f"What the build made cannot be taken: {why}.",
        "Have it leave only what the bot needs.",
    )
