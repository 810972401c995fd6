"""Builds a bot's source in a sandbox, and gives its archive."""

import asyncio
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from leitai_common.errors import LeitaiError
from leitai_runner.build import BUILD_MINUTES
from leitai_runner.process import Exit
from leitai_runner.rejection import RejectionError
from leitai_runner.runtimes.supplies import Supplies
from leitai_runner.sandbox.box import Confinement
from leitai_runner.sandbox.plan import BOT, OURS, OUT_OF_MEMORY, SCRATCH, Plan
from leitai_runner.sandbox.process import BoxedProcess
from leitai_runner.uploads.built import pack
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import lay_out

LEAST_MEMORY_MIB = 2048
"""A compiler needs more than most bots."""
FOLDER_MIB = 512
_OPEN_FILES = 1024
_SOURCE = f"{OURS}/source"


async def build(
    files: Mapping[str, bytes],
    recipe: Recipe,
    confinement: Confinement,
    supplies: Supplies,
    log: Path,
) -> bytes:
    """It works in a folder beside `log`."""
    with tempfile.TemporaryDirectory(dir=log.parent, ignore_cleanup_errors=True) as work:
        source = Path(work, "source")
        await asyncio.to_thread(lay_out, files, source)
        if not recipe.build:
            return await asyncio.to_thread(pack, recipe, source)
        plan, shortage = _plan(recipe, source, confinement), None
        runtime = confinement.sandbox.runtimes[recipe.runtime]
        try:
            plan = await supplies.add_to(plan, runtime, files)
        except LeitaiError as error:
            # The bot may do without them. If it fails, that is not held against it.
            shortage = error
        process = BoxedProcess(plan, log, keeps_folder=True)
        try:
            ended = await process.finish(seconds=BUILD_MINUTES * 60)
            ended.check_fault()
            if ended.code or ended.breach:
                raise shortage or _failure(ended)
            return await asyncio.to_thread(pack, recipe, Path(f"/proc/self/fd/{process.folder}"))
        finally:
            if process.folder is not None:
                os.close(process.folder)


def _plan(recipe: Recipe, source: Path, confinement: Confinement) -> Plan:
    sandbox, memory_mib = confinement.sandbox, max(confinement.memory_mib, LEAST_MEMORY_MIB)
    plan = sandbox.plan(
        sandbox.runtimes[recipe.runtime], recipe.build, confinement.cores, memory_mib
    )
    return plan._replace(
        shown=plan.shown | {_SOURCE: str(source)},
        writable_mib={BOT: FOLDER_MIB, SCRATCH: FOLDER_MIB},
        copied={BOT: _SOURCE},
        open_files=_OPEN_FILES,
    )


def _failure(ended: Exit) -> RejectionError:
    if ended.breach and ended.breach.startswith(OUT_OF_MEMORY):
        return RejectionError(
            "OUT_OF_MEMORY",
            f"The build was killed: {ended.breach}.",
            "Have it do less at once. The files that it writes count too.",
        )
    return RejectionError(
        "BUILD_FAILED",
        f"The build failed: {ended.how}.",
        "Its log should say why. A build has no network, so bring all that the runtime lacks. "
        "`leitai check --sandbox` builds in the same way.",
    )
