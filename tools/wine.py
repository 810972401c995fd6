"""Runs a command while Wine has a Windows Python with Leitai installed from its wheel.

python -m tools.wine wine python -m pytest tests/systems

All that makes up for Wine's own gaps is here, and none of it is in Leitai.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import rattler

from leitai_authoring.game.build.toolchain import installed, tools_folder
from tools.toolchain import ROOT

# From 3.12 on, Python's `platform` module makes a query that crashes Wine 8.
_PYTHON = ("python==3.11.16",)
_TOOLCHAINS = ("nodejs==22.22.2", "openjdk==24.0.2", "go==1.26.0")
_UV = (sys.executable, "-m", "uv", "--quiet")
_FOR_WINDOWS = ("--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11")
_RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
"""Rust and Go call this function, which Wine 8 lacks. It is forwarded to its predecessor."""


def _run(*command: str | Path) -> None:
    # Under Wine 8, Python cannot start if its output goes to a file.
    done = subprocess.run(command, input="", capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")


def _windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _install_from_conda(specs: Sequence[str], folder: Path) -> None:
    async def install() -> None:
        windows = rattler.GenericVirtualPackage(
            rattler.PackageName("__win"), rattler.Version("10"), rattler.BuildString("0")
        )
        records = await rattler.solve(
            ["conda-forge"], specs, platforms=["win-64", "noarch"], virtual_packages=[windows]
        )
        await rattler.install(
            records, folder, platform=rattler.Subdir("win-64"), show_progress=False
        )

    asyncio.run(install())


@contextlib.contextmanager
def _wine_running(prefix: Path) -> Iterator[None]:
    """Start Wine's own processes now, or they would hold the first command's pipes open."""
    os.environ.update(
        WINEPREFIX=str(prefix),
        WINEDEBUG="-all",
        # Wine's own C library lacks functions that NumPy calls, so Python's copy is preferred.
        WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d",
        LC_ALL="C.UTF-8",
    )
    quietly = partial(subprocess.run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    quietly(["wineserver", "--persistent"], check=True)
    try:
        quietly(["wine", "winecfg", "-v", "win10"], check=True)
        (definition := prefix / "random.def").write_text(_RANDOM_BYTES)
        library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        _run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, definition)
        yield
    finally:
        quietly(["wineserver", "--kill"])
        quietly(["wineserver", "--wait"])


def _make_venv(python: Path, folder: Path) -> None:
    """Linux's uv fetches the dependencies, since it has this machine's network settings."""
    _run("wine", python / "python.exe", "-m", "venv", _windows_path(folder))
    wanted = ("--requirements", ROOT / "pyproject.toml", "--extra=dev", "--only-binary=:all:")
    where = ("--target", folder / "Lib/site-packages", "--constraints", ROOT / "constraints.txt")
    _run(*_UV, "pip", "install", *_FOR_WINDOWS, *wanted, *where)


def _install_leitai(venv: Path, scratch: Path) -> None:
    """Windows' own pip does this, and so checks that the wheel needs nothing more there."""
    _run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", scratch, ROOT)
    pip = ("wine", venv / "Scripts/python.exe", "-m", "pip", "--isolated")
    _run(*pip, "uninstall", "--yes", "leitai")
    _run(*pip, "install", "--no-index", "--no-compile", _windows_path(next(scratch.glob("*.whl"))))


def main() -> int:
    python, tools = (
        installed(tools_folder() / name, " ".join(pins), partial(_install_from_conda, pins))
        for name, pins in (("windows-python", _PYTHON), ("windows-toolchains", _TOOLCHAINS))
    )
    with tempfile.TemporaryDirectory() as scratch, _wine_running(Path(scratch)):
        pins = "".join((ROOT / it).read_text() for it in ("pyproject.toml", "constraints.txt"))
        # With a space in its path, as many users have.
        venv = installed(tools_folder() / "windows venv", pins, partial(_make_venv, python))
        folders = [venv / "Scripts", python, python / "Library/bin", tools]
        folders += [tools / "bin", tools / "Library/lib/jvm/bin"]
        os.environ["WINEPATH"] = ";".join(map(_windows_path, folders))
        # With -work, Go keeps its temporary files, which it cannot delete under Wine 8.
        os.environ.update(GOROOT=_windows_path(tools / "go"), GOFLAGS="-work")
        _install_leitai(venv, Path(scratch))
        return subprocess.run(sys.argv[1:]).returncode


if __name__ == "__main__":
    sys.exit(main())
