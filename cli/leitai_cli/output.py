"""Prints a command's output, and chooses its exit code. Control characters are escaped."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from leitai_core.errors import Blame, LeitaiError
from leitai_core.text import plain

EXIT_FAULT_FOUND = 1
EXIT_BAD_INPUT = 2
EXIT_PLATFORM = 3

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the report as one JSON document.")]


def exit_code(error: LeitaiError) -> int:
    ours = error.blame in (Blame.CARTRIDGE, Blame.PLATFORM, Blame.UNREACHABLE)
    return EXIT_PLATFORM if ours else EXIT_BAD_INPUT


def report(*lines: str) -> None:
    """Print results, on standard output."""
    for line in lines:
        print(plain(line), flush=True)


def say(*lines: str) -> None:
    """Print progress, warnings and errors, on standard error."""
    for line in lines:
        print(plain(line), file=sys.stderr, flush=True)


def report_json(document: object) -> None:
    """Print one JSON document, which may hold structs and dataclasses."""
    print(json.dumps(document, indent=2, default=_to_builtins), flush=True)


def _to_builtins(value: object) -> object:
    import msgspec

    return msgspec.to_builtins(value)


def report_either(as_json: bool, document: object, *lines: str) -> None:
    """Print `document` if --json was given, or else `lines`."""
    if as_json:
        report_json(document)
    else:
        report(*lines)


def report_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=None, pad_edge=False)
    for column, heading in enumerate(headings):
        numeric = all(isinstance(row[column], int) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    # A pipe has no width to wrap to.
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
