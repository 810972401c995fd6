"""`leitai admin account`: lists and changes accounts, and makes invitation and reset links."""

from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import number
from leitai_cli.output import JsonFlag, report, report_json, report_table
from leitai_cli.site.admin.roster import import_roster
from leitai_cli.site.common import Settings, Site, connect_as_admin, message_json, report_many

if TYPE_CHECKING:
    from leitai.v1.accounts_pb2 import Account

app = typer.Typer(help="Entrants, their teams, and how they get in.", no_args_is_help=True)

_Name = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]


@app.command("list")
def list_accounts(
    search: Annotated[
        str, typer.Argument(metavar="TEXT", help="Part of a name or of a team's name.")
    ] = "",
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """List the accounts."""
    with connect_as_admin(site) as ladder:
        accounts = list(ladder.list_accounts(search))
    if as_json:
        report_many(accounts)
    else:
        _report_table(accounts)


@app.command("set")
def change(name: _Name, settings: Settings, site: Site = None, as_json: JsonFlag = False) -> None:
    """Change admin, disabled or team. The first two are true or false; a team may be new."""
    with connect_as_admin(site) as ladder:
        account = ladder.update_account(name, settings)
    if as_json:
        report_json(message_json(account))
    else:
        _report_table([account])


@app.command()
def reset(name: _Name, site: Site = None, as_json: JsonFlag = False) -> None:
    """Print a link that sets a new password. The old one ends, with its sessions and tokens."""
    with connect_as_admin(site) as ladder:
        _report_link(ladder.reset_password(name), as_json)


@app.command()
def invite(
    uses: Annotated[int, number("How many may sign up with it; 1.", 1)] = 1,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a link at which to sign up."""
    with connect_as_admin(site) as ladder:
        _report_link(ladder.invite(uses), as_json)


app.command("import")(import_roster)


def _report_table(accounts: list["Account"]) -> None:
    rows = [(each.name, each.full_name, each.team.name, _remarks(each)) for each in accounts]
    report_table(["name", "full name", "team", "remarks"], rows)


def _remarks(account: "Account") -> str:
    facts = {
        "admin": account.admin,
        "disabled": account.disabled,
        "no password": not (account.has_password or account.has_identity),
    }
    return ", ".join(fact for fact, holds in facts.items() if holds)


def _report_link(link: str, as_json: bool) -> None:
    if as_json:
        report_json({"link": link})
    else:
        report(link)
