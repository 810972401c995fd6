"""Checks that this machine can isolate bots with bubblewrap, and makes plans for its sandboxes."""

import os
import platform
import re
import shlex
import shutil
import sys
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.confinement import MEMORY_MIB, finish
from leitai_runner.metered.process import Placement
from leitai_runner.processes.bot_process import Exit
from leitai_runner.runtimes.runtime import DEFAULT, Runtime
from leitai_runner.runtimes.tool_versions import IMPORTS
from leitai_runner.sandbox.delegation import SANDBOX_PREFIX, delegated_group
from leitai_runner.sandbox.limits import plan_for
from leitai_runner.sandbox.plan import PYTHON, Plan
from leitai_runner.sandbox.process import SandboxProcess
from leitai_runner.sandbox.seccomp import compiled_filter

_MIN_KERNEL = (5, 14)
"""The first version in which each user namespace has its own count of threads."""
_REQUIREMENTS = (
    "It takes Linux 5.14, bubblewrap 0.8 and libseccomp 2.5.3, or later ones "
    "(`apt-get install bubblewrap libseccomp2`), and unprivileged user namespaces."
)
PROFILE = Path(__file__).with_name("apparmor") / "leitai-sandbox"
"""The AppArmor profile that lets bubblewrap create user namespaces."""
_PROFILE_ATTACHES_TO = ("/usr/bin/bwrap", "/usr/local/bin/bwrap")
_APPARMOR_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


class Sandbox:
    def __init__(self, runtimes: Mapping[str, Runtime], secrets: Sequence[Path]) -> None:
        """Find bubblewrap. The folders in `secrets` are hidden, even if a runtime contains them."""
        self.runtimes = runtimes
        self._secrets = [each.resolve() for each in secrets if each.is_dir()]
        self._bubblewrap = shutil.which("bwrap") or ""
        if not self._bubblewrap:
            raise _cannot_isolate("there is no `bwrap` on the PATH")
        try:
            compiled_filter()
        except OSError as error:
            raise _cannot_isolate(str(error)) from None
        self.cgroup = delegated_group()
        """The control group under which each sandbox's memory is capped, if there is one."""

    async def self_test(self) -> None:
        """Run Python in a sandbox, so that no bot is blamed for a broken installation."""
        ended = await self.run(self.runtimes[DEFAULT], [PYTHON, "-c", IMPORTS])
        if ended.fault or ended.code:
            why = (ended.last_lines or [ended.fault or ended.how])[-1].rstrip(".")
            if ended.fault and _apparmor_restricts_namespaces():
                raise _cannot_isolate(why, _apparmor_remedy(self._bubblewrap))
            raise _cannot_isolate(why)

    async def run(self, runtime: Runtime, command: list[str]) -> Exit:
        """Run one of Leitai's own commands in a sandbox."""
        plan = self.plan(runtime, command, [], MEMORY_MIB)
        with tempfile.TemporaryDirectory(prefix="leitai-") as folder:
            return await finish(SandboxProcess(plan, Path(folder, "log")), seconds=120)

    def place(self, cores: Sequence[int] = ()) -> Placement:
        """Return a placement for metered bots' workers, each in a sandbox."""
        return Placement(self.plan(self.runtimes[DEFAULT], [], [], MEMORY_MIB), cores)

    def plan(self, runtime: Runtime, command: list[str], cores: list[int], memory_mib: int) -> Plan:
        within = [
            f"{path}/{secret.relative_to(source)}"
            for path, source in runtime.shown.items()
            for secret in self._secrets
            if secret.is_relative_to(source)
        ]
        masked = sorted({*runtime.masked, *within}, reverse=True)
        plan = plan_for(runtime, command, memory_mib)
        cgroup = f"{self.cgroup}/{SANDBOX_PREFIX}{uuid.uuid4().hex}" if self.cgroup else ""
        return plan._replace(bubblewrap=self._bubblewrap, masked=masked, cores=cores, cgroup=cgroup)


def check_system() -> None:
    if sys.platform != "linux":
        raise _cannot_isolate("this is not Linux")
    version = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    if version < _MIN_KERNEL:
        raise _cannot_isolate(f"this is Linux {platform.release()}")


def _apparmor_restricts_namespaces() -> bool:
    try:
        return _APPARMOR_RESTRICTION.read_text().strip() != "0"
    except OSError as error:
        # Some kernels show it only to root. Those that have it turn it on by default.
        return isinstance(error, PermissionError)


def _apparmor_remedy(bubblewrap: str) -> str:
    installed = f"/etc/apparmor.d/{PROFILE.name}"
    remedy = (
        "This system's AppArmor denies user namespaces to programs without a profile. Install "
        f"Leitai's profile, {PROFILE.name}: `sudo install -m 644 {shlex.quote(str(PROFILE))} "
        f"{installed} && sudo apparmor_parser --replace {installed}`. For a container, install it "
        "on the host, and run the container under it: with Compose, set "
        f"APPARMOR_PROFILE={PROFILE.name}."
    )
    if os.path.realpath(bubblewrap) not in _PROFILE_ATTACHES_TO:
        remedy += f" It does not cover {bubblewrap}, so put the system's `bwrap` first on the PATH."
    return remedy


def _cannot_isolate(why: str, remedy: str = _REQUIREMENTS) -> LeitaiError:
    return LeitaiError(
        "CANNOT_ISOLATE",
        f"Bots cannot be sandboxed here: {why}. {remedy} Metered bots need no sandbox. See "
        "docs/reference/sandbox.md.",
        Blame.PLATFORM,
    )
