import subprocess
import sys

import pytest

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
    with pytest.raises(toolchain.ToolError, match="no-such-command"):
        toolchain.run("buf", "no-such-command")


def test_an_unknown_tool_is_refused_with_the_choices():
    with pytest.raises(toolchain.ToolError, match=r"buf, .*cargo"):
        toolchain.which("gcc")


def test_a_tool_that_cannot_be_installed_is_a_failure_with_a_remedy(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("LEITAI_TOOLS", str(tmp_path))
    monkeypatch.setitem(sys.modules, "rattler", None)
    for _ in range(2):  # The first failure must not leave the tool looking installed.
        assert toolchain.main(["which", "buf"]) == 1
        assert "pip install" in capsys.readouterr().err
