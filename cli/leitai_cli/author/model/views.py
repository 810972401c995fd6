"""Selects one view from a reference case or a replay, passing on the seat's earlier views."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from leitai.v1.seat_pb2 import Start
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_runner.check.scripts import scripts

OnEarlierView = Callable[[Any, int], object]
"""Is called with each earlier view, in order, and the seat's seed."""


@dataclass(frozen=True)
class SelectedView:
    source: str
    """The name of the reference case or of the replay."""
    seat: int
    tick: int
    view: Any


def from_reference(
    game: Game, case: str | None, tick: int | None, on_earlier: OnEarlierView
) -> SelectedView:
    cases = {each.name.lower(): each for each in scripts(game.release, Start(), odd=False)}
    script = cases.get(case.lower()) if case else next(iter(cases.values()))
    if script is None:
        raise _no_view(f"{game.name} has no case {case!r}. Choose from: {', '.join(cases)}.")
    observations = [each.observation for each in script.messages]
    for observation in observations:
        if tick in (None, observation.tick):
            return SelectedView(
                script.name, script.start.seat, observation.tick, json.loads(observation.view_json)
            )
        on_earlier(json.loads(observation.view_json), script.start.bot_seed)
    ticks = ", ".join(str(each.tick) for each in observations)
    raise _no_view(f"The case {script.name} has no tick {tick}. Choose from: {ticks}.")


async def from_replay(
    game: Game, name: str, seat: int, tick: int | None, on_earlier: OnEarlierView
) -> SelectedView:
    from leitai_core.local.replay_engine import find_engine
    from leitai_core.local.replay_files import check_seat, find_replay
    from leitai_core.match.replay import ReplayFile
    from leitai_core.match.rerun import views_of

    replay = ReplayFile(find_replay(name)).replay
    if replay.game != game.release.cartridge.game:
        raise _no_view(f"{name} is a match of {replay.game}. Name one of {game.name}.")
    check_seat(replay, seat)
    asked = [number for number, turns in enumerate(replay.ticks) if turns[seat]]
    tick = next(iter(asked), 0) if tick is None else tick
    if tick not in asked:
        span = f"Its views are from tick {asked[0]} to {asked[-1]}." if asked else "It had none."
        raise _no_view(f"Seat {seat} had no view on tick {tick}. {span}")
    invoke = find_engine(replay.game, replay.engine_digest)
    async with contextlib.aclosing(views_of(replay, invoke)) as ticks:
        for _ in range(tick):
            if view := (await anext(ticks)).get(seat):
                on_earlier(json.loads(bytes(view)), replay.seats[seat].seed)
        return SelectedView(name, seat, tick, json.loads(bytes((await anext(ticks))[seat])))


def _no_view(message: str) -> LeitaiError:
    return LeitaiError("NO_SUCH_VIEW", message)
