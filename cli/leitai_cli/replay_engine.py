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
    """The installed release if it has that engine, or else the last with it to be played here."""
    installed = [find_game(replay.game).release] if replay.game in game_names() else []
    which = pb.GetReleaseRequest(engine_digest=replay.engine_digest)
    if installed and installed[0].engine_digest == replay.engine_digest:
        which.release_digest = installed[0].digest
    async with local_services(*installed) as local:
        try:
            release = await local.registry.release(which)
        except LeitaiError as error:
            if error.code != "ENGINE_UNKNOWN":
                raise
            raise LeitaiError(
                error.code,
                f"The replay was played on the engine {replay.engine_digest} of {replay.game}, "
                "which is not here. Upgrade Leitai, or add that game's release to games.toml.",
                Blame.MISSING,
            ) from None
        yield local, release
