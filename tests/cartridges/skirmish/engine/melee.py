"""Long random matches with every kind of event, which several tests look into."""

from dataclasses import dataclass
from functools import cache

from tests.cartridges.skirmish.engine.chaos import chaos
from tests.cartridges.skirmish.engine.playing import Match
from tests.cartridges.skirmish.engine.scenes import CAMP, HOME, armies, turned

TICKS = 300


@dataclass
class Melee:
    match: Match
    views: list
    """For each tick of the melee and after the last, by seat."""
    frames: list


@cache
def melee(seats):
    match = armies(seats)
    start, views = match.tick, [match.views]
    haunts = [[(0, 0)] * 3 + [turned(it, n, seats) for it in (CAMP, HOME)] for n in range(seats)]
    players = [chaos(seat, haunts[seat]) for seat in range(seats)]
    for _ in range(TICKS):
        match.step({seat: players[seat](view) for seat, view in match.views.items()})
        views.append(match.views)
    return Melee(match, views, match.frames(start))
