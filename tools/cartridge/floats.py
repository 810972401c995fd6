"""Finds floating point in Rust source, where it could make two hosts disagree."""

import re
from collections.abc import Iterable
from pathlib import Path

from tools.cartridge.source import BuildError

_PROSE = re.compile(
    r"""
      //[^\n]*
    | /\*.*?\*/
    | \b[bc]?r(?P<hashes>\#*)".*?"(?P=hashes)
    | "(?:\\.|[^"\\])*"
    | '(?:\\.[^']*|[^'\\])'
    """,
    re.VERBOSE | re.DOTALL,
)
_FLOAT = re.compile(
    r"""
      \b(?:\w+_)?f(?:16|32|64|128)(?:_\w+)?\b       # f64, as_f64, from_f32_bits
    | (?<!\w)(?<![^.]\.)\d[\d_]*                    # a number that is no tuple's field, then
      (?: \.\d | \.(?![.\w]) | [eE][+-]?_*\d | f(?:16|32|64|128) )
    """,
    re.VERBOSE,
)


def float_lines(rust: str) -> list[int]:
    """The numbers of the lines with a floating-point type or literal."""
    code = _PROSE.sub(lambda prose: " " + "\n" * prose[0].count("\n"), rust)
    return sorted({code.count("\n", 0, found.start()) + 1 for found in _FLOAT.finditer(code)})


def refuse_floats(crates: Iterable[Path]) -> None:
    places = [
        f"  {file}:{line}"
        for crate in crates
        for file in sorted(crate.rglob("*.rs"))
        if file.relative_to(crate).parts[0] != "target"
        for line in float_lines(file.read_text(encoding="utf-8"))
    ]
    if places:
        raise BuildError("\n".join(["Use integers in place of the floating point at:", *places]))
