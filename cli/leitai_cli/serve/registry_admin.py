"""The registry calls and the reports behind the operator's `leitai cartridge` commands."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from leitai.v1 import cartridge_host_pb2 as host_pb
from leitai.v1 import registry_pb2 as pb
from leitai_authoring.game.publish import publish_bundled
from leitai_cli.event_loop import run
from leitai_cli.output import report_either
from leitai_cli.peers import dial
from leitai_cli.serve.outside_engines import publish_games
from leitai_common.rpc.overload import OVERLOADED
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import Cartridge, parse_manifest
from leitai_core.game.names import normal_name
from leitai_core.game.release import check_signatures, sign_digests
from leitai_core.keys import SigningKey
from leitai_core.local import home
from leitai_core.local.catalogue import Game

_T = TypeVar("_T")
_MIN_DIGITS = 8
_STARTING_SECONDS = 60


def with_registry(
    address: str, token: str | None, work: Callable[[RegistryClient], Awaitable[_T]]
) -> _T:
    async def connected() -> _T:
        async with dial("registry", address, token) as peer:
            return await work(RegistryClient(peer))

    return run(connected())


def change_release(
    address: str,
    token: str | None,
    as_json: bool,
    change: Callable[[RegistryClient], Awaitable[pb.Release]],
) -> None:
    """Call `change` on the registry, and report the release that it returns."""
    release = with_registry(address, token, change)
    report_either(as_json, release_json(release), summary(release))


async def publish_when_ready(
    registry: RegistryClient, outside: Sequence[Game], key: Path | None
) -> list[pb.Release]:
    """Wait for the registry, publish the bundled and `outside` games, and return those active."""
    signer = home.key("publisher", key)
    for _ in range(_STARTING_SECONDS):
        try:
            await registry.games()
            break
        except LeitaiError as error:
            if error.blame is not Blame.UNREACHABLE:
                raise
            await asyncio.sleep(1)
    if refusals := await publish_bundled(registry, signer):
        raise refusals[0]
    await publish_games(registry, outside, signer)
    return await registry.games()


async def find_release(registry: RegistryClient, game: str, wanted: str | None) -> pb.Release:
    """Find a release by version or digest prefix. By default, it is the last one published."""
    stored = await registry.releases(normal_name(game))
    # If all are for replays only, keep them: the registry will explain its refusal.
    releases = [each for each in stored if not _is_replays_only(each)] or stored
    digits = (wanted or "").strip().lower().removeprefix("sha256:")
    found = [
        each
        for each in releases
        if each.version == wanted
        or (len(digits) >= _MIN_DIGITS and each.release_digest.startswith(f"sha256:{digits}"))
    ]
    if wanted is None or len(found) == 1:
        return (found or releases)[-1]
    choices = ", ".join(f"{each.version} ({_short_digest(each)})" for each in found or releases)
    raise LeitaiError(
        "RELEASE_UNKNOWN",
        f"That is not one release of {game}. Name one of these, by digest if need be: {choices}.",
        Blame.MISSING,
    )


async def sign_again(registry: RegistryClient, key: SigningKey) -> tuple[int, int]:
    """Sign each release that a trusted key has signed. Return that count, and the total."""
    releases, trusted, count = await registry.releases(), home.trusted("publisher").read(), 0
    for each in releases:
        engine, digest = each.engine_digest, each.release_digest
        current = [signatures for signatures in each.signatures if not signatures.revoked]
        try:
            check_signatures(current, trusted, engine=engine, release=digest, blame=Blame.INPUT)
        except LeitaiError:
            continue
        await registry.add_signatures(digest, sign_digests(key, engine, digest))
        count += 1
    return count, len(releases)


async def add_host_refusals(
    releases: Sequence[pb.Release], address: str, token: str | None
) -> None:
    """Mark as quarantined the releases that this host refuses: it has its own keys and engines."""
    from leitai_common.rpc.host_client import host_stream

    async with dial("cartridge host", address, token) as peer:
        with host_stream(peer) as invoke:
            for each in releases:
                if each.active and not each.HasField("quarantine"):
                    answer = await invoke(host_pb.InvokeRequest(release_digest=each.release_digest))
                    if not answer.HasField("failure"):
                        answer = await invoke(
                            host_pb.InvokeRequest(engine_digest=each.engine_digest)
                        )
                    if answer.HasField("failure") and answer.failure.code != OVERLOADED:
                        each.quarantine.code = answer.failure.code
                        each.quarantine.reason = f"On {address}: {answer.failure.message}"


def _is_replays_only(release: pb.Release) -> bool:
    try:
        return parse_manifest(Cartridge, release.cartridge_json).replays_only
    except LeitaiError:
        # The manifest is damaged, which its quarantine already reports.
        return False


def _short_digest(release: pb.Release) -> str:
    return release.release_digest.removeprefix("sha256:")[:12]


def release_json(release: pb.Release) -> dict[str, Any]:
    quarantine = release.quarantine
    return {
        "game": release.game,
        "version": release.version,
        "engine_digest": release.engine_digest,
        "release_digest": release.release_digest,
        "active": release.active,
        "replays_only": _is_replays_only(release),
        "keys": [each.key for each in release.signatures if not each.revoked],
        "quarantine": {"code": quarantine.code, "reason": quarantine.reason}
        if quarantine.code
        else None,
        "ceilings": {field.name: value for field, value in release.ceilings.ListFields()},
    }


def summary(release: pb.Release) -> str:
    return f"{release.game} {release.version} ({_short_digest(release)}) is {_state(release)}"


def table_row(release: pb.Release) -> list[str]:
    return [release.game, release.version, _short_digest(release), _state(release)]


def _state(release: pb.Release) -> str:
    state = "active" if release.active else "stored"
    state += " for its replays" if _is_replays_only(release) else ""
    state += "".join(f", {it.name} at most {most:,}" for it, most in release.ceilings.ListFields())
    if release.HasField("quarantine"):
        state += f", and quarantined. {release.quarantine.reason} ({release.quarantine.code})"
    return state
