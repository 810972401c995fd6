"""`leitai admin`: the organiser's commands, with a module for each group."""

import typer

from leitai_cli.site.admin import account, board, entry, game, queue, season, site, storage_commands

app = typer.Typer(help="Run a ladder, as one of its admins.", no_args_is_help=True)
app.add_typer(site.app, name="site")
app.add_typer(game.app, name="game")
app.add_typer(season.app, name="season")
app.add_typer(board.app, name="board")
app.add_typer(entry.app, name="entry")
app.add_typer(account.app, name="account")
app.add_typer(queue.app, name="queue")
app.command()(storage_commands.backup)
app.command()(storage_commands.restore)
app.command()(storage_commands.migrate)
