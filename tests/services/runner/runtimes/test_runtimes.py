import dataclasses
import os
import shutil

import pytest

from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.bundled import BUNDLED
from leitai_runner.runtimes.custom import find_runtimes
from leitai_runner.runtimes.host import host_runtime
from leitai_runner.runtimes.sdk_dependencies import SdkDependencies
from leitai_runner.sandbox.sandbox import Sandbox
from leitai_runner.uploads.build import build
from leitai_runner.uploads.recipe import Recipe


def install(path, script="exit 0"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_of_a_toolchain_in_a_home_folder_only_the_toolchain_is_shown(tmp_path, monkeypatch):
    home = tmp_path.resolve() / "a home"
    for path in (".local/bin/make", ".local/lib/mine", "jdk/bin/java", "jdk/lib/a", "jdk/diary"):
        install(home / path)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/.local/bin{os.pathsep}{home}/jdk/bin")
    shown = {path for path in host_runtime().shown if path.startswith(str(home))}
    assert shown == {f"{home}/.local/bin/make", f"{home}/jdk/bin", f"{home}/jdk/lib"}


@pytest.mark.parametrize(
    ("name", "toml", "words"),
    [
        ("Big One", 'contents = ["x"]', "small letters"),
        ("big", None, "No such file"),
        ("big", 'content = ["x"]', "unknown field"),
    ],
)
def test_a_folder_that_is_no_runtime_is_named(tmp_path, name, toml, words):
    (tmp_path / name).mkdir()
    if toml:
        (tmp_path / name / "runtime.toml").write_text(toml)
    with pytest.raises(LeitaiError, match=f"{name}.*{words}.*BAD_RUNTIME"):
        find_runtimes(tmp_path)


@pytest.mark.slow
async def test_sdk_dependencies_that_cannot_be_fetched_are_not_held_against_a_bot(
    one_core, tmp_path
):
    install(tmp_path / "npm", "echo no network; exit 1")
    tools = {"node": shutil.which("true"), "npm": str(tmp_path / "npm")}
    runtime = dataclasses.replace(one_core.sandbox.runtimes["default"], tools=tools)
    dependencies = SdkDependencies(BUNDLED / "sdk", tmp_path / "supplies", print)
    sandbox = Sandbox({"default": runtime}, [])
    confinement = dataclasses.replace(one_core, sandbox=sandbox, dependencies=dependencies)

    def build_by(command):
        recipe = Recipe(["node"], "grpc", [command])
        return build({"package.json": b"{}"}, recipe, confinement, tmp_path / "log")

    assert await build_by("true")
    with pytest.raises(LeitaiError, match="no network") as caught:
        await build_by("false")
    assert (caught.value.code, caught.value.blame) == ("SUPPLIES_MISSING", Blame.PLATFORM)
