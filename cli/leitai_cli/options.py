"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leitai_core.errors import LeitaiError

if TYPE_CHECKING:
    from leitai_cli.sandboxing import LocalSandbox
    from leitai_core.local.catalogue import Game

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
SandboxFlag = Annotated[
    bool, typer.Option("--sandbox", help="Build and run the bots as a ladder would.")
]
MemoryMib = Annotated[
    int | None, number("With --sandbox, each bot's memory. By default, 1,024.", 1, 1 << 20)
]
Runtimes = Annotated[
    Path | None,
    typer.Option(
        envvar="LEITAI_RUNTIMES",
        metavar="DIR",
        help="Holds a folder for each further runtime that sandboxes have.",
        exists=True,
        file_okay=False,
    ),
]


def limits_from_flags(*values: int | None) -> dict[str, int]:
    """Name the values of the five limit flags as MatchSpec does, dropping those not given."""
    names = "max_turns", "turn_ms", "time_bank_ms", "startup_ms", "strikes"
    return {name: value for name, value in zip(names, values, strict=True) if value is not None}


def sandbox_from_flags(
    game: "Game", sandbox: bool, runtimes: Path | None, memory_mib: int | None
) -> "LocalSandbox | None":
    if sandbox:
        from leitai_cli.sandboxing import LocalSandbox

        return LocalSandbox(game, runtimes, memory_mib)
    if memory_mib:
        raise LeitaiError("NEEDS_SANDBOX", "Only a sandbox limits memory. Add --sandbox.")
    return None
