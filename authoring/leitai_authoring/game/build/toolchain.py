"""Installs and runs the build tools: pinned versions if possible, or else those on the PATH."""

import asyncio
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.system import check_not_windows
from leitai_core.system.files import try_lock
from leitai_core.text import notify

_NPM_PINS = Path(__file__).with_name("npm")
_NPM_FILES = ("package.json", "package-lock.json")
_POLL_SECONDS = 0.1
_EXTRA = "install Leitai with its `build` extra: pip install '.[build]' in a clone"


class ToolError(LeitaiError):
    """A tool is missing, could not be installed, or failed."""

    is_long = True

    def __init__(self, message: str, code: str = "TOOL_FAILED") -> None:
        super().__init__(code, message)


@dataclass(frozen=True)
class Bundle:
    """A set of programs from conda-forge, installed in its own folder on first use."""

    name: str
    tools: tuple[str, ...]
    pins: tuple[str, ...]
    by_hand: str = "Install it"


RUST = Bundle(
    "rust",
    ("cargo", "rustc", "rustfmt"),
    ("rust==1.96.0", "rust-std-wasm32-unknown-unknown==1.96.0"),
    "Install Rust with rustup, and run `rustup target add wasm32-unknown-unknown`",
)
NODE = Bundle("node", ("node", "npm"), ("nodejs==24.16.0",), "Install Node 20 or later, with npm")


class Toolchain:
    def __init__(self, bundles: Sequence[Bundle] = (RUST, NODE)) -> None:
        self.bundles = {tool: bundle for bundle in bundles for tool in bundle.tools}

    def which(self, tool: str) -> Path:
        """Return the path of `tool`, installing it if need be. Run it with `environment(tool)`."""
        check_not_windows("Building or certifying a game")
        if tool == "componentize-py":
            search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
            return _find_on_path(tool, "Run `pip install componentize-py`", search_path)
        if tool in ("jco", "esbuild"):
            folder = installed(tools_folder() / "jco", npm_pins(_NPM_PINS), self._install_jco)
            return folder / "node_modules/.bin" / tool
        bundle = self.bundles[tool]
        if importlib.util.find_spec("rattler") is None:
            return _find_on_path(tool, bundle.by_hand)
        install = partial(_install_conda, bundle.pins)
        folder = installed(tools_folder() / bundle.name, " ".join(bundle.pins), install)
        return folder / "bin" / tool

    def environment(self, tool: str) -> dict[str, str]:
        """Return this process's environment, with the tools that `tool` calls first on PATH."""
        if tool == "componentize-py":
            return dict(os.environ)
        programs = self.which(tool if tool in self.bundles else "node").parent
        variables = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"}
        if self.bundles.get(tool) is RUST:
            variables["RUSTC"] = str(self.which("rustc"))
            # Cargo looks for `cargo-clippy` and `cargo-fmt` in its home first, where rustup keeps
            # another version's, unless that folder has a later place on the path.
            cargo_home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
            variables["PATH"] += f"{os.pathsep}{cargo_home / 'bin'}"
            # Build scripts link with the C compiler that comes with Rust: there may be no other.
            for linker in programs.glob("*-conda-linux-gnu-gcc"):
                processor = linker.name.partition("-")[0].upper()
                variables[f"CARGO_TARGET_{processor}_UNKNOWN_LINUX_GNU_LINKER"] = str(linker)
        return variables

    def run(
        self,
        tool: str,
        *arguments: str | Path,
        cwd: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> str:
        """Run `tool`, and return its standard output. A failure raises with the tool's output."""
        done = subprocess.run(
            [self.which(tool), *arguments],
            cwd=cwd,
            env={**self.environment(tool), **(variables or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            output = done.stderr.strip() or done.stdout.strip()
            raise ToolError(f"`{tool} {arguments[0]}` failed:\n{output}\nMend that, and try again.")
        return done.stdout

    def npm_install(self, folder: Path) -> None:
        self.run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)

    def _install_jco(self, folder: Path) -> None:
        for name in _NPM_FILES:
            shutil.copyfile(_NPM_PINS / name, folder / name)
        self.npm_install(folder)


run = Toolchain().run


def tools_folder() -> Path:
    return Path(os.environ.get("LEITAI_TOOLS") or home.folder() / "tools").resolve()


def missing(what: str, by_hand: str) -> ToolError:
    return ToolError(f"This needs {what}. {by_hand}; or {_EXTRA}.", "TOOL_MISSING")


def npm_pins(folder: Path) -> str:
    return "".join((folder / name).read_text() for name in _NPM_FILES)


def installed(folder: Path, pins: str, install: Callable[[Path], None]) -> Path:
    """Return `folder`, first running `install` in it unless it already holds these `pins`."""
    # The stamp is written last. It covers the path too, as conda's programs cannot be moved.
    stamp = folder / f".installed-{hashlib.sha256(f'{folder} {pins}'.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return folder
    tools_folder().mkdir(parents=True, exist_ok=True)
    with (tools_folder() / f"{folder.name}.lock").open("ab") as lock:
        while not try_lock(lock):
            time.sleep(_POLL_SECONDS)
        if not stamp.exists():
            notify(f"Installing {folder}")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            install(folder)
            stamp.touch()
    return folder


def _find_on_path(tool: str, by_hand: str, path: str | None = None) -> Path:
    if program := shutil.which(tool, path=path):
        return Path(program)
    raise missing(f"`{tool}`", by_hand)


def _install_conda(specs: Sequence[str], folder: Path) -> None:
    import rattler

    async def solve_and_install() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
        await rattler.install(records, folder, show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors have no narrower base.
        raise ToolError(
            f"Could not install {' and '.join(specs)} from conda-forge: {error}\n"
            "Check the network and the free disk space, then run the command again."
        ) from error
