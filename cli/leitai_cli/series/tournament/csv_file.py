"""Checks the path that `--csv` names, and writes the table there."""

from collections.abc import Sequence
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.files import check_can_write, write_atomic
from leitai_web.files.spreadsheets import spreadsheet

Row = dict[str, str | int | float | None]
"""Cells by their headings. None is an empty cell."""


def check_csv_path(path: Path, out: Path | None) -> None:
    """Fail before any game is played, if the table could not be written or would destroy a file."""
    if path.exists() and not path.is_dir():
        is_table = path.is_file() and (path.suffix.lower() == ".csv" or _looks_like_ours(path))
        if not is_table:
            message = f"{path} exists, and is not a .csv file. Give --csv another name."
            raise LeitaiError("FILE_EXISTS", message)
    if out and out.resolve().is_relative_to(path.resolve()) and not path.is_dir():
        raise LeitaiError("BAD_PATH", f"--out needs {path} for a folder. Give --csv another name.")
    check_can_write(path.resolve() if path.is_symlink() else path, "table")


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    cells = (["" if cell is None else cell for cell in row.values()] for row in rows)
    write_atomic(path.resolve(), spreadsheet(list(rows[0]), cells))


def _looks_like_ours(path: Path) -> bool:
    """Say whether the file is empty, or starts like a table that `write_csv` wrote."""
    start = spreadsheet(["name", ""], []).rstrip()
    with path.open("rb") as file:
        return file.read(len(start)) in (b"", start)
