"""`leitai new`."""

import enum
import shlex
from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import GameName
from leitai_cli.output import report

app = typer.Typer(help="Start a project that works as it is.", no_args_is_help=True)


class BotLanguage(enum.StrEnum):
    PYTHON = "python"
    NODE = "node"
    GO = "go"
    CPP = "cpp"


@app.command()
def bot(
    game: GameName,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: Annotated[BotLanguage, typer.Option(case_sensitive=False)] = BotLanguage.PYTHON,
) -> None:
    """Write a first bot, with its SDK and its bot.toml."""
    from leitai_cli.catalogue import find_game
    from leitai_cli.new_bot import write_bot

    chosen = find_game(game)
    source = write_bot(chosen, language, folder)
    # With no slash, a folder named as a built-in bot is would be taken for that bot.
    play = shlex.join(["leitai", "play", chosen.name, f"{folder}/", "idle"])
    report(f"Your bot is {source}. Play it with:", f"  {play}")
