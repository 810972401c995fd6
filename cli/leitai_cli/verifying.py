"""Finds a replay's engine, and has the replay checked on it."""

from dataclasses import dataclass
from pathlib import Path

from leitai_cli import home
from leitai_cli.catalogue import find_game, game_folders
from leitai_cli.local import local_services
from leitai_cli.replay_files import read_replay
from leitai_common.errors import Blame, LeitaiError
from leitai_referee.replay import ReplayFile
from leitai_referee.verify import Fault, find_faults


@dataclass(frozen=True)
class Verdict:
    ok: bool
    game: str
    ticks: int
    key: str | None
    trusted: bool
    faults: list[Fault]


async def verify_replay(path: Path) -> Verdict:
    file = ReplayFile(read_replay(path))
    replay = file.replay
    # An engine that was ever played here is still in the local registry.
    installed = [find_game(replay.game).release] if replay.game in game_folders() else []
    async with local_services(*installed) as local:
        try:
            faults = await find_faults(file, local.host.invoke)
        except LeitaiError as error:
            if error.code != "ENGINE_UNKNOWN":
                raise
            raise LeitaiError(
                error.code,
                f"The replay was played on the engine {replay.engine_digest} of {replay.game}, "
                "which is not here. Upgrade Leitai, or add that game's release to games.toml.",
                Blame.MISSING,
            ) from None
    key = file.signature.key if file.signature else None
    trusted = file.is_signed() and key in home.trusted("referee").read()
    return Verdict(not faults, replay.game, len(replay.ticks), key, trusted, faults)
