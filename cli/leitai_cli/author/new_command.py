"""`leitai new`: writes a starter bot or a starter game."""

import enum
from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import GameName, argument, switch
from leitai_cli.output import report
from leitai_core.system import commands

app = typer.Typer(help="Start a project that works as it is.", no_args_is_help=True)


class BotLanguage(enum.StrEnum):
    PYTHON = "python"
    NODE = "node"
    GO = "go"
    CPP = "cpp"
    RUST = "rust"
    JAVA = "java"


class GameLanguage(enum.StrEnum):
    RUST = "rust"
    PYTHON = "python"


@app.command()
def game(
    folder: Annotated[Path, argument("NAME", "A new folder, named as the game.")],
    language: Annotated[GameLanguage, typer.Option(case_sensitive=False)] = GameLanguage.RUST,
) -> None:
    """Write a small game, with boards, bots, a viewer and tests."""
    from leitai_authoring.game.new import write_game

    name = write_game(folder, language)
    steps = (
        commands.join(["cd", str(folder)]),
        "leitai cartridge build",
        f"leitai play {name} --view",
    )
    report(f"The rules are in {folder / 'engine'}. To play:", *(f"  {step}" for step in steps))


@app.command()
def bot(
    game: GameName,
    folder: Annotated[Path, argument("DIR", "A new or empty folder.")],
    language: Annotated[BotLanguage, typer.Option(case_sensitive=False)] = BotLanguage.PYTHON,
    metered: Annotated[
        bool, switch("--metered", "For the metered clock, in any language but java.")
    ] = False,
) -> None:
    """Write a first bot, with its SDK and its bot.toml.

    In any other language, write a program that speaks JSON lines, and play it as stdio:COMMAND.
    """
    from leitai_authoring.bot.new import write_bot
    from leitai_core.local.catalogue import game_for_bots

    chosen = game_for_bots(game)
    source = write_bot(chosen, language, folder, metered=metered)
    clock = ["--metered"] if metered else []
    # With no slash, a folder named as a built-in bot is would be taken for that bot.
    cartridge = chosen.release.cartridge
    # Where a missing move loses, a match against `idle` ends before it shows anything.
    rival = cartridge.extras.default_bot if cartridge.illegal_move_loses else "idle"
    play = commands.join(["leitai", "play", chosen.name, f"{folder}/", rival, *clock])
    report(f"Your bot is {source}. Play it with:", f"  {play}")
