"""Finds the engine that a replay was played on."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from itertools import chain

from leitai.v1 import registry_pb2 as pb
from leitai_cli.local_services import Local, local_services
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import Release
from leitai_core.local.catalogue import game_names, own_game
from leitai_core.local.sites.games import Listed, known_sites
from leitai_core.match.replay import Replay


@contextlib.asynccontextmanager
async def engine_of(replay: Replay) -> AsyncIterator[tuple[Local, pb.Release]]:
    async with local_services() as local:
        yield local, await find_engine(local, replay)


async def find_engine(local: Local, replay: Replay) -> pb.Release:
    """Look in the installed games, then in the releases played here, and then on known sites."""
    release = _own(replay) or _downloaded(replay)
    if not release:
        try:
            which = pb.GetReleaseRequest(engine_digest=replay.engine_digest)
            return await local.registry.release(which)
        except LeitaiError as error:
            if error.code != "ENGINE_UNKNOWN":
                raise
        release = await asyncio.to_thread(_fetched, replay)
    await local.install(release)
    return await local.registry.release(pb.GetReleaseRequest(release_digest=release.digest))


def _own(replay: Replay) -> Release | None:
    if replay.game not in game_names():
        return None
    game = own_game(replay.game)
    releases = chain([game.release], game.released_engines())
    return next((each for each in releases if each.engine_digest == replay.engine_digest), None)


def _downloaded(replay: Replay) -> Release | None:
    return next(filter(None, (listed.read() for _, listed in _on_sites(replay))), None)


def _fetched(replay: Replay) -> Release:
    from leitai_core.local.sites.sync import download, refresh

    if not _on_sites(replay):
        refresh(known_sites())
    if offered := _on_sites(replay):
        return download(*offered[0])
    raise LeitaiError(
        "ENGINE_UNKNOWN",
        f"The replay was played on the engine {replay.engine_digest} of {replay.game}, which is "
        "not here. Log in to its ladder with `leitai login URL`, upgrade Leitai, or add that "
        "release to games.toml: as the game's `path`, or in the folder that its `released` names.",
        Blame.MISSING,
    )


def _on_sites(replay: Replay) -> list[tuple[str, Listed]]:
    """Return each known site's releases that have the replay's engine, the quarantined last."""
    found = [
        (games.site, listed)
        for games in known_sites()
        for listed in games.releases
        if (listed.game, listed.engine_digest) == (replay.game, replay.engine_digest)
    ]
    return sorted(found, key=lambda each: each[1].quarantined)
