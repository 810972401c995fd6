"""Finds floating point in Rust or Python source, where it could make two hosts disagree."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeGuard

from leitai_authoring.game.build.source import BuildError

_INTEGER_MATH = ("comb", "factorial", "gcd", "isqrt", "lcm", "perm", "prod")
_COMMENT_OR_STRING = re.compile(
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
    """Return the numbers of the Rust lines that have a floating-point type or literal."""
    code = _COMMENT_OR_STRING.sub(lambda found: " " + "\n" * found[0].count("\n"), rust)
    return sorted({code.count("\n", 0, found.start()) + 1 for found in _FLOAT.finditer(code)})


def python_float_lines(python: bytes) -> list[int]:
    """Return the numbers of the lines with a float, a `/` or a float function of `math`."""
    return sorted({node.lineno for node in ast.walk(ast.parse(python)) if _is_float(node)})


def _is_float(node: ast.AST) -> TypeGuard[ast.expr | ast.stmt]:
    match node:
        case ast.Constant(value=float() | complex()) | ast.Name(id="float"):
            return True
        case ast.BinOp(op=ast.Div()) | ast.AugAssign(op=ast.Div()):
            return True
        case ast.Attribute(value=ast.Name(id="math"), attr=name):
            return name not in _INTEGER_MATH
        case ast.ImportFrom(module="math", names=names):
            return any(each.name not in _INTEGER_MATH for each in names)
    return False


def check_no_floats(folders: Iterable[Path]) -> None:
    places = [
        f"  {file}:{line}"
        for folder in folders
        for file in sorted([*folder.rglob("*.rs"), *folder.rglob("*.py")])
        if file.relative_to(folder).parts[0] != "target"
        for line in _lines(file)
    ]
    if places:
        raise BuildError("\n".join(["Use integers in place of the floating point at:", *places]))


def _lines(file: Path) -> list[int]:
    if file.suffix == ".rs":
        return float_lines(file.read_text("utf-8", "replace"))
    try:
        return python_float_lines(file.read_bytes())
    except SyntaxError as error:
        raise BuildError(f"Correct {file}:{error.lineno}: {error.msg}.") from None
