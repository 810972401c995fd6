"""The `leitai cartridge` commands for a registry's operator, such as publish and activate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli import options
from leitai_cli.options import REGISTRY_ADDRESS, argument, number, option, switch
from leitai_cli.output import JsonFlag, report, report_either, report_json, report_table
from leitai_cli.serve.shared_flags import setting
from leitai_core.game.names import normal_name
from leitai_core.wasm.ceilings import MIB

if TYPE_CHECKING:
    from leitai.v1.registry_pb2 import Release
    from leitai_common.rpc.registry_client import RegistryClient

app = typer.Typer()

_Game = Annotated[str, argument("GAME", "One of `leitai cartridge status`.")]
_Release = Annotated[str | None, argument("RELEASE", "A version, or the start of a digest.")]


@app.command()
def publish(
    context: typer.Context,
    source: Annotated[
        str,
        argument(
            "DIR", "A signed folder or archive; or the name of a game, which is signed on the way."
        ),
    ] = ".",
    no_activate: Annotated[bool, switch("--no-activate", "Only store it.")] = False,
    bundled: Annotated[
        bool, switch("--bundled", "Every game that is new to it. Only a game's first is activated.")
    ] = False,
    engine: Annotated[
        list[str] | None,
        setting("ENGINE", "GAME", "With --bundled, this outside engine's game too. Repeatable."),
    ] = None,
    key: options.KeyFile = None,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Store a release in a registry, and activate it."""
    from leitai_authoring.game.publish import signed_release
    from leitai_cli.serve import registry_admin as admin
    from leitai_cli.serve.outside_engines import engine_names, named_games

    if bundled:
        if source != "." or no_activate:
            raise typer.BadParameter("--bundled goes with neither a DIR nor --no-activate.")
        games = named_games(engine_names(engine))
        serving = admin.with_registry(
            registry, token, lambda it: admin.publish_when_ready(it, games, key)
        )
        report_either(as_json, [*map(admin.release_json, serving)], *map(admin.summary, serving))
        return
    if (given := context.get_parameter_source("engine")) and given.name == "COMMANDLINE":
        raise typer.BadParameter("--engine goes with --bundled. For one game, give only its name.")
    release, signatures = signed_release(source, key)

    async def work(client: "RegistryClient") -> "Release":
        stored = await client.publish(release, signatures)
        return stored if no_activate else await client.activate(release.digest)

    admin.change_release(registry, token, as_json, work)


@app.command()
def activate(
    game: _Game,
    release: _Release = None,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Have new matches use a stored release. By default, it is the last to be published."""
    from leitai_cli.serve import registry_admin as admin

    async def work(client: "RegistryClient") -> "Release":
        chosen = await admin.find_release(client, game, release)
        return await client.activate(chosen.release_digest)

    admin.change_release(registry, token, as_json, work)


@app.command()
def rollback(
    game: _Game,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Undo a game's last activation."""
    from leitai_cli.serve import registry_admin as admin

    admin.change_release(
        registry, token, as_json, lambda client: client.roll_back(normal_name(game))
    )


@app.command()
def quarantine(
    game: _Game,
    release: _Release = None,
    reason: Annotated[str, option("TEXT", "Shown to who tries it.")] = "",
    lift: Annotated[bool, switch("--lift", "End the quarantine.")] = False,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Stop new matches on a release: by default, the active one."""
    from leitai.v1.registry_pb2 import GetReleaseRequest
    from leitai_cli.serve import registry_admin as admin

    if bool(reason.strip()) == lift:
        raise typer.BadParameter("Give either --reason or --lift.")

    async def work(client: "RegistryClient") -> "Release":
        if release:
            chosen = await admin.find_release(client, game, release)
        else:
            chosen = await client.release(GetReleaseRequest(game=normal_name(game)))
        return await client.quarantine(chosen.release_digest, reason.strip())

    admin.change_release(registry, token, as_json, work)


@app.command()
def limit(
    game: _Game,
    memory_mib: Annotated[int | None, number("A call's memory.", 1, 4096)] = None,
    call_ms: Annotated[int | None, number("A call's time.", 1)] = None,
    request_bytes: Annotated[int | None, number("A call's input.", 1)] = None,
    response_bytes: Annotated[int | None, number("A call's output.", 1)] = None,
    calls_at_once: Annotated[int | None, number("For each function.", 1)] = None,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
    as_json: JsonFlag = False,
) -> None:
    """Set one game's ceilings, in place of any before. They can only lower a host's own."""
    from leitai.v1.registry_pb2 import Ceilings
    from leitai_cli.serve import registry_admin as admin

    ceilings = Ceilings(
        memory_bytes=(memory_mib or 0) * MIB,
        time_ms=call_ms or 0,
        request_bytes=request_bytes or 0,
        response_bytes=response_bytes or 0,
        calls_at_once=calls_at_once or 0,
    )
    admin.change_release(
        registry, token, as_json, lambda it: it.set_ceilings(normal_name(game), ceilings)
    )


@app.command()
def resign(
    key: Annotated[Path | None, option("FILE", "The new key. By default, your own.")] = None,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
) -> None:
    """Sign the stored releases with another key. Each must be signed by one that you trust."""
    from leitai_cli.serve import registry_admin as admin
    from leitai_core.local import home

    new = home.key("publisher", key)
    signed, stored = admin.with_registry(registry, token, lambda it: admin.sign_again(it, new))
    report(f"Signed {signed} of {stored} releases with {new.public}.")


@app.command()
def status(
    game: Annotated[str, typer.Argument(metavar="GAME")] = "",
    cartridge_host: Annotated[
        str | None, option("ADDRESS", "Ask this host too.", envvar="LEITAI_CARTRIDGE_HOST")
    ] = None,
    registry: options.RegistryAddress = REGISTRY_ADDRESS,
    token: options.Token = None,
    as_json: JsonFlag = False,
) -> None:
    """List a registry's releases. Every file and signature is checked first."""
    from leitai_cli.serve import registry_admin as admin

    async def work(client: "RegistryClient") -> list["Release"]:
        releases = await client.releases(normal_name(game))
        if cartridge_host:
            await admin.add_host_refusals(releases, cartridge_host, token)
        return releases

    releases = admin.with_registry(registry, token, work)
    if as_json:
        report_json([admin.release_json(each) for each in releases])
    else:
        report_table(["game", "version", "release", "state"], map(admin.table_row, releases))
