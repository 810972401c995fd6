"""`leitai admin site`."""

import typer

from leitai_cli.output import JsonFlag
from leitai_cli.site.access import Settings, Site, as_admin, report_one, setting_lines

app = typer.Typer(help="What holds for all seasons.", no_args_is_help=True)


@app.command()
def show(site: Site = None, as_json: JsonFlag = False) -> None:
    """Show the site's settings."""
    with as_admin(site) as ladder:
        settings = ladder.about().site
    report_one(settings, as_json, *setting_lines(settings))


@app.command("set")
def change(settings: Settings, site: Site = None, as_json: JsonFlag = False) -> None:
    """Change title, about, sign_up or team_size. sign_up is open, invitation or closed."""
    with as_admin(site) as ladder:
        changed = ladder.update_site(settings)
    report_one(changed, as_json, *setting_lines(changed))
