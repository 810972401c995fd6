"""Finds the engine that a replay was played on."""

import contextlib
from collections.abc import AsyncIterator
from itertools import chain

from leitai.v1 import registry_pb2 as pb
from leitai_cli.catalogue import find_game, game_names
from leitai_cli.local import Local, local_services
from leitai_common.errors import Blame, LeitaiError
from leitai_common.release import Release
from leitai_referee.replay import Replay


@contextlib.asynccontextmanager
async def engine_of(replay: Replay) -> AsyncIterator[tuple[Local, pb.Release]]:
    async with local_services() as local:
        yield local, await find_engine(local, replay)


async def find_engine(local: Local, replay: Replay) -> pb.Release:
    """From the game as it is installed, or else the last release with it to be played here."""
    which = pb.GetReleaseRequest(engine_digest=replay.engine_digest)
    if installed := _installed(replay):
        await local.install(installed)
        which.release_digest = installed.digest
    try:
        return await local.registry.release(which)
    except LeitaiError as error:
        if error.code != "ENGINE_UNKNOWN":
            raise
        raise LeitaiError(
            error.code,
            f"The replay was played on the engine {replay.engine_digest} of {replay.game}, "
            "which is not here. Upgrade Leitai, or add that release to games.toml: as the game's "
            "`path`, or in the folder that its `released` names.",
            Blame.MISSING,
        ) from None


def _installed(replay: Replay) -> Release | None:
    if replay.game not in game_names():
        return None
    game = find_game(replay.game)
    releases = chain([game.release], game.released_engines())
    return next((each for each in releases if each.engine_digest == replay.engine_digest), None)
