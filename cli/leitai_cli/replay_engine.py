"""Finds the engine that a replay was played on."""

import contextlib
from collections.abc import AsyncIterator

from leitai.v1 import registry_pb2 as pb
from leitai_cli.catalogue import find_game, game_names
from leitai_cli.local import Local, local_services
from leitai_common.errors import Blame, LeitaiError
from leitai_referee.replay import Replay


@contextlib.asynccontextmanager
async def engine_of(replay: Replay) -> AsyncIterator[tuple[Local, pb.Release]]:
    async with local_services() as local:
        yield local, await find_engine(local, replay)


async def find_engine(local: Local, replay: Replay) -> pb.Release:
    """The installed release if it has that engine, or else the last with it to be played here."""
    which = pb.GetReleaseRequest(engine_digest=replay.engine_digest)
    if replay.game in game_names():
        installed = find_game(replay.game).release
        await local.install(installed)
        if installed.engine_digest == replay.engine_digest:
            which.release_digest = installed.digest
    try:
        return await local.registry.release(which)
    except LeitaiError as error:
        if error.code != "ENGINE_UNKNOWN":
            raise
        raise LeitaiError(
            error.code,
            f"The replay was played on the engine {replay.engine_digest} of {replay.game}, "
            "which is not here. Upgrade Leitai, or add that game's release to games.toml.",
            Blame.MISSING,
        ) from None
