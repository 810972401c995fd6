"""Runs the build step of a local bot, without a sandbox, and explains a failure."""

import dataclasses
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.system import commands
from leitai_runner.bots.program import Program
from leitai_runner.confinement import finish
from leitai_runner.diagnosis.missing_programs import local_remedy
from leitai_runner.diagnosis.script_faults import why_it_failed
from leitai_runner.processes.bot_process import BotProcess
from leitai_runner.processes.launcher import Launcher

BUILD_MINUTES = 10


async def build_all(programs: Iterable[Program], notify: Callable[[str], None]) -> None:
    """Build each folder once. The build's own tools decide what is already up to date."""
    for program in {each.folder: each for each in programs if each.build}.values():
        notify(f"Building {program.name}: {commands.join(program.build)}")
        with tempfile.TemporaryDirectory(prefix="leitai-") as folder:
            await _build(program, Path(folder, "build.log"), notify)


async def _build(program: Program, log: Path, notify: Callable[[str], None]) -> None:
    builder = dataclasses.replace(program, command=list(program.build))
    async with Launcher() as launcher:
        process = BotProcess(launcher, builder, log, {})
        ended = await finish(process, BUILD_MINUTES * 60)
    if ended.code:
        # A compiler's first error matters most, so show the whole log.
        for line in process.read_log().splitlines():
            notify(f"  {line}")
        how = f"it took over {BUILD_MINUTES} minutes" if ended.breach else ended.how
        output = "\n".join(ended.last_lines)
        why = why_it_failed(program.build, program.folder or Path(), ended.code, output)
        why = why or local_remedy(ended.last_lines)
        raise LeitaiError(
            "BUILD_FAILED",
            f"The build of {program.name} failed: {how}. {why or 'Mend what its output names.'}",
        )
