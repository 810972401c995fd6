import sys

import pytest

from leitai_core.archives import write_files
from leitai_runner.bots.program import PLAYER, Program
from leitai_runner.diagnosis.remedies import remedy_for
from leitai_runner.processes.bot_process import Exit

NO_TORCH = "ModuleNotFoundError: No module named 'torch.nn'"
VENV = {".venv/pyvenv.cfg": b""}
PACKAGES = {f".venv/lib/python3.{sys.version_info.minor}/site-packages/other.py": b""}
LISTED = {"requirements.txt": b"torch"}


def remedy(folder, line, *, sandboxed, code=1, command=None):
    run = command or ["python", *PLAYER, str(folder / "bot.py")]
    program = Program("bot", run, folder, folder=folder, is_python=not command)
    return remedy_for(program, Exit(code, None, None, [line]), sandboxed=sandboxed)


@pytest.mark.parametrize(
    ("files", "sandboxed", "says"),
    [
        ({}, False, "PACKAGE is the one that has `torch`"),
        (
            LISTED,
            False,
            "-m venv .venv`, then `.venv/bin/python -m pip install -r requirements.txt",
        ),
        (VENV, False, ".venv is not used, as it is not for the Python 3."),
        (VENV | PACKAGES, False, ".venv lacks `torch`"),
        (LISTED, True, "pip install --target . -r requirements.txt"),
    ],
)
def test_a_missing_package_gets_the_command_that_installs_it(tmp_path, files, sandboxed, says):
    write_files(files, tmp_path)
    assert says in remedy(tmp_path, NO_TORCH, sandboxed=sandboxed)


@pytest.mark.parametrize(
    "line",
    [
        "PermissionError: [Errno 13] Permission denied: '/bot/bot.log'",
        "sqlite3.OperationalError: unable to open database file",
        "Error: EROFS: read-only file system, open 'bot.log'",
        "java.io.FileNotFoundException: bot.log (Read-only file system)",
    ],
)
def test_a_write_that_a_sandbox_refuses_is_sent_to_tmp(tmp_path, line):
    assert "folder is read-only. Write files in /tmp" in remedy(tmp_path, line, sandboxed=True)
    assert remedy(tmp_path, line, sandboxed=False) is None


def test_an_sdk_bot_that_is_run_by_python_is_told_so_but_no_link_is_followed_out(tmp_path):
    write_files({"bot.py": b"from leitai import Bot\n", "linked/notes": b""}, tmp_path)
    (tmp_path / "linked/bot.py").symlink_to(tmp_path / "bot.py")
    how = {"sandboxed": True, "code": 0, "command": ["python3", "bot.py"]}
    assert 'run = "bot.py"' in remedy(tmp_path, "", **how)
    assert remedy(tmp_path / "linked", "", **how) is None


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_bot_whose_toolchain_is_missing_is_told_which(tmp_path, sandboxed):
    line, command = "Cannot run java: No such file or directory.", ["java", "-jar", "bot.jar"]
    assert "Install a JDK" in remedy(tmp_path, line, sandboxed=sandboxed, code=127, command=command)


def test_cargo_run_is_told_to_run_the_built_program(tmp_path):
    line = "  Read-only file system (os error 30)"
    said = remedy(tmp_path, line, sandboxed=True, code=101, command=["cargo", "run"])
    assert 'run = "./target/release/NAME"' in said


def test_a_program_that_a_sandbox_hides_is_to_be_copied_into_the_folder(tmp_path):
    line = "error: Cannot run /usr/games/x: No such file or directory."
    assert "has no /usr/games/x. Copy it" in remedy(tmp_path, line, sandboxed=True, command=["x"])
