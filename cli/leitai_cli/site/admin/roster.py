"""`leitai admin account import`: creates accounts from a CSV roster, and writes their links."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import argument, option, switch
from leitai_cli.output import JsonFlag, counted, report_either, report_json, report_table, say
from leitai_cli.site.common import Site, connect_as_admin, message_json, new_file, read_upload
from leitai_core.errors import LeitaiError
from leitai_core.text import plain

if TYPE_CHECKING:
    from leitai.v1.accounts_pb2 import ImportRosterResponse, RosterRow

_MAX_ROSTER_MIB = 1


def import_roster(
    roster: Annotated[
        Path, argument("FILE", "CSV with the column name; at will, team and full name.")
    ],
    out: Annotated[
        Path | None, option("FILE", "The CSV of links to write.", "-o", "--output")
    ] = None,
    preview: Annotated[bool, switch("--preview", "Only show what it would do.")] = False,
    confirm: Annotated[
        list[str] | None,
        option(
            "NAME", "Import this row, though its person or its team exists. It may be repeated."
        ),
    ] = None,
    skip: Annotated[
        list[str] | None, option("NAME", "Leave this row out. It may be repeated.")
    ] = None,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Make accounts from a roster. It writes the link at which each sets a password."""
    from leitai_web.files.spreadsheets import spreadsheet

    if not (out or preview):
        raise LeitaiError("BAD_FLAGS", "Give -o FILE for the links, or --preview.")
    with connect_as_admin(site) as ladder:
        data = read_upload(roster, _MAX_ROSTER_MIB)
        planned = ladder.import_roster(data, preview=True)
        if planned.unused_columns:
            say(f"warning: these columns are not used: {', '.join(planned.unused_columns)}.")
        if planned.unused_lines:
            say(
                f"warning: these lines are not taken for people: {'; '.join(planned.unused_lines)}."
            )
        if preview or not out:
            return _report_preview(planned, as_json)
        with new_file(out) as file:
            consent = _consent(planned.rows, confirm or [], skip or [])
            imported = ladder.import_roster(data, digest=planned.digest, **consent)
            rows = [row for row in imported.rows if not row.skipped]
            cells = [(it.name, it.full_name, it.team, ladder.welcome_link(it.code)) for it in rows]
            file.write(spreadsheet(["name", "full name", "team", "link"], cells))
    return _report_import(rows, out, as_json)


def _consent(rows: Sequence["RosterRow"], confirm: list[str], skip: list[str]) -> dict[str, str]:
    """Return the roster lines to confirm and to skip, asking about the rest at a terminal."""
    lines = {row.name.casefold(): row.line for row in rows}
    if unknown := [name for name in (*confirm, *skip) if name.casefold() not in lines]:
        raise LeitaiError("BAD_FLAGS", f"The roster has no row for {unknown[0]}. See --preview.")
    is_confirmed = {lines[name.casefold()]: name not in skip for name in (*confirm, *skip)}
    open_rows = [row for row in rows if row.concern and row.line not in is_confirmed]
    for row in (each for each in rows if each.concern):
        say(f"Line {row.line}, {row.name}: {row.concern}")
        if row.line not in is_confirmed and sys.stdin.isatty():
            is_confirmed[row.line] = typer.confirm(f"Import {plain(row.name)}?", err=True)
    if open_rows and not sys.stdin.isatty():
        raise LeitaiError(
            "ROSTER_UNCONFIRMED",
            f"Nothing was imported: {counted(len(open_rows), 'row')} above would touch a person "
            "or a team that exists. For each, give --confirm NAME or --skip NAME.",
        )
    return {
        "confirm": ",".join(str(line) for line, yes in is_confirmed.items() if yes),
        "skip": ",".join(str(line) for line, yes in is_confirmed.items() if not yes),
    }


def _report_preview(planned: "ImportRosterResponse", as_json: bool) -> None:
    if as_json:
        report_json(message_json(planned))
        return
    rows = [
        (it.line, it.name, it.full_name, it.team, it.concern or ("new" if it.created else "exists"))
        for it in planned.rows
    ]
    report_table(["line", "name", "full name", "team", "remarks"], rows)


def _report_import(rows: Sequence["RosterRow"], out: Path, as_json: bool) -> None:
    created, links = sum(row.created for row in rows), sum(bool(row.code) for row in rows)
    document = {"rows": len(rows), "created": created, "links": links, "file": str(out)}
    made = f"Made {counted(created, 'account')}, and wrote {counted(links, 'link')} to {out}."
    report_either(as_json, document, made)
    if others := [row.name for row in rows if not row.code]:
        say(f"These had an account already, and get no link: {', '.join(others)}.")
    if any(row.unclaimed and not row.code for row in rows):
        say("For one who has no password yet, --confirm NAME makes a new link.")
    if links:
        say("Each link works once, for whoever has it. Send it only to its owner.")
