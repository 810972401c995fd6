"""Fetches the packages that the Node and Go SDKs need, once, so that builds can run offline.

Only the dependency lists of Leitai's own SDKs are fetched, never a bot's.
"""

import asyncio
import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.file_lock import locked
from leitai_runner.runtimes.runtime import Runtime
from leitai_runner.sandbox.plan import BOT, PREFIX, Plan

_FETCH_SECONDS = 900
_MOUNT_POINT = f"{PREFIX}/supplies"
_TOOLS = {"node": {"node", "npm"}, "go": {"go"}}
_DEPENDENCY_FILES = {"node": ("package.json",), "go": ("go.mod", "go.sum")}


class SdkDependencies:
    def __init__(self, sdks: Path, folder: Path, notify: Callable[[str], None] | None) -> None:
        """Keep downloads in `folder`. Without `notify`, as in a pod, never download anything."""
        self._sdks = sdks
        self._folder = folder
        self._notify = notify

    async def add_to(self, plan: Plan, runtime: Runtime, names: Collection[str]) -> Plan:
        """Add to a build's plan the dependencies that a bot with the files `names` may need."""
        if "go.mod" in names and _TOOLS["go"] <= runtime.tools.keys():
            folder = await self._ensure_fetched("go", runtime, plan.cores)
            plan = plan._replace(
                shown=plan.shown | {f"{_MOUNT_POINT}/go": str(folder)},
                variables=plan.variables | {"GOMODCACHE": f"{_MOUNT_POINT}/go/modules"},
                linked={plan.variables["GOCACHE"]: f"{_MOUNT_POINT}/go/compiled"},
            )
        if "package.json" in names and _TOOLS["node"] <= runtime.tools.keys():
            folder = await self._ensure_fetched("node", runtime, plan.cores)
            missing = {
                f"{BOT}/{each}": f"{_MOUNT_POINT}/node/{each}"
                for each in _missing_packages(folder, names)
            }
            plan = plan._replace(
                shown=plan.shown | {f"{_MOUNT_POINT}/node": str(folder)},
                copied=plan.copied | missing,
            )
        return plan

    async def fetch_all(self, runtime: Runtime) -> None:
        for language, tools in _TOOLS.items():
            if tools <= runtime.tools.keys():
                await self._ensure_fetched(language, runtime, sorted(os.sched_getaffinity(0)))

    async def _ensure_fetched(self, language: str, runtime: Runtime, cores: list[int]) -> Path:
        sdk = self._sdks / language
        folder = self._folder / f"{language}-{_cache_key(sdk, Path(runtime.tools[language]))}"
        if folder.exists():
            return folder
        if self._notify is None:
            raise LeitaiError(
                "SUPPLIES_MISSING",
                f"The bots' image lacks what the {language.title()} SDK needs. Make "
                "`python -m leitai_cli.pod prepare` the last step of its build.",
                Blame.PLATFORM,
            )
        async with locked(self._folder / f"{language}.lock"):
            if not folder.exists():
                self._notify(f"Fetching what the {language.title()} SDK needs. This is done once.")
                draft = self._folder / f"{language}.draft"
                await asyncio.to_thread(shutil.rmtree, draft, ignore_errors=True)
                shutil.copytree(sdk, draft, ignore=shutil.ignore_patterns("node_modules"))
                draft.chmod(0o755)
                await _run(*_fetch_command(language, runtime, draft), draft, cores)
                draft.rename(folder)
        return folder


def _missing_packages(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Yield the fetched npm packages of which the bot has no copy of its own."""
    taken = {each for name in map(Path, names) for each in (name, *name.parents)}
    # Without its links in .bin, npm would take a package for broken.
    for pattern in ("node_modules/[!@]*", "node_modules/@*/*"):
        for package in (each.relative_to(folder) for each in folder.glob(pattern)):
            if package not in taken and not any(str(each) in names for each in package.parents):
                yield package


def _cache_key(sdk: Path, tool: Path) -> str:
    # An image's layers keep only whole seconds.
    key = hashlib.sha256(f"{tool} {tool.stat().st_mtime // 1}".encode())
    for name in _DEPENDENCY_FILES[sdk.name]:
        key.update((sdk / name).read_bytes())
    return key.hexdigest()[:16]


def _fetch_command(
    language: str, runtime: Runtime, draft: Path
) -> tuple[list[str], dict[str, str]]:
    if language == "node":
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
        return [runtime.tools["npm"], "install", *flags], {}
    same = {name: runtime.variables[name] for name in ("GOTOOLCHAIN", "CGO_ENABLED", "GOFLAGS")}
    own = {"GOMODCACHE": str(draft / "modules"), "GOCACHE": str(draft / "compiled")}
    # Compile ahead, since gRPC takes a core a minute, which would slow every bot's build.
    return [runtime.tools["go"], "build", "-modcacherw", "./..."], same | own | {"GOWORK": "off"}


async def _run(command: list[str], variables: dict[str, str], cwd: Path, cores: list[int]) -> None:
    with (cwd / "fetch.log").open("w+", errors="replace") as log:
        process = await asyncio.to_thread(
            subprocess.Popen,
            command,
            cwd=cwd,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            umask=0o022,
            start_new_session=True,
        )
        try:
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(process.pid, cores)
            with contextlib.suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(process.wait, _FETCH_SECONDS)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        log.seek(0)
        tail = log.read()[-400:].strip()
    # The first two may name the host's mirror. Go would fail, a day later, to rewrite the last.
    for name in ("fetch.log", "node_modules/.package-lock.json", "compiled/trim.txt"):
        (cwd / name).unlink(missing_ok=True)
    if process.returncode:
        raise LeitaiError(
            "SUPPLIES_MISSING",
            f"`{Path(command[0]).name} {command[1]}` could not get what an SDK needs: {tail}. Let "
            "this machine reach its package registry once, and check the tool's version.",
            Blame.PLATFORM,
        )
