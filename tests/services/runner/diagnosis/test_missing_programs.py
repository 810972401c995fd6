import subprocess

import pytest

from leitai_runner.diagnosis.missing_programs import missing_program
from tools import toolchain


def output_of(folder, *command):
    variables = {"PATH": str(folder), "LANG": "C.UTF-8"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode
    return done.stderr.splitlines()


@pytest.mark.parametrize(
    "command",
    [
        ["/bin/sh", "-c", "g++ bot.cpp"],
        ["/bin/sh", "-c", "exec g++"],
        ["/bin/bash", "-c", "true; g++ bot.cpp"],
        ["/usr/bin/env", "g++"],
    ],
)
def test_the_program_that_a_script_lacks_is_found(tmp_path, command):
    assert missing_program(output_of(tmp_path, *command)) == "g++"


@pytest.mark.slow
def test_the_program_that_make_or_rustc_lacks_is_found(tmp_path):
    (tmp_path / "Makefile").write_text("bot:\n\tcargo build\n")
    (tmp_path / "bot.rs").write_text("fn main() {}")
    make = toolchain.which("c++").with_name("make")
    assert missing_program(output_of(tmp_path, make)) == "cargo"
    assert missing_program(output_of(tmp_path, toolchain.which("rustc"), "bot.rs")) == "cc"


@pytest.mark.parametrize(
    "script", ["git describe; echo syntax error >&2; exit 1", "./bot", "/bin/cat weights", "exit 1"]
)
def test_another_failure_is_not_taken_for_a_missing_program(tmp_path, script):
    assert missing_program(output_of(tmp_path, "/bin/sh", "-c", script)) is None
