"""Runs the build step of a bot that is a folder."""

import asyncio
import dataclasses
import shlex
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program
from leitai_runner.diagnosis.missing_programs import remedy_at_home
from leitai_runner.diagnosis.script_faults import why_it_failed
from leitai_runner.processes.bot_process import BotProcess

BUILD_MINUTES = 10


async def build_all(programs: Iterable[Program], tell: Callable[[str], None]) -> None:
    """Each folder once. It is for the build's own tools to know what is up to date."""
    for program in {each.folder: each for each in programs if each.build}.values():
        tell(f"Building {program.name}: {shlex.join(program.build)}")
        with tempfile.TemporaryDirectory(prefix="leitai-") as folder:
            await _build(program, Path(folder, "build.log"), tell)


async def _build(program: Program, log: Path, tell: Callable[[str], None]) -> None:
    process = BotProcess(dataclasses.replace(program, command=list(program.build)), log, {})
    try:
        in_time, _ = await asyncio.wait([process.exited], timeout=BUILD_MINUTES * 60)
    finally:
        process.kill()
        ended = await process.exited
    if ended.code:
        # A compiler's first error matters most, so all is shown.
        for line in process.read_log().splitlines():
            tell(f"  {line}")
        how = ended.how if in_time else f"it took over {BUILD_MINUTES} minutes"
        said = "\n".join(ended.last_lines)
        why = why_it_failed(program.build, program.folder or Path(), ended.code, said)
        why = why or remedy_at_home(ended.last_lines)
        raise LeitaiError(
            "BUILD_FAILED",
            f"The build of {program.name} failed: {how}. {why or 'Mend what its output names.'}",
        )
