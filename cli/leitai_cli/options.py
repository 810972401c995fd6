"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

REGISTRY_PORT = 7410
HOST_PORT = 7420
REFEREE_PORT = 7430
REGISTRY_ADDRESS = f"127.0.0.1:{REGISTRY_PORT}"
HOST_ADDRESS = f"127.0.0.1:{HOST_PORT}"

GameName = Annotated[str, typer.Argument(metavar="GAME", help="One of `leitai games`.")]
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
