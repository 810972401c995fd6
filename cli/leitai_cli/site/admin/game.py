"""`leitai admin game`: lists and uploads a ladder's games."""

from typing import Annotated

import typer

from leitai_cli.options import argument
from leitai_cli.output import JsonFlag, report_either, report_json, report_table
from leitai_cli.site.common import Site, connect_as_admin

app = typer.Typer(help="The games that seasons can be of.", no_args_is_help=True)


@app.command("list")
def list_games(site: Site = None, as_json: JsonFlag = False) -> None:
    """List each game's active release."""
    with connect_as_admin(site) as ladder:
        games = ladder.games()
    if as_json:
        report_json(games)
    else:
        rows = [(each.game, each.version, each.release_digest) for each in games]
        report_table(["game", "version", "release"], rows)


@app.command()
def add(
    source: Annotated[str, argument("DIR", "A signed release's folder or archive.")],
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Upload a signed game, or a new release of one. Seasons that exist keep their own."""
    from google.protobuf.json_format import MessageToJson

    from leitai_authoring.game.publish import signed_release
    from leitai_core.archives import write_archive
    from leitai_core.game.release import SIGNATURES

    release, signatures = signed_release(source, None)
    archive = write_archive({**release.files, SIGNATURES: MessageToJson(signatures).encode()})
    with connect_as_admin(site) as ladder:
        game = ladder.publish(archive)
    line = f"New seasons of {game.game} are on {game.version}, {game.release_digest}."
    report_either(as_json, game, line)
