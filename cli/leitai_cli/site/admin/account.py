"""`leitai admin account`: lists and changes accounts, and makes invitation and reset links."""

from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import argument, number
from leitai_cli.output import JsonFlag, report_either, report_json, report_table
from leitai_cli.site.admin.roster import import_roster
from leitai_cli.site.common import Settings, Site, connect_as_admin, message_json, report_many

if TYPE_CHECKING:
    from leitai.v1.accounts_pb2 import Account

app = typer.Typer(help="Entrants, their teams, and how they get in.", no_args_is_help=True)

_HEADINGS = ["name", "full name", "team", "remarks"]
_Name = Annotated[str, argument("NAME", "The account's name.")]


@app.command("list")
def list_accounts(
    search: Annotated[str, argument("TEXT", "Part of a name or of a team's name.")] = "",
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """List the accounts."""
    with connect_as_admin(site) as ladder:
        accounts = list(ladder.list_accounts(search))
    report_many(accounts, as_json, _HEADINGS, map(_cells, accounts))


@app.command("set")
def change(name: _Name, settings: Settings, site: Site = None, as_json: JsonFlag = False) -> None:
    """Change admin, disabled or team. The first two are true or false; a team may be new."""
    with connect_as_admin(site) as ladder:
        account = ladder.update_account(name, settings)
    if as_json:
        report_json(message_json(account))
    else:
        report_table(_HEADINGS, [_cells(account)])


@app.command()
def reset(name: _Name, site: Site = None, as_json: JsonFlag = False) -> None:
    """Print a link that sets a new password. The old one ends, with its sessions and tokens."""
    with connect_as_admin(site) as ladder:
        link = ladder.reset_password(name)
    report_either(as_json, {"link": link}, link)


@app.command()
def invite(
    uses: Annotated[int, number("How many may sign up with it; 1.", 1)] = 1,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a link at which to sign up."""
    with connect_as_admin(site) as ladder:
        link = ladder.invite(uses)
    report_either(as_json, {"link": link}, link)


app.command("import")(import_roster)


def _cells(account: "Account") -> list[str]:
    facts = {
        "admin": account.admin,
        "disabled": account.disabled,
        "no password": not (account.has_password or account.has_identity),
    }
    remarks = ", ".join(fact for fact, holds in facts.items() if holds)
    return [account.name, account.full_name, account.team.name, remarks]
