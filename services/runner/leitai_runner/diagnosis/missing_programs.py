"""Recognises a build or a bot that failed for lack of a program, and names the toolchain."""

import re
from collections.abc import Sequence

_TOOLCHAINS = {
    "Rust": ("cargo", "rustc"),
    "a JDK": ("java", "javac", "jar"),
    "Go": ("go",),
    "Node": ("node", "npm"),
    "a C compiler": ("cc", "gcc"),
    "a C++ compiler": ("c++", "g++"),
    "make": ("make",),
    "a Unix shell (on Windows, Git's)": ("sh", "bash"),
}
_TOOLCHAIN_OF = {program: name for name, programs in _TOOLCHAINS.items() for program in programs}
_NAME = r"([\w+][\w+.-]{0,63})"
_NOT_FOUND = re.compile(
    rf"Cannot run {_NAME}: No such file or directory\."
    # From dash, and from bash.
    rf"|.+: (?:line )?\d+: (?:exec: )?{_NAME}: (?:command )?not found"
    # From make, and from env.
    rf"|(?:g?make(?:\[\d+\])?|\S*\benv): \W?{_NAME}\W?: No such file or directory"
)
_NO_LINKER = re.compile(rf"error: linker `{_NAME}` not found")
_MAKE_GIVES_UP = re.compile(r"g?make(\[\d+\])?: (\*\*\*|Leaving directory)")


def missing_program(last_lines: Sequence[str]) -> str | None:
    """Return the program that was not on the PATH, if that is how the output ends.

    Earlier lines do not count, since a script may look for a program and go on without it.
    """
    lines = [line for line in last_lines if line.strip() and not _MAKE_GIVES_UP.match(line)]
    matches = [*map(_NOT_FOUND.fullmatch, lines[-1:]), *map(_NO_LINKER.fullmatch, lines)]
    return next((name for found in matches if found for name in found.groups() if name), None)


def explain_locally(program: str) -> str:
    """Return the remedy for a program that this computer lacks."""
    if toolchain := _TOOLCHAIN_OF.get(program):
        return f"Install {toolchain}, and put `{program}` on the PATH."
    return (
        "Check that it is installed, or exists and is executable; a program in the same folder "
        "needs ./ before its name."
    )


def local_remedy(last_lines: Sequence[str]) -> str | None:
    """Return the remedy, if the output ends with a program that this computer lacks."""
    program = missing_program(last_lines)
    return program and f"There is no `{program}`. {explain_locally(program)}"


def explain_in_sandbox(program: str) -> tuple[str, str]:
    """Return the cause and the remedy for a program that a sandbox lacks."""
    if toolchain := _TOOLCHAIN_OF.get(program):
        return (
            f"It needs {toolchain}, and the machine that runs the sandbox has no `{program}`.",
            f"Install {toolchain} there, on the PATH that Leitai starts with. On a ladder, ask the "
            "organiser, or choose a language that its site lists.",
        )
    return (
        f"The sandbox has no program `{program}`.",
        "A program in the bot's folder needs ./ before its name. Any other must be in a runtime "
        "(docs/reference/sandbox.md): on a ladder, ask the organiser.",
    )
