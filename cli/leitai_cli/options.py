"""Arguments and options that several commands share, and short ways to declare others."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leitai_core.errors import LeitaiError
from leitai_core.system import check_can_sandbox

if TYPE_CHECKING:
    from leitai_cli.play.bots import BotBuilder
    from leitai_common.rpc.server import Tls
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


def argument(metavar: str, text: str, **details: Any) -> Any:
    return typer.Argument(metavar=metavar, help=text, **details)


def option(metavar: str, text: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **details)


def switch(name: str, text: str, **details: Any) -> Any:
    """Declare a flag that takes no value, and has no --no- form."""
    return typer.Option(name, help=text, **details)


def existing_file(text: str, **details: Any) -> Any:
    return option("FILE", text, exists=True, dir_okay=False, **details)


def number(text: str, least: int = 0, most: int = 2**32 - 1) -> Any:
    return option("N", text, min=least, max=most, show_default=False)


GameName = Annotated[str, argument("GAME", "One of `leitai games`.")]
BotName = Annotated[
    str,
    argument(
        "BOT",
        "A built-in bot, a .py or .wasm file, a folder with a bot.toml or a model, "
        "a .zip or .tar.gz, stdio:COMMAND or grpc:COMMAND. "
        'A Python bot may have parameters: "my_bot.py depth=3".',
    ),
]
ReplayName = Annotated[str, argument("REPLAY", "A replay's file, or GAME:NAME for a tutorial.")]
Logs = Annotated[Path | None, option("DIR", "Keep what each bot prints, in this folder.")]
Token = Annotated[
    str | None,
    typer.Option(
        envvar="LEITAI_TOKEN", help="The control token. By default, the one in LEITAI_HOME."
    ),
]
RegistryAddress = Annotated[
    str, option("ADDRESS", "The registry's HOST:PORT.", envvar="LEITAI_REGISTRY")
]
KeyFile = Annotated[
    Path | None, option("FILE", "A private key. By default, your own publisher key.")
]
MaxTurns = Annotated[int | None, number("Stop a match after this many ticks.")]
TurnMs = Annotated[int | None, number("The time for each turn.")]
TimeBankMs = Annotated[int | None, number("Extra time for each seat's slow turns.")]
TimeControl = Annotated[
    str | None,
    option("TIME+INC", "Seconds for the match, plus seconds for each turn, as in 10+0.1."),
]
StartupMs = Annotated[int | None, number("The time for a bot to get ready.")]
Strikes = Annotated[int | None, number("Missed turns that forfeit; 0 for no limit.")]
Jobs = Annotated[int | None, number("Games at once. By default, one a core.", 1, 1024)]
SeriesLogs = Annotated[
    Path | None, option("DIR", "Keep what the bots print, in a folder here for each game.")
]
PairBoards = Annotated[
    list[str] | None,
    option("NAME|FILE", "Repeat it for more. By default, each pair has a start of its own."),
]
BotOptions = Annotated[
    list[str] | None,
    option(
        "N:KEY=VALUE",
        "One of the game's seat options, for the Nth bot named, from 0, in whichever seat.",
    ),
]
RunFolder = Annotated[
    Path | None, option("DIR", "Keep it here, or go on with the one that is here.")
]
SandboxFlag = Annotated[bool, switch("--sandbox", "Build and run the bots as a ladder would.")]
MeteredFlag = Annotated[
    bool, switch("--metered", "Time bots by their instructions, the same on any machine.")
]
MemoryMib = Annotated[
    int | None,
    number("With --sandbox or --metered, each bot's memory. By default, 1,024.", 1, 1 << 20),
]
Runtimes = Annotated[
    Path | None,
    option(
        "DIR",
        "Holds a folder for each further runtime that sandboxes have.",
        envvar="LEITAI_RUNTIMES",
        exists=True,
        file_okay=False,
    ),
]


def limits_from_flags(*values: int | None, time_control: str | None) -> dict[str, int]:
    """Name the values of the limit flags as MatchSpec does, dropping those not given."""
    from leitai_core.game import time_control as clock

    names = "max_turns", "turn_ms", "time_bank_ms", "startup_ms", "strikes"
    limits = {name: value for name, value in zip(names, values, strict=True) if value is not None}
    if time_control is None:
        return limits
    if clashes := [name for name in ("turn_ms", "time_bank_ms") if name in limits]:
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in clashes)
        message = f"--time-control sets all of a seat's time. Leave out either it or {flags}."
        raise LeitaiError("BAD_FLAGS", message)
    return limits | clock.TimeControl.parse(time_control).limits()


def builder_from_flags(
    game: "Game", sandbox: bool, runtimes: Path | None, memory_mib: int | None, metered: bool
) -> "BotBuilder":
    from leitai_cli.play.bots import BotBuilder

    if metered:
        from leitai_cli.metering import MeteredBuilder

        return MeteredBuilder(game, memory_mib, sandbox=sandbox)
    if sandbox:
        check_can_sandbox()
        from leitai_cli.sandboxing import LocalSandbox

        return LocalSandbox(game, runtimes, memory_mib)
    if memory_mib:
        raise LeitaiError(
            "NEEDS_SANDBOX", "Only a sandbox limits memory. Add --sandbox or --metered."
        )
    return BotBuilder(game)


def tls_from_flags(certificate: Path | None, key: Path | None) -> "Tls | None":
    from leitai_common.rpc.server import Tls

    if bool(certificate) != bool(key):
        raise LeitaiError("BAD_CERTIFICATE", "TLS needs both --tls-cert and --tls-key.")
    return Tls(certificate, key) if certificate and key else None
