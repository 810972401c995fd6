"""The `leitai cartridge` commands for a registry's operator, such as publish and activate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import REGISTRY_ADDRESS, KeyFile, RegistryAddress, Token, number
from leitai_cli.output import JsonFlag, report, report_json, report_table
from leitai_core.wasm.ceilings import MIB

if TYPE_CHECKING:
    from leitai.v1.registry_pb2 import Release
    from leitai_common.rpc.registry_client import RegistryClient

app = typer.Typer()

_Game = Annotated[str, typer.Argument(metavar="GAME", help="One of `leitai cartridge status`.")]
_Release = Annotated[
    str | None, typer.Argument(metavar="RELEASE", help="A version, or the start of a digest.")
]


@app.command()
def publish(
    source: Annotated[
        str,
        typer.Argument(
            metavar="DIR",
            help="A signed folder or archive; or the name of a game, which is signed on the way.",
        ),
    ] = ".",
    no_activate: Annotated[bool, typer.Option("--no-activate", help="Only store it.")] = False,
    bundled: Annotated[
        bool,
        typer.Option(
            "--bundled", help="Every game that is new to it. Only a game's first is activated."
        ),
    ] = False,
    key: KeyFile = None,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Store a release in a registry, and activate it."""
    from leitai_authoring.game.publish import signed_release
    from leitai_cli.serve.registry_admin import (
        publish_bundled_when_ready,
        release_json,
        with_registry,
    )

    if bundled:
        if source != "." or no_activate:
            raise typer.BadParameter("--bundled goes with neither a DIR nor --no-activate.")
        serving = with_registry(
            registry, token, lambda client: publish_bundled_when_ready(client, key)
        )
        if as_json:
            report_json([release_json(each) for each in serving])
        for each in [] if as_json else serving:
            _report(each, as_json=False)
        return
    release, signatures = signed_release(source, key)

    async def work(client: "RegistryClient") -> "Release":
        stored = await client.publish(release, signatures)
        return stored if no_activate else await client.activate(release.digest)

    _report(with_registry(registry, token, work), as_json)


@app.command()
def activate(
    game: _Game,
    release: _Release = None,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Have new matches use a stored release. By default, it is the last to be published."""
    from leitai_cli.serve.registry_admin import find_release, with_registry

    async def work(client: "RegistryClient") -> "Release":
        return await client.activate((await find_release(client, game, release)).release_digest)

    _report(with_registry(registry, token, work), as_json)


@app.command()
def rollback(
    game: _Game,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Undo a game's last activation."""
    from leitai_cli.serve.registry_admin import with_registry

    _report(with_registry(registry, token, lambda client: client.roll_back(game.lower())), as_json)


@app.command()
def quarantine(
    game: _Game,
    release: _Release = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Shown to who tries it.")] = "",
    lift: Annotated[bool, typer.Option("--lift", help="End the quarantine.")] = False,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Stop new matches on a release: by default, the active one."""
    from leitai.v1.registry_pb2 import GetReleaseRequest
    from leitai_cli.serve.registry_admin import find_release, with_registry

    if bool(reason.strip()) == lift:
        raise typer.BadParameter("Give either --reason or --lift.")

    async def work(client: "RegistryClient") -> "Release":
        active = GetReleaseRequest(game=game.lower())
        chosen = await (find_release(client, game, release) if release else client.release(active))
        return await client.quarantine(chosen.release_digest, reason.strip())

    _report(with_registry(registry, token, work), as_json)


@app.command()
def limit(
    game: _Game,
    memory_mib: Annotated[int | None, number("A call's memory.", 1, 4096)] = None,
    call_ms: Annotated[int | None, number("A call's time.", 1)] = None,
    request_bytes: Annotated[int | None, number("A call's input.", 1)] = None,
    response_bytes: Annotated[int | None, number("A call's output.", 1)] = None,
    calls_at_once: Annotated[int | None, number("For each function.", 1)] = None,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Set one game's ceilings, in place of any before. They can only lower a host's own."""
    from leitai.v1.registry_pb2 import Ceilings
    from leitai_cli.serve.registry_admin import with_registry

    ceilings = Ceilings(
        memory_bytes=(memory_mib or 0) * MIB,
        time_ms=call_ms or 0,
        request_bytes=request_bytes or 0,
        response_bytes=response_bytes or 0,
        calls_at_once=calls_at_once or 0,
    )
    _report(
        with_registry(registry, token, lambda it: it.set_ceilings(game.lower(), ceilings)), as_json
    )


@app.command()
def resign(
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The new key. By default, your own.")
    ] = None,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
) -> None:
    """Sign the stored releases with another key. Each must be signed by one that you trust."""
    from leitai_cli.serve.registry_admin import sign_again, with_registry
    from leitai_core.local import home

    new = home.key("publisher", key)
    signed, stored = with_registry(registry, token, lambda client: sign_again(client, new))
    report(f"Signed {signed} of {stored} releases with {new.public}.")


@app.command()
def status(
    game: Annotated[str, typer.Argument(metavar="GAME")] = "",
    cartridge_host: Annotated[
        str | None,
        typer.Option(envvar="LEITAI_CARTRIDGE_HOST", metavar="ADDRESS", help="Ask this host too."),
    ] = None,
    registry: RegistryAddress = REGISTRY_ADDRESS,
    token: Token = None,
    as_json: JsonFlag = False,
) -> None:
    """List a registry's releases. Every file and signature is checked first."""
    from leitai_cli.serve.registry_admin import (
        add_host_refusals,
        release_json,
        short_digest,
        with_registry,
    )

    async def work(client: "RegistryClient") -> list["Release"]:
        releases = await client.releases(game.lower())
        if cartridge_host:
            await add_host_refusals(releases, cartridge_host, token)
        return releases

    releases = with_registry(registry, token, work)
    if as_json:
        report_json([release_json(each) for each in releases])
    else:
        rows = [(each.game, each.version, short_digest(each), _state(each)) for each in releases]
        report_table(["game", "version", "release", "state"], rows)


def _report(release: "Release", as_json: bool) -> None:
    from leitai_cli.serve.registry_admin import release_json, short_digest

    if as_json:
        report_json(release_json(release))
    else:
        report(f"{release.game} {release.version} ({short_digest(release)}) is {_state(release)}")


def _state(release: "Release") -> str:
    from leitai_cli.serve.registry_admin import is_replays_only

    state = "active" if release.active else "stored"
    state += " for its replays" if is_replays_only(release) else ""
    state += "".join(f", {it.name} at most {most:,}" for it, most in release.ceilings.ListFields())
    if release.HasField("quarantine"):
        state += f", and quarantined. {release.quarantine.reason} ({release.quarantine.code})"
    return state
