"""Builds a bot's source in confinement, and gives its archive."""

import asyncio
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_runner.bots.build import BUILD_MINUTES
from leitai_runner.bots.rejection import RejectionError
from leitai_runner.confinement import Confinement, Process, finish
from leitai_runner.diagnosis.missing_programs import explain_in_sandbox, missing_program
from leitai_runner.processes.bot_process import Exit
from leitai_runner.sandbox.plan import OUT_OF_MEMORY
from leitai_runner.uploads.built import pack
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import lay_out

_OFFLINE = {
    r"\b(pip3?|ensurepip)\b": (
        "Run `pip install --target . -r requirements.txt` at home, and not in the build."
    ),
    r"offline mode \(.*--offline|--offline was specified|no matching package named": (
        "For crates, run `cargo vendor` at home, and save what it prints as .cargo/config.toml."
    ),
}
"""For each sign that a build tried to fetch packages, how to bring them instead."""


async def build(
    files: Mapping[str, bytes], recipe: Recipe, confinement: Confinement, log: Path
) -> bytes:
    """It works in a folder beside `log`."""
    with tempfile.TemporaryDirectory(dir=log.parent, ignore_cleanup_errors=True) as work:
        source = Path(work, "source")
        await asyncio.to_thread(lay_out, files, source)
        if not recipe.build:
            return await asyncio.to_thread(pack, recipe, source)
        return await confinement.build(recipe, source, files, log)


async def finish_build(process: Process, shortage: LeitaiError | None) -> None:
    """A bot may do without the supplies that we are short of. If it fails, we are to blame."""
    ended = await finish(process, seconds=BUILD_MINUTES * 60)
    ended.check_fault()
    if ended.code or ended.breach:
        raise shortage or _failure(ended)


def _failure(ended: Exit) -> RejectionError:
    if ended.breach and ended.breach.startswith(OUT_OF_MEMORY):
        return RejectionError(
            "OUT_OF_MEMORY",
            f"The build was killed: {ended.breach}.",
            "Have it do less at once. The files that it writes count too.",
        )
    said = "\n".join(ended.last_lines)
    advice = "".join(f"{words} " for sign, words in _OFFLINE.items() if re.search(sign, said))
    # Installing pip would not help, as it could fetch nothing.
    if not (advice or ended.breach) and (program := missing_program(ended.last_lines)):
        cause, remedy = explain_in_sandbox(program)
        return RejectionError("BUILD_FAILED", f"The build failed. {cause}", remedy)
    return RejectionError(
        "BUILD_FAILED",
        f"The build failed: {ended.how}.",
        "Its log should say why. A build has no network, so bring all that the runtime lacks. "
        f"{advice}`leitai check --sandbox` builds in the same way.",
    )
