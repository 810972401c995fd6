"""Finds the release whose engine played a replay, and loads that engine."""

import asyncio
import contextlib
import functools
from itertools import chain

from leitai.v1.cartridge_host_pb2 import InvokeRequest, InvokeResponse
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import Release
from leitai_core.local.catalogue import (
    Game,
    find_adapter,
    find_game,
    game_names,
    game_without_engine,
    own_game,
)
from leitai_core.local.engines import load_engine
from leitai_core.local.outside_releases import release_without_engine
from leitai_core.local.played_engines import find_played
from leitai_core.local.sites.games import Listed, known_sites
from leitai_core.match.recorded_engine import RecordedEngine
from leitai_core.match.replay import Replay
from leitai_core.match.wave import Invoke


def find_release(game: str, engine_digest: str) -> Release:
    """Look in the installed games, then in what was downloaded or played, and then on sites."""
    return (
        _installed(game, engine_digest)
        or next(filter(None, (it.read() for _, it in _on_sites(game, engine_digest))), None)
        or find_played(engine_digest)
        or _fetch(game, engine_digest)
    )


def release_of(replay: Replay) -> Release:
    """Return a release that can show the replay. For an outside engine there always is one."""
    if not replay.outside:
        return find_release(replay.game, replay.engine_digest)
    if not (adapter := find_adapter(replay.game)):
        with contextlib.suppress(LeitaiError):
            return find_release(replay.game, replay.engine_digest)
    return release_without_engine(adapter, replay.game)


def game_of(replay: Replay) -> Game:
    """Return the game, to run a bot on a replay's views. An outside engine need not be here."""
    try:
        return find_game(replay.game)
    except LeitaiError as error:
        if not replay.outside or error.blame is not Blame.MISSING:
            raise
    return game_without_engine(replay.game)


def engine_of(replay: Replay) -> Invoke:
    """Return what gives a replay's views: its cartridge's engine, or else its own recording."""
    if replay.outside:
        return RecordedEngine(replay).invoke
    return invoker(find_release(replay.game, replay.engine_digest))


def invoker(release: Release) -> Invoke:
    """Return a function that calls the release's engine, which is loaded at the first call."""
    engine = functools.cache(lambda: load_engine(release.plugin, release.wasm))

    async def invoke(request: InvokeRequest) -> InvokeResponse:
        # The call blocks the event loop, so first let it handle any Ctrl-C.
        await asyncio.sleep(0)
        return await engine().invoke(request)

    return invoke


def _installed(name: str, engine_digest: str) -> Release | None:
    if name not in game_names():
        return None
    game = own_game(name)
    releases = chain([game.release], game.released_engines())
    return next((each for each in releases if each.engine_digest == engine_digest), None)


def _fetch(game: str, engine_digest: str) -> Release:
    from leitai_core.local.sites.sync import download, refresh

    if not _on_sites(game, engine_digest):
        refresh(known_sites())
    if offered := _on_sites(game, engine_digest):
        return download(*offered[0])
    raise LeitaiError(
        "ENGINE_UNKNOWN",
        f"The replay was played on the engine {engine_digest} of {game}, which is "
        "not here. Log in to its ladder with `leitai login URL`, upgrade Leitai, or add that "
        "release to games.toml: as the game's `path`, or in the folder that its `released` names.",
        Blame.MISSING,
    )


def _on_sites(game: str, engine_digest: str) -> list[tuple[str, Listed]]:
    """Return each known site's releases that have the engine, the quarantined last."""
    found = [
        (games.site, listed)
        for games in known_sites()
        for listed in games.releases
        if (listed.game, listed.engine_digest) == (game, engine_digest)
    ]
    return sorted(found, key=lambda each: each[1].quarantined)
