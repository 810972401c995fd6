"""`leitai admin season`: creates seasons, changes their state, and exports their results."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import number, option, switch
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, counted, say
from leitai_cli.site import common
from leitai_cli.site.common import Season, Settings, Site, connect_as_admin, report_many, report_one
from leitai_core.errors import LeitaiError
from leitai_core.text import plain

if TYPE_CHECKING:
    from leitai.v1 import seasons_pb2 as pb

app = typer.Typer(help="Seasons, from opening to the results.", no_args_is_help=True)

_Yes = Annotated[bool, switch("--yes", "Do not ask first.")]


@app.command("list")
def list_seasons(site: Site = None, as_json: JsonFlag = False) -> None:
    """List the seasons, newest first."""
    with connect_as_admin(site) as ladder:
        seasons = ladder.list_seasons()
    rows = [
        (it.id, it.game, it.settings.name, _clock(it), it.state, it.entries, it.matches)
        for it in seasons
    ]
    headings = ["id", "game", "name", "clock", "state", "entries", "matches"]
    report_many(seasons, as_json, headings, rows)
    _warn(*seasons)


@app.command()
def show(season: Season, site: Site = None, as_json: JsonFlag = False) -> None:
    """Show a season's state and settings."""
    with connect_as_admin(site) as ladder:
        found = ladder.season(season).season
    _report(found, as_json, *common.setting_lines(found.settings))


