"""Runs the Dockerfile's `install` stage, in a sandbox that has only Python and what is copied."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pathspec

from tests.support.command import ROOT
from tests.support.kubelet_images import VENV, instructions, system
from tests.support.kubelet_process import sandbox

# Pods cannot write bytecode, and compiling all of it would take longer than the install.
_IMPORT_EVERYTHING = """
import contextlib, importlib, pkgutil
import numpy, psycopg, sqlalchemy.dialects.postgresql
for top in pkgutil.iter_modules():
    if top.name.startswith("leitai") and top.name != "leitai_env":
        folders = importlib.import_module(top.name).__path__
        for each in pkgutil.walk_packages(folders, f"{top.name}."):
            if not each.name.endswith(("__main__", "migrations.env")):
                # Some need an extra that the images leave out.
                with contextlib.suppress(ModuleNotFoundError):
                    importlib.import_module(each.name)
"""


def install(folder):
    """Gives the folder that the images copy from that stage."""
    assert ("COPY", f"--from=install {VENV} {VENV}") in instructions("services")
    source, venv, scratch, programs = (folder / name for name in ("src", "venv", "tmp", "bin"))
    for each in (source, venv, scratch, programs):
        each.mkdir(parents=True)
    (programs / "python").write_text(f'#!/bin/sh\nexec "{Path(sys.executable).resolve()}" "$@"\n')
    (programs / "python").chmod(0o755)
    shown, variables = _way_to_packages()
    shown |= system() | {"/base/bin": programs}
    variables |= {"PATH": "/base/bin:/usr/bin:/bin", "HOME": "/tmp", "PIP_COMPILE": "false"}
    for word, rest in instructions("install"):
        if word == "WORKDIR":
            box = sandbox(shown, {rest: source, VENV: venv, "/tmp": scratch}, workdir=rest)
        elif word == "COPY":
            _copy(rest.split(), source)
        else:
            assert word == "RUN"
            _run([*box, "sh", "-c", rest], variables)
    _run([*box, f"{VENV}/bin/python", "-c", _IMPORT_EVERYTHING], variables)
    return venv


def _run(command, variables):
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def _copy(names, workdir):
    # Unlike git's, Docker's patterns all start from the root.
    patterns = [f"/{line}" for line in (ROOT / ".dockerignore").read_text().split()]
    ignored = pathspec.GitIgnoreSpec.from_lines(patterns)

    def left_out(folder, within):
        return [each for each in within if ignored.match_file(Path(folder, each).relative_to(ROOT))]

    *sources, target = names
    for name in sources:
        assert not ignored.match_file(name)
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, workdir / target, ignore=left_out)
        else:
            shutil.copy(ROOT / name, workdir / target)


def _way_to_packages():
    """The files and variables by which this machine's pip finds its index."""
    variables = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("PIP_", "SSL_CERT_")) or name.upper().endswith("_PROXY")
    }
    paths = [Path("/etc", name) for name in ("pip.conf", "hosts", "resolv.conf", "nsswitch.conf")]
    paths += [Path(value) for value in variables.values() if value.startswith("/")]
    return {str(path): path for path in paths if path.exists()}, variables
