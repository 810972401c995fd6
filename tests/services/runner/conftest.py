import os
import textwrap

import pytest

from leitai_cli.sandboxing import sdk_supplies
from leitai_runner.runtimes.folders import find_runtimes
from leitai_runner.sandbox.box import Confinement, Sandbox
from leitai_runner.uploads.building import build
from leitai_runner.uploads.recipe import Recipe, boxed_program
from leitai_runner.uploads.source import lay_out


@pytest.fixture(scope="session")
def sandbox(home):
    return Sandbox(find_runtimes(None), secrets=[home])


@pytest.fixture
def one_core(sandbox):
    return Confinement(sandbox, [max(os.sched_getaffinity(0))], memory_mib=200)


@pytest.fixture
def boxed(tmp_path, ants):
    """Makes a bot for a sandbox out of a Python script."""
    lay_out(ants.release.files, tmp_path / "release")

    def make(source, protocol="python", name="bot"):
        lay_out({"bot.py": textwrap.dedent(source).encode()}, tmp_path / name)
        recipe = Recipe(["bot.py"] if protocol == "python" else ["python3", "bot.py"], protocol)
        cartridge = ants.release.cartridge
        return boxed_program(recipe, name, "", tmp_path / name, cartridge, tmp_path / "release")

    return make


@pytest.fixture
def build_with(tmp_path, one_core):
    """Builds a bot whose build step is a Python script. The log is `build.log`."""

    def run(source):
        files = {"build.py": textwrap.dedent(source).encode(), "bot.py": b""}
        recipe = Recipe(["bot.py"], "python", ["python3", "build.py"])
        return build(files, recipe, one_core, sdk_supplies(print), tmp_path / "build.log")

    return run
