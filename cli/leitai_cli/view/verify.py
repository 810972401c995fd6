"""Verifies a replay, and finds out whether its referee's key is trusted."""

from dataclasses import dataclass

from leitai_core.local import home
from leitai_core.local.replay_engine import find_engine
from leitai_core.local.replay_files import find_replay
from leitai_core.match.replay import ReplayFile
from leitai_core.match.verify import Fault, find_faults


@dataclass(frozen=True)
class Verdict:
    ok: bool
    game: str
    ticks: int
    key: str | None
    trusted: bool
    faults: list[Fault]


async def verify_replay(name: str) -> Verdict:
    file = ReplayFile(find_replay(name))
    replay = file.replay
    faults = await find_faults(file, find_engine(replay.game, replay.engine_digest))
    key = file.signature.key if file.signature else None
    trusted = file.is_signed() and key in home.trusted("referee").read()
    return Verdict(not faults, replay.game, len(replay.ticks), key, trusted, faults)
