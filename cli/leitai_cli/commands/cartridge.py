"""`leitai cartridge sign` and `leitai cartridge publish`."""

from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import REGISTRY_ADDRESS, KeyFile, RegistryAddress, Token
from leitai_cli.output import JsonFlag, report, report_json

app = typer.Typer(help="Sign games, and publish them to a registry.", no_args_is_help=True)


@app.command()
def sign(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A release folder.")],
    key: KeyFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Sign a release, offline, into DIR/signatures.json."""
    from leitai_cli.publishing import sign_folder, summary

    release, signatures = sign_folder(folder, key)
    if as_json:
        report_json(summary(release, signatures))
    else:
        report(f"Signed {release.cartridge.game} ({release.digest}) with {signatures.key}.")


@app.command()
def publish(
    source: Annotated[
        str,
        typer.Argument(
            metavar="DIR",
            help="A signed release folder; or the name of a game, which is signed on the way.",
        ),
    ],
    key: KeyFile = None,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Store a release in a registry, as its game's active one."""
    from leitai_cli.publishing import publish_release, signed_release, summary
    from leitai_cli.running import run

    release, signatures = signed_release(source, key)
    run(publish_release(release, signatures, registry, token))
    if as_json:
        report_json(summary(release, signatures))
    else:
        cartridge = release.cartridge
        report(f"Published {cartridge.game} {cartridge.version} ({release.digest}) to {registry}.")
