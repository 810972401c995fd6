"""The flags of the commands that can run bots in sandboxes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import number
from leitai_core.errors import LeitaiError

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing
    from leitai_core.local.catalogue import Game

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


def boxing_for(
    game: "Game", sandbox: bool, runtimes: Path | None, memory_mib: int | None
) -> "Boxing | None":
    if sandbox:
        from leitai_cli.sandboxing import Boxing

        return Boxing(game, runtimes, memory_mib)
    if memory_mib:
        raise LeitaiError("NEEDS_SANDBOX", "Only a sandbox limits memory. Add --sandbox.")
    return None
