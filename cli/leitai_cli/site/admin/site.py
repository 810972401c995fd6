"""`leitai admin site`: the site's settings, announcements and admin log."""

from typing import Annotated

import typer

from leitai_cli.options import number
from leitai_cli.output import JsonFlag
from leitai_cli.site import common
from leitai_cli.site.common import Settings, Site, connect_as_admin, report_many, report_one

app = typer.Typer(help="What holds for all seasons.", no_args_is_help=True)


@app.command()
def show(site: Site = None, as_json: JsonFlag = False) -> None:
    """Show the site's settings."""
    with connect_as_admin(site) as ladder:
        settings = ladder.about().site
    report_one(settings, as_json, *common.setting_lines(settings))


@app.command("set")
def change(settings: Settings, site: Site = None, as_json: JsonFlag = False) -> None:
    """Change the site's settings.

    They are title, about, rules, team_size and sign_up, which is open, invitation or closed.
    Games that people play by hand have human_games_per_day (0 turns them off),
    human_games_at_once, human_wait_minutes and human_game_minutes.
    """
    with connect_as_admin(site) as ladder:
        changed = ladder.update_site(settings)
    report_one(changed, as_json, *common.setting_lines(changed))


@app.command()
def announce(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Tell everyone something, on the site."""
    with connect_as_admin(site) as ladder:
        report_one(ladder.announce(text), as_json, f"Announced at {ladder.site}/announcements.")


@app.command()
def log(
    limit: Annotated[int, number("How many lines, of at most 1,000; 100.", 1)] = 100,
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what admins did, newest first."""
    with connect_as_admin(site) as ladder:
        actions = ladder.admin_log(limit)
    rows = [(it.created_at.ToJsonString(), it.admin, it.account, it.what) for it in actions]
    report_many(actions, as_json, ["when", "admin", "account", "what"], rows)
