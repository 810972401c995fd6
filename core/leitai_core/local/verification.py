"""Checks a replay as far as this machine can, and says whether that proves its result."""

import contextlib
from dataclasses import dataclass

from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.catalogue import find_adapter, game_names
from leitai_core.local.replay_engine import engine_of
from leitai_core.match.replay import ReplayFile
from leitai_core.match.verify import Fault, find_faults
from leitai_core.outside.engine import OutsideEngine, identify


@dataclass(frozen=True)
class Verification:
    faults: list[Fault]
    not_played: str | None = None
    """Why the match was not played again, as a clause. Only its signature then vouches for it."""

    @property
    def is_proved(self) -> bool:
        return not self.faults and self.not_played is None


async def verify_replay(file: ReplayFile) -> Verification:
    replay = file.replay
    faults = await find_faults(file, engine_of(replay))
    if faults or not replay.outside:
        return Verification(faults)
    if replay.game in game_names():
        return Verification(
            [Fault(f"{replay.game} is a cartridge, and it names an outside engine")]
        )
    return await _on_outside_engine(file)


async def _on_outside_engine(file: ReplayFile) -> Verification:
    """Play it again, on whichever version of the engine is here."""
    recorded = file.replay.engine_identity
    if not (adapter := find_adapter(recorded.game)):
        return Verification([], "its engine's adapter is not in your games.toml")
    try:
        here = identify(adapter, recorded.game)
    except LeitaiError as error:
        if error.blame not in (Blame.MISSING, Blame.INPUT):
            raise
        return Verification([], f"its engine cannot be used here. {error.message.rstrip('.')}")
    if not here.deterministic:
        return Verification([], "its engine is not declared deterministic")
    with contextlib.closing(OutsideEngine(adapter, here)) as engine:
        if here == recorded:
            return Verification(await find_faults(file, engine.invoke))
        # Another version may well fail on this match, which says nothing against the replay.
        with contextlib.suppress(LeitaiError):
            if not await find_faults(file, engine.invoke):
                return Verification([])
    then = recorded.version + ("" if recorded.deterministic else ", not declared deterministic")
    return Verification([], f"it is of {then}, and does not come out the same on {here.version}")
