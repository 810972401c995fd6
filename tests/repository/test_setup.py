"""Which Python scripts/setup chooses, and that the pins have wheels for each that it may choose.

scripts/test-pythons does the same with real interpreters, through to a match.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.command import ROOT

SETUP = (ROOT / "scripts/setup").read_text()
OLDEST, NEWEST, NEWEST_FOR_DEV = map(int, re.findall(r"(?:old|new)est=(1\d)", SETUP))
TOO_NEW = NEWEST + 1
# It passes for another version. Asked to install anything, it says so and stops the script.
STAND_IN = """#!/bin/sh
[ "$1" != --list ] || {{ echo ' -V:3.{minor} *  Python 3.{minor} (64-bit)'; exit; }}
[ "$1" != -V:3.{minor} ] || shift
case $1 in
-c) exec '{python}' -S -c "import sys, sysconfig; sys.version_info = (3, {minor}); {also}
$2" ;;
-V) echo Python 3.{minor} ;;
*) echo "{name} $*" >>'{log}'; exit 9 ;;
esac
"""
FREE_THREADED = "sysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1"
NO_VENV = "sys.modules['ensurepip'] = None"


@pytest.fixture
def set_up(tmp_path):
    """Runs the script where those are the only Pythons. Gives its first step, and what it said."""
    if sys.platform == "win32":
        pytest.skip("The stand-ins are shell scripts.")
    clone, log = tmp_path / "a clone", tmp_path / "log"
    for name in ("scripts/setup", "scripts/install", "pyproject.toml", "constraints.txt"):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name)
    (clone / "bin").mkdir()
    for program in ("cat", "cksum", "dirname", "grep", "mktemp", "rm"):
        (clone / "bin" / program).symlink_to(shutil.which(program))
    log.write_text("\n")

    def set_up(pythons, *extra, **variables):
        for name, kind in pythons.items():
            minor, also = kind if isinstance(kind, tuple) else (kind, "")
            path = clone / (name if "/" in name else f"bin/{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            facts = {"minor": minor, "also": also, "name": name, "log": log}
            path.write_text(STAND_IN.format(python=sys.executable, **facts))
            path.chmod(0o755)
        done = subprocess.run(
            [clone / "scripts/setup", *extra],
            env={"PATH": str(clone / "bin"), **variables},
            capture_output=True,
            text=True,
        )
        return log.read_text().strip().partition("\n")[0].replace(f"{clone}/", ""), done.stderr

    return set_up


@pytest.mark.parametrize(
    ("pythons", "extra", "chosen"),
    [
        ({"python3": NEWEST, "python3.12": 12}, "", "python3"),
        ({"python3": NEWEST, "python3.12": 12}, "dev", "python3.12"),
        ({"python3": TOO_NEW, "python3.11": 11, "python3.13": 13}, "", "python3.13"),
        ({"python3": OLDEST - 1, "python": OLDEST}, "", "python"),
        ({"python3": (13, FREE_THREADED), "python3.12": 12}, "", "python3.12"),
        ({"python3": (13, NO_VENV), "python3.12": 12}, "", "python3.12"),
        ({"python": TOO_NEW, "py": 13}, "", "py"),
        ({".venv/bin/python": TOO_NEW, "python3": 12}, "", "python3"),
        ({".venv/bin/python": NEWEST, "python3": 12}, "onnx", "python3"),
        ({".venv/bin/pip": 12, "python3": 12}, "", "python3"),
    ],
)
def test_it_makes_the_environment_from_a_python_that_has_wheels(set_up, pythons, extra, chosen):
    assert set_up(pythons, extra)[0] == f"{chosen} -m venv --clear .venv"


@pytest.mark.parametrize(("minor", "chosen"), [(12, "mine"), (TOO_NEW, "python3")])
def test_the_python_that_is_named_comes_first_if_it_fits(set_up, minor, chosen):
    assert set_up({"python3": 13, "mine": minor}, PYTHON="mine")[0].split()[0] == chosen


@pytest.mark.parametrize("own", [".venv/bin/python", ".venv/Scripts/python.exe"])
def test_an_environment_that_fits_is_kept_and_given_its_missing_pip(set_up, own):
    assert set_up({own: 12, "python3": 13})[0] == f"{own} -m ensurepip"


def test_a_python_that_is_too_new_is_used_only_to_fetch_another(set_up):
    step, _ = set_up({"python3": TOO_NEW})
    assert step.startswith("python3 -m venv --clear /")


def test_with_only_an_old_python_it_says_what_to_install(set_up):
    step, told = set_up({"python3": OLDEST - 1})
    assert not step
    assert f"Python 3.{OLDEST} or later" in told


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "extra", "minor"),
    [
        ("x86_64-manylinux_2_28", "dev", NEWEST_FOR_DEV),
        ("x86_64-manylinux_2_28", "rl", NEWEST),
        ("x86_64-apple-darwin", "rl", OLDEST),
    ],
)
def test_every_package_is_pinned_to_a_version_that_has_a_wheel(system, extra, minor):
    def names(text):
        lines = (line for line in text.splitlines() if not line.startswith("#"))
        return {canonicalize_name(Requirement(line).name) for line in lines}

    options = (
        f"pyproject.toml --extra {extra} --constraint constraints.txt --only-binary :all: "
        f"--python-version 3.{minor} --python-platform {system} --no-annotate"
    )
    done = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", *options.split()],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert names(done.stdout) <= names((ROOT / "constraints.txt").read_text())
