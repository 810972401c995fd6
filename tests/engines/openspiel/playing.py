"""Plays OpenSpiel's games in the test's own process."""

from random import Random

from openspiel_adapter import games
from openspiel_adapter.names import parse
from openspiel_position import Position


def begin(name, seed=1):
    rules = games.load(parse(name), seed)
    position = Position(rules, rules.game.new_initial_state(), seed)
    position.settle()
    return position


def random_play(position, seed=1, ticks=10**6):
    """Yield each tick's moves just before they are played."""
    dice = Random(seed)
    for _ in range(ticks):
        if position.reason:
            return
        yield (moves := {seat: dice.choice(legal) for seat, legal in position.to_move.items()})
        position.step(moves)


def games_that_hide_nothing():
    return [it for it in games.playable_names() if games.load(parse(it), 0).hides_nothing]