@app.command()
def create(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    settings: Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE")] = None,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a season. It has the game's basic boards, and its built-in bots as anchors."""
    with connect_as_admin(site) as ladder:
        _report(ladder.create_season(game, settings or []), as_json)


@app.command("set")
def change(
    season: Season, settings: Settings, site: Site = None, as_json: JsonFlag = False
) -> None:
    """Change settings, such as name, locks_at, turn_ms or metered."""
    with connect_as_admin(site) as ladder:
        changed = ladder.update_season(season, settings)
    _report(changed, as_json, *common.setting_lines(changed.settings))


@app.command("open")
def open_season(season: Season, site: Site = None, as_json: JsonFlag = False) -> None:
    """Take uploads, for the first time or again."""
    with connect_as_admin(site) as ladder:
        _report(ladder.move_season(season, "open"), as_json)


@app.command()
def lock(season: Season, site: Site = None, as_json: JsonFlag = False) -> None:
    """Take no more uploads. Teams may still pick their version for the final."""
    with connect_as_admin(site) as ladder:
        _report(ladder.move_season(season, "locked"), as_json)


@app.command()
def final(
    season: Season,
    games: Annotated[int | None, number("The least that each finalist plays; 40.", 1)] = None,
    anchors: Annotated[bool, switch("--anchors", "The built-in bots take part too.")] = False,
    preview: Annotated[
        bool, switch("--preview", "Only show its finalists, boards and matches.")
    ] = False,
    yes: _Yes = False,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Start a locked season's final. The season closes when it is over."""
    with connect_as_admin(site) as ladder:
        found, asked = ladder.season(season).season, {"games": games, "with_anchors": anchors}
        plan = ladder.preview_final(str(found.id), **asked)
        if preview:
            return report_one(plan, as_json, *_plan_lines(plan))
        for line in _plan_lines(plan):
            say(line)
        if found.final_matches:
            say("warning: this erases the table of the season's earlier final.")
        _confirm(f"Starting the final of {_title(found)}, cannot be undone.", yes)
        return _report(ladder.move_season(str(found.id), "final", plan=plan.plan, **asked), as_json)


@app.command()
def close(season: Season, yes: _Yes = False, site: Site = None, as_json: JsonFlag = False) -> None:
    """Freeze a season's table for good."""
    with connect_as_admin(site) as ladder:
        found = ladder.season(season).season
        if found.state != "closed":
            final = "The final is cut short" if found.state == "final" else "No final was played"
            say(f"warning: {final}. To play one later, lock the season again.")
        _confirm(f"Closing {_title(found)}, cannot be undone.", yes)
        _report(ladder.move_season(str(found.id), "closed"), as_json)


@app.command()
def delete(season: Season, yes: _Yes = False, site: Site = None) -> None:
    """Delete a season to which no team has uploaded."""
    with connect_as_admin(site) as ladder:
        found = ladder.season(season).season
        _confirm(f"Deleting {_title(found)}, cannot be undone.", yes)
        ladder.delete_season(str(found.id))
    say(f"Deleted {_title(found)}.")


@app.command()
def rebuild(
    season: Season,
    store: Annotated[bool, switch("--store", "Keep the rebuilt ratings.")] = False,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Work out the ratings again from the results. They are compared with the stored ones."""
    with connect_as_admin(site) as ladder:
        found = ladder.rebuild(season, store)
    verdict = "all are as stored"
    if differing := ", ".join(map(str, found.differing_entry_ids)):
        remedy = "They are mended" if store else "Mend them with --store"
        verdict = f"those of the entries {differing} differed. {remedy}"
    rebuilt = f"Rebuilt {counted(found.entries, 'rating')} from {counted(found.matches, 'result')}"
    report_one(found, as_json, f"{rebuilt}: {verdict}.")
    if differing and not store:
        raise typer.Exit(EXIT_FAULT_FOUND)


@app.command()
def standings(
    season: Season,
    table: Annotated[
        str | None,
        option(
            "TABLE",
            "ladder, final or a weight class, as in 16KiB. By default, a finished final.",
        ),
    ] = None,
    out: Annotated[Path | None, option("FILE", "Also write it as CSV.", "-o", "--output")] = None,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a season's table, or export it."""
    with connect_as_admin(site) as ladder:
        if not table and ladder.season(season).season.state == "final":
            say("The final is not over, so this is the ladder's table. See `--table final`.")
        if out:
            with common.new_file(out) as file:
                file.writelines(ladder.standings_csv(season, table))
            say(f"Wrote {out}.")
        rows = list(ladder.standings(season, table))
    record = "games", "distinct", "wins", "draws", "losses"
    headings = ["rank", "entry", "team", "rating", "mu", *record]
    cells = [_cells(row) for row in rows]
    if any(row.weight_class for row in rows):
        headings.append("class")
        cells = [(*_cells(row), row.weight_class) for row in rows]
    report_many(rows, as_json, headings, cells)


@app.command()
def sources(
    season: Season,
    out: Annotated[Path, option("FILE", "The .zip to write.", "-o", "--output")],
    site: Site = None,
) -> None:
    """Export the source of each team's finalist or pick."""
    with connect_as_admin(site) as ladder, common.new_file(out) as file:
        file.writelines(ladder.sources(season))
    say(f"Wrote {out}.")


@app.command("anchors")
def anchor_scores(
    season: Season,
    out: Annotated[Path, option("FILE", "The CSV to write.", "-o", "--output")],
    site: Site = None,
) -> None:
    """Export each entry's score against each of the built-in bots."""
    with connect_as_admin(site) as ladder, common.new_file(out) as file:
        file.writelines(ladder.anchors_csv(season))
    say(f"Wrote {out}.")


def _plan_lines(plan: "pb.PreviewFinalResponse") -> list[str]:
    return [
        f"{counted(len(plan.finalists), 'finalist')}:",
        *(
            f"  {it.entry} v{it.version}, {it.team or 'built in'}{' (picked)' * it.picked}"
            for it in plan.finalists
        ),
        f"{counted(len(plan.boards), 'board')}: {', '.join(it.name for it in plan.boards)}",
        f"Matches: {plan.matches:,}",
        *(f"warning: the team {name} has no bot that can play." for name in plan.teams_left_out),
        *(
            f"warning: the held board {it.name} is left out: it has {it.players} seats."
            for it in plan.boards_left_out
        ),
    ]


def _title(season: "pb.Season") -> str:
    return f"season {season.id}, {season.settings.name}"


def _confirm(warning: str, yes: bool) -> None:
    if not (yes or (sys.stdin.isatty() and typer.confirm(f"{plain(warning)} Go on?", err=True))):
        raise LeitaiError("NOT_CONFIRMED", f"{warning} To go on, give --yes.")


def _report(season: "pb.Season", as_json: bool, *details: str) -> None:
    report_one(season, as_json, _summary(season), *details)
    _warn(season)


def _warn(*seasons: "pb.Season") -> None:
    say(*(f"warning: {each.runner_warning}" for each in seasons if each.runner_warning))


def _clock(season: "pb.Season") -> str:
    return "metered" if season.settings.metered else "wall"


def _summary(season: "pb.Season") -> str:
    state = season.state
    if state == "final":
        state = f"in its final, at {season.final_played:,} of {season.final_matches:,} matches"
    clock = " It is on the metered clock." if season.settings.metered else ""
    return f"Season {season.id} of {season.game}, {season.settings.name}, is {state}.{clock}"


def _cells(row: "pb.Standing") -> tuple[object, ...]:
    team = "(built in)" if row.anchor else row.team
    record = (row.games, row.distinct_games, row.wins, row.draws, row.losses)
    return (row.rank, row.entry, team, f"{row.rating:6.2f}", f"{row.mu:6.2f}", *record)
