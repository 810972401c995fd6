"""Parses a roster's CSV file, as a spreadsheet or a learning platform saves it."""

import csv
import re
from collections.abc import Sequence

from leitai.v1.accounts_pb2 import ImportRosterResponse, RosterRow
from leitai_core.errors import LeitaiError
from leitai_core.text import decode_text
from leitai_ladder import text
from leitai_ladder.accounts.authentication import account_name, is_account_name, name_from
from leitai_ladder.accounts.membership import team_name

_MAX_BYTES = 1 << 20
_MAX_ROWS = 5000
_MAX_TITLE_LINES = 20
_HEADINGS = {
    "username": ("username", "login", "loginid", "sisloginid", "userid", "user", "account"),
    "name": ("name",),
    "email": ("email", "emailaddress", "mail", "studentemail", "schoolemail"),
    "full": ("fullname", "studentname", "student", "displayname"),
    "first": ("firstname", "givenname", "forename", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "team": ("team", "teamname", "teams", "group", "groupname", "groups"),
}
"""The headings of each column, without spaces or capitals, in order of preference."""

_UNAMBIGUOUS_HEADINGS = frozenset({"name", "username", "email", "emailaddress", "firstname"})
_SUMMARY = re.compile(r"points possible|totals?(:.*| +\d+)", re.IGNORECASE)
"""Summary rows that gradebooks add."""

_Line = tuple[int, list[str]]
_Table = tuple[list[str], list[_Line]]


def read_roster(data: bytes) -> ImportRosterResponse:
    """Return the roster's rows, and the columns and lines that are not used."""
    rows: dict[str, RosterRow] = {}
    unused: list[str] = []
    tables, others = _tables(_lines(data))
    for headings, lines in tables:
        columns = _columns(headings, lines)
        used = columns.values()
        unused += [it.strip() for n, it in enumerate(headings) if n not in used and it.strip()]
        for number, cells in lines:
            row = _row(number, cells, len(headings), columns)
            if rows.setdefault(text.key_of(row.name), row) is not row:
                raise _bad_roster(f"line {number} names {row.name} a second time. Take one out")
            if len(rows) > _MAX_ROWS:
                raise _bad_roster(f"it has over {_MAX_ROWS:,} rows. Import it in parts")
    if not rows:
        why = "it needs a first row such as name,team,full name, and then a row for each"
        raise _bad_roster(why)
    return ImportRosterResponse(
        rows=rows.values(),
        unused_columns=[text.cleaned(each, 80) for each in dict.fromkeys(unused)],
        unused_lines=[text.cleaned(f"{number}: {' '.join(cells)}", 80) for number, cells in others],
    )


def _lines(data: bytes) -> list[_Line]:
    """Return the lines that are not blank, each with its number."""
    if len(data) > _MAX_BYTES:
        raise _bad_roster(f"it is over {_MAX_BYTES:,} bytes. Import it in parts")
    try:
        lines = [decode_text(each) for each in data.splitlines(keepends=True)]
        reader = csv.reader(lines, delimiter=_delimiter(lines), skipinitialspace=True, strict=True)
        return [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except UnicodeDecodeError:
        raise _bad_roster('it is not UTF-8 text. Save it as "CSV UTF-8"') from None
    except csv.Error as error:
        why = f"line {reader.line_num} is not CSV ({error}). Check its quotes"
        raise _bad_roster(why) from None


def _delimiter(lines: Sequence[str]) -> str:
    """Choose the delimiter that finds the most headings, since it varies with the locale."""
    first = [each for each in lines if re.search(r"\w", each)][: _MAX_TITLE_LINES + 1]
    return max(",;\t", key=lambda it: max((len(_roles(n.split(it))) for n in first), default=0))


def _tables(lines: Sequence[_Line]) -> tuple[list[_Table], list[_Line]]:
    """Split the lines into tables (headings and rows), and the titles and totals between them."""
    maximum = max((len(_roles(cells)) for _, cells in lines[: _MAX_TITLE_LINES + 1]), default=0)
    tables: list[_Table] = []
    rows: list[_Line] = []
    others: list[_Line] = []
    for number, cells in lines:
        if not (
            _starts_another_table(cells, tables[-1][0])
            if tables
            else _is_headings(cells, min(maximum, 2))
        ):
            (others if _SUMMARY.fullmatch(cells[0].strip()) else rows).append((number, cells))
            continue
        while rows and _is_title(rows[-1][1], cells, is_first=not tables):
            others.append(rows.pop())
        if rows and not tables:
            raise _bad_roster(
                f"line {rows[-1][0]} looks like a person, but is above the headings on line "
                f"{number}. Move it below them, or take it out"
            )
        rows = []
        tables.append((cells, rows))
    if rows and not tables:
        raise _bad_roster(
            f"it begins {rows[0][1][0][:40]!r}, and has no column called name, username or email. "
            "Put headings such as name,team,full name in its first row"
        )
    return tables, sorted(others)


def _is_headings(cells: Sequence[str], minimum: int) -> bool:
    roles = _roles(cells)
    return len(roles) >= minimum and bool(roles.keys() - {"team"})


def _starts_another_table(cells: Sequence[str], earlier: Sequence[str]) -> bool:
    """Return whether a row is a further row of headings.

    Known words are not enough: `student` may be a person, and `Group` their team.
    """
    plain = [_normalise_heading(each) for each in cells]
    is_repeat = plain == [_normalise_heading(each) for each in earlier]
    return is_repeat or (_is_headings(cells, 2) and not _UNAMBIGUOUS_HEADINGS.isdisjoint(plain))


def _is_title(cells: Sequence[str], headings: Sequence[str], *, is_first: bool) -> bool:
    filled = [each for each in cells if each.strip()]
    if len(filled) == 1 and len(headings) > 1:
        # Further down, one word is more likely a person who has no team.
        return is_first or not is_account_name(filled[0])
    return is_first and not is_account_name(filled[0])


def _roles(headings: Sequence[str]) -> dict[str, int]:
    """Return the index of each recognised column, by its role."""
    plain = [_normalise_heading(each) for each in headings]
    found = ((role, it) for role, names in _HEADINGS.items() for it in names[::-1] if it in plain)
    return {role: plain.index(heading) for role, heading in found}


def _normalise_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _columns(headings: Sequence[str], lines: Sequence[_Line]) -> dict[str, int]:
    """Return the indices of the columns in use: "account", "full", "first", "last" and "team"."""
    roles, plain = _roles(headings), [_normalise_heading(each) for each in headings]
    for place in roles.values():
        if plain.count(plain[place]) > 1:
            raise _bad_roster(f"two columns are called {headings[place].strip()}. Rename one")
    if (name := roles.pop("name", None)) is not None:
        names = [text.key_of(cell) for _, cells in lines for cell in cells[name : name + 1]]
        # "Name" holds account names if they are unique and have no spaces, or else real names.
        is_shared = "email" in roles and len(set(names)) < len(names)
        if "username" not in roles and not is_shared and not any(" " in each for each in names):
            roles["username"] = name
        if roles.get("username") != name or "last" in roles:
            roles.setdefault("first" if "last" in roles else "full", name)
    unused = {"username", "email", *(("first", "last") if "full" in roles else ())}
    account = [("account", roles[each]) for each in ("username", "email") if each in roles][:1]
    return dict(account) | {role: place for role, place in roles.items() if role not in unused}


def _row(number: int, cells: Sequence[str], width: int, columns: dict[str, int]) -> RosterRow:
    if any(cell.strip() for cell in cells[width:]):
        why = f"line {number} has too many cells. Put quotes round one that holds a comma"
        raise _bad_roster(why)
    cell = {role: cells[place].strip() for role, place in columns.items() if place < len(cells)}
    full_name = cell.get("full") or f"{cell.get('first', '')} {cell.get('last', '')}"
    try:
        return RosterRow(
            line=number,
            name=account_name(cell.get("account") or name_from(full_name)),
            full_name=text.line(full_name, "The full name", 200, may_be_empty=True),
            team=team_name(cell["team"]) if cell.get("team") else "",
        )
    except LeitaiError as error:
        raise LeitaiError("BAD_ROSTER", f"Line {number}: {error.message}") from None


def _bad_roster(why: str) -> LeitaiError:
    return LeitaiError("BAD_ROSTER", f"The roster is refused: {why}.")
