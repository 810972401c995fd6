"""Recognises the common mistakes behind a bot's early exit, and says how to fix each."""

import os
import re
import sys
from pathlib import Path

from leitai._venv import find_venv, packages_of
from leitai_core.system import commands
from leitai_runner.bots.program import Program
from leitai_runner.diagnosis import missing_programs
from leitai_runner.diagnosis.metered_remedies import metered_remedy
from leitai_runner.diagnosis.script_faults import why_it_failed
from leitai_runner.processes.bot_process import Exit

_REQUIREMENTS = "requirements.txt"
_CANNOT_WRITE = re.compile(
    r"read-only file system|EROFS|PermissionError|EACCES|AccessDenied|permission denied"
    r"|unable to open database file|readonly database",
    re.IGNORECASE,
)
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)")
_SHADOWING = re.compile(r"(?m)^note: (`\w+`, beside the bot, .*)")
_NOT_FOUND = re.compile(r"Cannot run (\./.+): No such file")
_NOT_SHOWN = re.compile(r"Cannot run (/(?!bot/).+): No such file")
_USES_SDK = re.compile(rb"(?m)^(from leitai import .*\bBot\b|class \w+\(leitai\.Bot\))")
_MAX_SOURCE_BYTES = 64 << 10


def remedy_for(program: Program, ended: Exit, *, sandboxed: bool) -> str | None:
    """Return advice for a bot that exited early. If `sandboxed`, it names no path of the host."""
    output = "\n".join(ended.last_lines)
    if ended.stop:
        return metered_remedy(ended.stop, output)
    if ended.breach or ended.code < 0:
        return None
    if ended.code == 0:
        return _sdk_script_advice(program)
    if shadowing := _SHADOWING.search(output):
        return shadowing[1]
    if missing := _NO_MODULE.findall(output):
        return (_vendoring_advice if sandboxed else _install_advice)(missing[-1], program)
    if sandboxed and (missing_command := missing_programs.missing_program(ended.last_lines)):
        return " ".join(missing_programs.explain_in_sandbox(missing_command))
    if sandboxed:
        return _sandbox_advice(output, program)
    if program.python_file or program.is_model:
        return None
    folder = program.folder or Path()
    why = why_it_failed([*program.command, *program.build], folder, ended.code, output)
    return why or missing_programs.local_remedy(ended.last_lines)


def _sandbox_advice(output: str, program: Program) -> str | None:
    if _CANNOT_WRITE.search(output) and "cargo" in program.command:
        return (
            "`cargo run` writes in the bot's folder, which is read-only in a sandbox. In bot.toml, "
            'write build = "cargo build --release" and run = "./target/release/NAME".'
        )
    if _CANNOT_WRITE.search(output):
        return (
            "In a sandbox, as on a ladder, the bot's folder is read-only. Write files in /tmp, "
            "which lasts for one match, and print logs to standard error."
        )
    if found := _NOT_SHOWN.search(output):
        return f"A sandbox has no {found[1]}. Copy it into the bot's folder, and run it with ./."
    found = _NOT_FOUND.search(output)
    if found and program.folder and _file_within(program.folder, found[1]):
        return (
            f"{found[1]} is there, but the interpreter that it needs is not in the sandbox. Begin "
            "a script with a line such as #!/bin/sh or #!/usr/bin/env python3, and compile a "
            "program with `build` in bot.toml."
        )
    return None


def _vendoring_advice(module: str, program: Program) -> str:
    has_list = program.folder and _file_within(program.folder, _REQUIREMENTS)
    wanted = f"-r {_REQUIREMENTS}" if has_list else "PACKAGE"
    return (
        f"A sandbox, as on a ladder, uses no .venv and installs no {_REQUIREMENTS}. Bring "
        f"`{module}` along: run `pip install --target . {wanted}` beside the bot's file, and give "
        "the whole folder, with a bot.toml. A lone .py file goes without the files beside it."
    )


def _install_advice(module: str, program: Program) -> str:
    folder = program.folder or (Path(program.python_file).parent if program.python_file else Path())
    has_list = (folder / _REQUIREMENTS).is_file()
    wanted, python = (
        f"-r {_REQUIREMENTS}" if has_list else "PACKAGE",
        commands.join([sys.executable]),
    )
    # Two commands, since Windows' PowerShell has no `&&`.
    setup = f"`{python} -m venv .venv`, then `{_python_in('.venv')} -m pip install {wanted}`"
    which = "" if has_list else f", where PACKAGE is the one that has `{module}`"
    if not (program.folder or program.python_file):
        return f"Install `{module}` for the Python that its command runs."
    if not (venv := find_venv(folder)):
        return (
            f"Leitai installs nothing, but uses a .venv. In the bot's folder, run {setup}{which}."
        )
    if program.python_file and not packages_of(venv):
        return (
            f"The bot's {venv.name} is not used, as it is not for the Python 3."
            f"{sys.version_info.minor} that Leitai runs on. In the bot's folder, move it aside "
            f"and run {setup}{which}."
        )
    return (
        f"The bot's {venv.name} lacks `{module}`. In the bot's folder, run "
        f"`{_python_in(venv.name)} -m pip install {wanted}`{which}."
    )


def _python_in(venv: str) -> Path:
    return Path(venv, commands.VENV_PROGRAMS, "python")


def _sdk_script_advice(program: Program) -> str | None:
    """Recognise an SDK bot run as `python bot.py`, which only defines its class and exits."""
    if program.python_file:
        return None
    for word in (each for each in program.command if each.endswith(".py")):
        if file := _file_within(program.folder or Path(), word):
            with file.open("rb") as source:
                if _USES_SDK.search(source.read(_MAX_SOURCE_BYTES)):
                    return (
                        f"{file.name} is a bot for the Python SDK, which Leitai starts itself. "
                        f'Name just the file: in bot.toml, run = "{word}".'
                    )
    return None


def _file_within(folder: Path, name: str) -> Path | None:
    """Return a file only if it is in `folder`: an untrusted bot may link to the host's files."""
    if "\0" in name:
        return None
    file = Path(os.path.realpath(folder / name))
    return file if file.is_relative_to(folder.resolve()) and os.path.isfile(file) else None  # noqa: PTH113
