"""`leitai admin account`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import number
from leitai_cli.output import JsonFlag, counted, report, report_json, report_table, say
from leitai_cli.site.access import Settings, Site, as_admin, report_many, spelled

if TYPE_CHECKING:
    from leitai.v1.accounts_pb2 import Account

app = typer.Typer(help="Entrants, their teams, and how they get in.", no_args_is_help=True)

_Name = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]
_MAX_ROSTER_MIB = 1


@app.command("list")
def list_accounts(
    search: Annotated[
        str, typer.Argument(metavar="TEXT", help="Part of a name or of a team's name.")
    ] = "",
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """List the accounts."""
    with as_admin(site) as ladder:
        accounts = list(ladder.list_accounts(search))
    if as_json:
        report_many(accounts)
    else:
        _report_table(accounts)


@app.command("set")
def change(name: _Name, settings: Settings, site: Site = None, as_json: JsonFlag = False) -> None:
    """Change admin, disabled or team. The first two are true or false; a team may be new."""
    with as_admin(site) as ladder:
        account = ladder.update_account(name, settings)
    if as_json:
        report_json(spelled(account))
    else:
        _report_table([account])


@app.command()
def reset(name: _Name, site: Site = None, as_json: JsonFlag = False) -> None:
    """Print a link that sets a new password. The old one ends, with its sessions and tokens."""
    with as_admin(site) as ladder:
        _report_link(ladder.reset_password(name), as_json)


@app.command()
def invite(
    uses: Annotated[int, number("How many may sign up with it; 1.", 1)] = 1,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a link at which to sign up."""
    with as_admin(site) as ladder:
        _report_link(ladder.invite(uses), as_json)


@app.command("import")
def import_roster(
    roster: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="CSV with the column name; at will, team and full name."
        ),
    ],
    out: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="The CSV of links to write.")
    ],
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Make accounts from a roster. It writes the link at which each sets a password."""
    from leitai_cli.site.files import new_file, read_upload
    from leitai_web.spreadsheets import spreadsheet

    with as_admin(site) as ladder, new_file(out) as file:
        rows = ladder.import_roster(read_upload(roster, _MAX_ROSTER_MIB))
        cells = [(it.name, it.full_name, it.team, ladder.welcome_link(it.code)) for it in rows]
        file.write(spreadsheet(["name", "full name", "team", "link"], cells))
    created, links = sum(row.created for row in rows), sum(bool(row.code) for row in rows)
    if as_json:
        report_json({"rows": len(rows), "created": created, "links": links, "file": str(out)})
    else:
        report(f"Made {counted(created, 'account')}, and wrote {counted(links, 'link')} to {out}.")
    if links:
        say("Each link works once, for whoever has it. Send it only to its owner.")


def _report_table(accounts: list["Account"]) -> None:
    rows = [(each.name, each.full_name, each.team.name, _remarks(each)) for each in accounts]
    report_table(["name", "full name", "team", "remarks"], rows)


def _remarks(account: "Account") -> str:
    facts = {
        "admin": account.admin,
        "disabled": account.disabled,
        "no password": not account.has_password,
    }
    return ", ".join(fact for fact, holds in facts.items() if holds)


def _report_link(link: str, as_json: bool) -> None:
    if as_json:
        report_json({"link": link})
    else:
        report(link)
