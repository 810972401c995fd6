"""Plans and starts sandboxes, on a machine that has shown that it can isolate."""

import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai_common.errors import Blame, LeitaiError
from leitai_runner.process import Exit, bot_variables
from leitai_runner.programs import Program
from leitai_runner.runtimes.runtime import DEFAULT, Runtime
from leitai_runner.sandbox.plan import BOT, PYTHON, RELEASE, SCRATCH, SEAT_SOCKET, Plan
from leitai_runner.sandbox.process import BoxedProcess
from leitai_runner.sandbox.seccomp import compiled_filter

MEMORY_MIB = 1024
"""Unless a season says otherwise."""
SCRATCH_MIB = 64
THREADS = 128
OPEN_FILES = 256
_LEAST_KERNEL = (5, 14)
"""From here on, each user namespace has its own count of threads."""
_IMPORTS = "import numpy, leitai._player, leitai_runner.bridges.stdio"


class Sandbox:
    def __init__(self, runtimes: Mapping[str, Runtime], secrets: Sequence[Path]) -> None:
        """The folders in `secrets` are not seen, even if they lie within a runtime."""
        self.runtimes = runtimes
        self._secrets = [each.resolve() for each in secrets if each.is_dir()]
        self._bubblewrap = shutil.which("bwrap") or ""
        if not self._bubblewrap:
            raise _cannot_isolate("there is no `bwrap` on the PATH")
        try:
            self._seccomp = compiled_filter().hex()
        except OSError as error:
            raise _cannot_isolate(str(error)) from None

    async def prove(self) -> None:
        """Whatever fails here would otherwise be taken for a bot's failure."""
        ended = await self.run(self.runtimes[DEFAULT], [PYTHON, "-c", _IMPORTS])
        if ended.fault or ended.code:
            raise _cannot_isolate((ended.last_lines or [ended.fault or ended.how])[-1].rstrip("."))

    async def run(self, runtime: Runtime, command: list[str]) -> Exit:
        """For commands of our own."""
        with tempfile.TemporaryDirectory(prefix="leitai-") as folder:
            process = BoxedProcess(self.plan(runtime, command, [], MEMORY_MIB), Path(folder, "log"))
            return await process.finish(seconds=120)

    def plan(self, runtime: Runtime, command: list[str], cores: list[int], memory_mib: int) -> Plan:
        within = [
            f"{path}/{secret.relative_to(source)}"
            for path, source in runtime.shown.items()
            for secret in self._secrets
            if secret.is_relative_to(source)
        ]
        return Plan(
            bubblewrap=self._bubblewrap,
            command=command,
            variables=_memory_hints(memory_mib) | runtime.variables,
            shown=runtime.shown,
            masked=sorted({*runtime.masked, *within}, reverse=True),
            links=runtime.links,
            texts=runtime.texts,
            writable_mib={SCRATCH: SCRATCH_MIB},
            copied={},
            linked={},
            seat_address=None,
            cores=cores,
            memory_mib=memory_mib,
            threads=THREADS,
            open_files=OPEN_FILES,
            seccomp=self._seccomp,
        )


@dataclass(frozen=True)
class Confinement:
    """The conditions of one job."""

    sandbox: Sandbox
    cores: list[int]
    memory_mib: int = MEMORY_MIB

    def start(
        self, number: int, program: Program, log: Path, address: str, ticket: str
    ) -> BoxedProcess:
        """The seats of a batch are consecutive, so each has a core to itself."""
        core = self.cores[number % len(self.cores)]
        runtime = self.sandbox.runtimes[program.runtime]
        plan = self.sandbox.plan(runtime, program.command, [core], self.memory_mib)
        seat = {
            "LEITAI_ADDRESS": f"unix:{SEAT_SOCKET}",
            "LEITAI_TICKET": ticket,
            "LEITAI_RELEASE": RELEASE,
        }
        own = {BOT: str(program.folder)} if program.folder else {}
        plan = plan._replace(
            variables=bot_variables(program, plan.variables) | seat,
            shown=plan.shown | own | {RELEASE: str(program.release)},
            seat_address=address,
        )
        return BoxedProcess(plan, log)


def check_system() -> None:
    if sys.platform != "linux":
        raise _cannot_isolate("this is not Linux")
    version = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    if version < _LEAST_KERNEL:
        raise _cannot_isolate(f"this is Linux {platform.release()}")


def _memory_hints(memory_mib: int) -> dict[str, str]:
    """A collector would otherwise size its heap by the whole machine."""
    heap_mib = memory_mib * 7 // 10
    return {
        "LEITAI_MEMORY_MIB": str(memory_mib),
        "LEITAI_HEAP_MIB": str(heap_mib),
        "GOMEMLIMIT": f"{heap_mib}MiB",
        "NODE_OPTIONS": f"--max-old-space-size={heap_mib}",
    }


def _cannot_isolate(why: str) -> LeitaiError:
    return LeitaiError(
        "CANNOT_ISOLATE",
        f"Bots cannot be sandboxed here: {why}. It takes Linux 5.14, bubblewrap 0.8 and libseccomp "
        "2.5.3, or later ones (`apt-get install bubblewrap libseccomp2`), and unprivileged user "
        "namespaces. See docs/sandbox.md.",
        Blame.PLATFORM,
    )
