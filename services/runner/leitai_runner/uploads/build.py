"""Builds an uploaded bot in a sandbox or a pod, and explains a failed build."""

import asyncio
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.bots.build import BUILD_MINUTES
from leitai_runner.confinement import Confinement, Process, finish
from leitai_runner.diagnosis.missing_programs import explain_in_sandbox, missing_program
from leitai_runner.processes.bot_process import Exit
from leitai_runner.sandbox.plan import OUT_OF_MEMORY
from leitai_runner.uploads.built_archive import pack
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import write_files

_VENDORING = {
    r"\b(pip3?|ensurepip)\b": (
        "Run `pip install --target . -r requirements.txt` at home, and not in the build."
    ),
    r"offline mode \(.*--offline|--offline was specified|no matching package named": (
        "For crates, run `cargo vendor` at home, and save what it prints as .cargo/config.toml."
    ),
}
"""For each sign that a build tried to fetch packages, how to vendor them instead."""


async def build(
    files: Mapping[str, bytes], recipe: Recipe, confinement: Confinement | None, log: Path
) -> bytes:
    """Build in a temporary folder beside `log`, and return the built archive.

    With no `confinement`, the files are packed as they are.
    """
    with tempfile.TemporaryDirectory(dir=log.parent, ignore_cleanup_errors=True) as work:
        source = Path(work, "source")
        await asyncio.to_thread(write_files, files, source)
        if not (recipe.build and confinement):
            return await asyncio.to_thread(pack, recipe, source)
        return await confinement.build(recipe, source, files, log)


async def finish_build(process: Process, dependency_error: LeitaiError | None) -> None:
    """Wait for a build, and raise if it failed.

    A build may succeed without the SDK dependencies. If it fails without them, the platform is to
    blame, so `dependency_error` is raised and the bot is not rejected.
    """
    ended = await finish(process, seconds=BUILD_MINUTES * 60)
    ended.check_fault()
    if ended.code or ended.breach:
        raise dependency_error or _failure(ended)


def _failure(ended: Exit) -> RejectionError:
    if ended.breach and ended.breach.startswith(OUT_OF_MEMORY):
        return RejectionError(
            "OUT_OF_MEMORY",
            f"The build was killed: {ended.breach}.",
            "Have it do less at once. The files that it writes count too.",
        )
    output = "\n".join(ended.last_lines)
    advice = "".join(f"{words} " for sign, words in _VENDORING.items() if re.search(sign, output))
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
