"""Plays a match between in-process players by calling the engine directly, with no referee."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from leitai_core.local.bots import Player


@dataclass(frozen=True)
class Tick:
    """The engine's state before a tick, and the views and actions of that tick by seat."""

    state: str
    views: dict[int, Any]
    actions: dict[int, Any]


def self_play(
    call: Callable[..., Any], board: Any, seed: int, max_turns: int, players: Sequence[Player]
) -> Iterator[Tick]:
    """Yield each tick once it has been played. `call` works like `Engine.call`."""
    response = call("worldgen", seeds=[seed], map=board, max_turns=max_turns)
    for tick in range(max_turns):
        state = response["wave_state"]
        views = {each["seat"]: each["view"] for each in call("observe", wave_state=state)["views"]}
        actions = {seat: players[seat](view, tick) for seat, view in views.items()}
        addressed = [{"m": 0, "seat": seat, "action": each} for seat, each in actions.items()]
        response = call("step", wave_state=state, actions=addressed)
        yield Tick(state, views, actions)
        if response["done"][0]:
            return
