"""Checks that the forward model imagines a match that agrees with what a seat has seen."""

import json
from collections.abc import Iterator
from typing import Any

from leitai import Match, Simulation
from leitai._simulation import Simulator
from leitai._slots import SlotSimulator
from leitai_authoring.game.certify.harness import (
    CheckSkippedError,
    Harness,
    RecordedMatch,
    require,
)
from leitai_core.game.manifests import ForwardModel
from leitai_core.simulation.seat_slots import SeatSlots
from leitai_core.simulation.states import States, instance_states

_SEEDS = (1, 2**64 - 1)
_STEPS_AHEAD = 3


def forward_model(harness: Harness) -> str:
    is_perfect = declared_by(harness).perfect_information
    for match in harness.matches:
        for seat in range(match.board["players"]):
            simulator = engine_simulator(harness, match, seat)
            for turn in watch(match, seat, simulator):
                for seed in _SEEDS:
                    with match.at(turn):
                        sim = simulator.simulate(turn, seed, "{}")
                        _gives_view_back(match, seat, sim)
                        if is_perfect:
                            _foretells(harness, match, seat, sim)
    return "it gives each seat its view back" + (", and foretells each step" * is_perfect)


def _gives_view_back(match: RecordedMatch, seat: int, sim: Simulation) -> None:
    tick = match.ticks[sim.tick]
    real, imagined = tick.views_by_seat[seat], sim.view(seat)
    require(
        imagined == real,
        f"In the imagined match, seat {seat} has another view{_difference(imagined, real)}. Put in "
        "all that it sees, and keep what is made up out of its sight.",
    )
    require(seat in sim.to_move, f"In the imagined match, seat {seat} is not to move. Make it so.")
    unfold(sim, match)


def _foretells(harness: Harness, match: RecordedMatch, seat: int, sim: Simulation) -> None:
    why = (
        "The game declares perfect information, but from seat {}'s view, {}. Rebuild all "
        "of the state, or do not declare it."
    )
    for tick in match.ticks[sim.tick :][:_STEPS_AHEAD]:
        views = {each: sim.view(each) for each in sim.to_move}
        require(views == tick.views_by_seat, why.format(seat, f"turn {sim.tick} has other views"))
        sim = sim.step(tick.actions_by_seat)
        [real] = harness.call("finish", wave_state=tick.stepped["wave_state"])["results"]
        foretold = sim.standing.ranks, sim.standing.scores, sim.result is not None
        require(
            foretold == (real["ranks"], real["scores"], real["done"]),
            why.format(seat, f"turn {sim.tick} has another standing"),
        )


def unfold(sim: Simulation, match: RecordedMatch) -> list[object]:
    """Repeat the real tick's actions a few times, and return what a bot could ask on the way."""
    tick, players = match.ticks[sim.tick], match.board["players"]
    seen: list[object] = []
    for _ in range(_STEPS_AHEAD):
        if sim.result is None:
            sim = sim.step({seat: tick.actions_by_seat.get(seat) for seat in sim.to_move})
            seen += [sim.to_move, sim.standing, *map(sim.view, range(players))]
    return seen


def watch(match: RecordedMatch, seat: int, *simulators: Simulator) -> Iterator[int]:
    """Show the seat's views in order, and yield the turns of a few that are evenly spread."""
    turns = [turn for turn, tick in enumerate(match.ticks) if seat in tick.views_by_seat]
    samples = {*turns[:: len(turns) // 6 + 1], *turns[-1:]}
    for turn in turns:
        for simulator in simulators:
            simulator.see(turn, json.dumps(match.ticks[turn].views_by_seat[seat]))
        if turn in samples:
            yield turn


def declared_by(harness: Harness) -> ForwardModel:
    if (declared := harness.release.cartridge.forward_model) is None:
        raise CheckSkippedError("the game has no forward model")
    return declared


def living_states(harness: Harness) -> States:
    limit = harness.component.ceilings.memory_bytes
    return instance_states(harness.component.living(), harness.release.plugin.name, limit)


def engine_simulator(harness: Harness, match: RecordedMatch, seat: int) -> Simulator:
    """Return the forward model as a bot gets it, on a new instance of the engine."""
    states = living_states(harness)
    is_perfect = declared_by(harness).perfect_information
    slots = SeatSlots(as_told(harness, match, seat), lambda: states, perfect_information=is_perfect)
    return SlotSimulator(slots)


def as_told(harness: Harness, match: RecordedMatch, seat: int) -> Match:
    """Return what the seat is told of the match."""
    game, players = harness.release.cartridge.game, match.board["players"]
    return Match(
        game=game, me=seat, players=players, max_turns=match.max_turns, turn_ms=0, bot_seed=0
    )


def _difference(imagined: Any, real: Any) -> str:
    if not (isinstance(imagined, dict) and isinstance(real, dict)):
        return ""
    keys = [key for key in imagined | real if imagined.get(key, ...) != real.get(key, ...)]
    return f", which differs in {', '.join(map(ascii, keys[:5]))}"
