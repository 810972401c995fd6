"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

REGISTRY_PORT = 7410
HOST_PORT = 7420
REFEREE_PORT = 7430
REMOTE_PORT = 7440
LADDER_PORT = 7450
RUNNER_PORT = 7460
REGISTRY_ADDRESS = f"127.0.0.1:{REGISTRY_PORT}"
HOST_ADDRESS = f"127.0.0.1:{HOST_PORT}"
LADDER_ADDRESS = f"127.0.0.1:{LADDER_PORT}"

GameName = Annotated[str, typer.Argument(metavar="GAME", help="One of `leitai games`.")]
BotName = Annotated[
    str,
    typer.Argument(
        metavar="BOT",
        help="A built-in bot, a .py file, a folder with a bot.toml or a model, "
        "a .zip or .tar.gz, stdio:COMMAND or grpc:COMMAND.",
    ),
]
ReplayName = Annotated[
    str, typer.Argument(metavar="REPLAY", help="A replay's file, or GAME:NAME for a tutorial.")
]
Logs = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep what each bot prints, in this folder.")
]
Token = Annotated[
    str | None,
    typer.Option(
        envvar="LEITAI_TOKEN", help="The control token. By default, the one in LEITAI_HOME."
    ),
]
RegistryAddress = Annotated[
    str,
    typer.Option(envvar="LEITAI_REGISTRY", metavar="ADDRESS", help="The registry's HOST:PORT."),
]
KeyFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A private key. By default, your own publisher key."),
]


def number(text: str, least: int = 0, most: int = 2**32 - 1) -> Any:
    return typer.Option(min=least, max=most, metavar="N", help=text, show_default=False)


MaxTurns = Annotated[int | None, number("Stop a match after this many ticks.")]
TurnMs = Annotated[int | None, number("The time for each turn.")]
TimeBankMs = Annotated[int | None, number("Extra time for each seat's slow turns.")]
StartupMs = Annotated[int | None, number("The time for a bot to get ready.")]
Strikes = Annotated[int | None, number("Missed turns that forfeit; 0 for no limit.")]
Jobs = Annotated[int | None, number("Games at once. By default, one a core.", 1, 1024)]
SeriesLogs = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep what the bots print, in a folder here for each game."),
]
BotOptions = Annotated[
    list[str] | None,
    typer.Option(
        metavar="N:KEY=VALUE",
        help="One of the game's seat options, for the Nth bot named, from 0, in whichever seat.",
    ),
]
RunFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep it here, or go on with the one that is here."),
]


def given_limits(*values: int | None) -> dict[str, int]:
    """From the five flags above, in their order, by the names that a match's spec has for them."""
    names = "max_turns", "turn_ms", "time_bank_ms", "startup_ms", "strikes"
    return {name: value for name, value in zip(names, values, strict=True) if value is not None}
