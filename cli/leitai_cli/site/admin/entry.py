"""`leitai admin entry`: lists, disqualifies, reinstates and moves entries."""

from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import argument
from leitai_cli.output import JsonFlag
from leitai_cli.site.common import Season, Site, connect_as_admin, report_many, report_one

if TYPE_CHECKING:
    from leitai.v1.entries_pb2 import Entry

app = typer.Typer(help="Teams' entries.", no_args_is_help=True)

_Id = Annotated[int, argument("ENTRY", "Its id, from `list`.", min=1)]


@app.command("list")
def list_entries(season: Season, site: Site = None, as_json: JsonFlag = False) -> None:
    """List a season's entries. The retired and the disqualified are among them."""
    with connect_as_admin(site) as ladder:
        entries = list(ladder.every_entry(season))
    rows = [
        (it.id, it.name, it.team, ", ".join(each.name for each in it.members), _state(it))
        for it in entries
    ]
    report_many(entries, as_json, ["id", "entry", "team", "accounts", "state"], rows)


@app.command()
def disqualify(
    entry: _Id,
    reason: Annotated[str, argument("REASON", "Everyone can read it.")],
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Take an entry out of the tables and exports."""
    with connect_as_admin(site) as ladder:
        _report(ladder.moderate(entry, "disqualify", reason=reason), as_json)


@app.command()
def reinstate(entry: _Id, site: Site = None, as_json: JsonFlag = False) -> None:
    """Undo a disqualification."""
    with connect_as_admin(site) as ladder:
        _report(ladder.moderate(entry, "reinstate"), as_json)


@app.command()
def move(
    entry: _Id,
    team: Annotated[str, typer.Argument(metavar="TEAM")],
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Give one entry, with its sources, to another team."""
    with connect_as_admin(site) as ladder:
        _report(ladder.moderate(entry, "move", team=team), as_json)


def _report(entry: "Entry", as_json: bool) -> None:
    report_one(entry, as_json, f"{entry.name}, of {entry.team or 'no team'}, is {_state(entry)}.")


def _state(entry: "Entry") -> str:
    if entry.disqualified or entry.retired:
        return "disqualified" if entry.disqualified else "retired"
    return "ranked" if entry.HasField("standing") else "not ranked"
