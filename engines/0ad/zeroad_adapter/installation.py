"""Finds the installed game, and says how to run it."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from leitai_adapter import NotInstalledError

VERSION = "0.0.26"
"""The scripts call the game's internals, which change in every release."""

NOBODY = 65534
_REMEDY = (
    "On Debian 12, run `sudo apt-get install 0ad`. "
    "For a copy elsewhere, set LEITAI_0AD to the path of its `pyrogenesis`."
)
# From the program's folder, in Debian's package, in other systems' and in a build from source.
_DATA_FOLDERS = ("../share/games/0ad", "../share/0ad/data", "../share/0ad", "../data")


@dataclass(frozen=True)
class Installation:
    command: tuple[str, ...]
    """Runs the game so that it dies with its parent, and not as root, which it refuses."""
    archive: Path
    """The game's public.zip."""


def find_installation() -> Installation:
    if sys.platform != "linux":
        raise NotInstalledError("Leitai runs 0 A.D. only on Linux.")
    name = os.environ.get("LEITAI_0AD") or "pyrogenesis"
    program = shutil.which(name) or shutil.which(name, path="/usr/games")
    if program is None:
        raise NotInstalledError(f"0 A.D. is not installed: there is no {name}. {_REMEDY}")
    folder = Path(program).resolve().parent
    archives = [folder / data / "mods/public/public.zip" for data in _DATA_FOLDERS]
    archive = next(filter(Path.is_file, archives), None)
    if archive is None:
        raise NotInstalledError(f"0 A.D.'s public.zip is not beside {program}. {_REMEDY}")
    setpriv = shutil.which("setpriv")
    if setpriv is None:
        raise NotInstalledError("0 A.D. is started by `setpriv`. Install the package util-linux.")

    as_nobody = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    options = ["--pdeathsig=KILL", "--no-new-privs", *(as_nobody if os.geteuid() == 0 else [])]
    command = (setpriv, *options, str(Path(program).resolve()))
    asked = subprocess.run([*command, "-version"], capture_output=True, text=True, check=False)
    if asked.stdout.split() != ["Pyrogenesis", VERSION]:
        said = (asked.stdout + asked.stderr).strip()[:200]
        raise NotInstalledError(f"Leitai needs 0 A.D. {VERSION}, but found {said!r}. {_REMEDY}")
    return Installation(command, archive)
