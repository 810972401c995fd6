"""Reads a roster, as a spreadsheet saves it."""

import csv
import io
import re

from leitai.v1.accounts_pb2 import RosterRow
from leitai_common.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.people.accounts import account_name
from leitai_ladder.people.teams import team_name

_MAX_BYTES = 1 << 20
_MAX_ROWS = 5000
_NAMES = ("username", "name", "email")
"""The first of these columns that there is names the accounts."""
_ALSO_CALLED = {"emailaddress": "email", "teamname": "team", "teams": "team"}


def read_roster(data: bytes) -> list[RosterRow]:
    lines = _lines(data)
    if len(lines) > _MAX_ROWS + 1:
        raise _bad(f"it has over {_MAX_ROWS:,} rows. Import it in parts")
    if len(lines) < 2:
        raise _bad("it needs a first row such as name,team,full name, and then a row for each")
    headings = [_heading(cell) for cell in lines[0][1]]
    name_column = next((each for each in _NAMES if each in headings), None)
    if name_column is None:
        raise _bad(
            f"its first row, which begins {lines[0][1][0][:40]!r}, has no column called name. "
            "Put headings such as name,team,full name there, with nothing above them"
        )
    for heading in (*_NAMES, "team", "fullname"):
        if headings.count(heading) > 1:
            raise _bad(f"two columns are called {heading}. Rename one")

    rows: dict[str, RosterRow] = {}
    for number, cells in lines[1:]:
        if any(cell.strip() for cell in cells[len(headings) :]):
            raise _bad(f"line {number} has too many cells. Put quotes round one that holds a comma")
        try:
            row = _row(dict(zip(headings, cells, strict=False)), name_column)
        except LeitaiError as error:
            raise LeitaiError("BAD_ROSTER", f"Line {number}: {error.message}") from None
        if rows.setdefault(text.key_of(row.name), row) is not row:
            raise _bad(f"line {number} names {row.name} a second time. Take one out")
    return list(rows.values())


def _lines(data: bytes) -> list[tuple[int, list[str]]]:
    """Those that are not blank, each with its number."""
    if len(data) > _MAX_BYTES:
        raise _bad(f"it is over {_MAX_BYTES:,} bytes. Import it in parts")
    try:
        whole = data.decode("utf-8-sig")
        # A spreadsheet's separator depends on its language.
        delimiter = max(",;\t", key=re.split(r"[\r\n]", whole.lstrip(" \r\n"))[0].count)
        file = io.StringIO(whole, newline="")
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        return [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except UnicodeDecodeError:
        raise _bad('it is not UTF-8 text. Save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise _bad(f"line {reader.line_num} is not CSV ({error}). Check its quotes") from None


def _heading(cell: str) -> str:
    heading = re.sub(r"[\W_]", "", cell.casefold())
    return _ALSO_CALLED.get(heading, heading)


def _row(cells: dict[str, str], name_column: str) -> RosterRow:
    # Beside a column of user names, "name" is what people are called.
    full_name = cells.get("fullname", cells.get("name", "") if name_column == "username" else "")
    team = cells.get("team", "").strip()
    return RosterRow(
        name=account_name(cells.get(name_column, "")),
        full_name=text.line(full_name, "The full name", 200, may_be_empty=True),
        team=team and team_name(team),
    )


def _bad(why: str) -> LeitaiError:
    return LeitaiError("BAD_ROSTER", f"The roster is refused: {why}.")
