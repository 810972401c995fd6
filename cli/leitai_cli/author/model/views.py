"""Selects one view from a reference case or a replay, with the seat's earlier views."""

import contextlib
import json
from dataclasses import dataclass
from typing import Any

from leitai import Match
from leitai._driver import match_of
from leitai.v1.seat_pb2 import Start
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_runner.check.scripts import scripts


@dataclass(frozen=True)
class EarlierView:
    text: str
    is_struck: bool = False


@dataclass(frozen=True)
class SelectedView:
    source: str
    """The name of the reference case or of the replay."""
    match: Match
    tick: int
    view: Any
    earlier: list[EarlierView]


def from_reference(game: Game, case: str | None, tick: int | None) -> SelectedView:
    cases = {each.name.lower(): each for each in scripts(game.release, Start(), odd=False)}
    script = cases.get(case.lower()) if case else next(iter(cases.values()))
    if script is None:
        raise _no_view(f"{game.name} has no case {case!r}. Choose from: {', '.join(cases)}.")
    observations = [each.observation for each in script.messages]
    for index, seen in enumerate(observations):
        if tick in (None, seen.tick):
            earlier = [EarlierView(each.view_json) for each in observations[:index]]
            view = json.loads(seen.view_json)
            return SelectedView(script.name, match_of(script.start), seen.tick, view, earlier)
    ticks = ", ".join(str(each.tick) for each in observations)
    raise _no_view(f"The case {script.name} has no tick {tick}. Choose from: {ticks}.")


async def from_replay(game: Game, name: str, seat: int, tick: int | None) -> SelectedView:
    from leitai_core.local.replay_engine import engine_of
    from leitai_core.local.replay_files import check_seat, find_replay
    from leitai_core.match.replay import ReplayFile
    from leitai_core.match.rerun import views_of
    from leitai_core.match.terms import Terms

    replay = ReplayFile(find_replay(name)).replay
    if replay.game != game.release.cartridge.game:
        raise _no_view(f"{name} is a match of {replay.game}. Name one of {game.name}.")
    check_seat(replay, seat)
    asked = [number for number, turns in enumerate(replay.ticks) if turns[seat]]
    tick = next(iter(asked), 0) if tick is None else tick
    if tick not in asked:
        span = f"Its views are from tick {asked[0]} to {asked[-1]}." if asked else "It had none."
        raise _no_view(f"Seat {seat} had no view on tick {tick}. {span}")
    invoke = engine_of(replay)
    match, earlier = match_of(Terms.of(replay).start_message(seat)), []
    async with contextlib.aclosing(views_of(replay, invoke)) as ticks:
        for turns in replay.ticks[:tick]:
            if view := (await anext(ticks)).get(seat):
                turn = turns[seat]
                earlier.append(EarlierView(str(view, "utf-8"), bool(turn and turn.strike)))
        chosen = json.loads(bytes((await anext(ticks))[seat]))
        return SelectedView(name, match, tick, chosen, earlier)


def _no_view(message: str) -> LeitaiError:
    return LeitaiError("NO_SUCH_VIEW", message)
