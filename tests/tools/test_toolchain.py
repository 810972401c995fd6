import subprocess
import sys

import pytest

from leitai_authoring.game.build.toolchain import ToolError
from tools import toolchain


def _command(*arguments):
    command = [sys.executable, "-m", "tools.toolchain", *arguments]
    return subprocess.run(command, cwd=toolchain.ROOT, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "version"),
    [
        (["buf"], "1.66.0"),
        (["jco"], "1.42.0"),
        (["rustc"], "rustc 1.96.0"),
        (["cargo", "clippy"], "clippy 0.1.96"),
    ],
)
def test_the_pinned_version_runs_whatever_else_is_installed(command, version):
    assert _command("run", *command, "--version").stdout.startswith(version)


@pytest.mark.slow
def test_a_tool_that_fails_passes_its_failure_on():
    assert _command("run", "buf", "no-such-command").returncode != 0
    with pytest.raises(ToolError, match="no-such-command"):
        toolchain.run("buf", "no-such-command")
