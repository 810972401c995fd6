"""Monte Carlo tree search, for any game that has a forward model and lists its legal moves.

Each playout imagines what is hidden afresh, as information set MCTS does. Each seat chooses by its
own statistics, which covers seats that move at once (decoupled UCT) as well as by turns.
"""

import math
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from leitai import Bot, Game, Result, Simulation, param

_TIME_SHARE = 0.5
"""The most of a turn that is spent, if the playouts would take longer."""


@dataclass(slots=True)
class Arm:
    """How one seat has fared with one move."""

    move: Any
    visits: int = 0
    offers: int = 0
    """How often the move was legal, which may depend on what is hidden."""
    reward: float = 0


@dataclass(slots=True)
class Node:
    arms: dict[tuple[int, str], Arm] = field(default_factory=dict)
    """By seat and move."""
    children: dict[str, "Node"] = field(default_factory=dict)
    """By all the seats' moves."""

    def offer(self, seat: int, moves: list[Any]) -> Iterator[Arm]:
        for move in moves:
            if (arm := self.arms.get(key := (seat, repr(move)))) is None:
                arm = self.arms[key] = Arm(move)
            arm.offers += 1
            yield arm


class Mcts(Bot):
    playouts = param(400, 1, 1_000_000, log=True)
    exploration = param(0.7, 0.05, 4.0, log=True)
    horizon = param(40, 1, 1000, log=True)
    """The most random moves in a playout. After them, the standing counts as the result."""

    def on_tick(self, g: Game) -> None:
        stop_at = time.perf_counter() + _TIME_SHARE * g.budget_ms / 1000
        # Drawn once, so that a turn that runs out of time changes no later turn's draws.
        root, dice = Node(), random.Random(g.random.getrandbits(64))
        for _ in range(self.playouts):
            self._play_out(root, g.simulate(dice.getrandbits(64)), dice)
            if time.perf_counter() > stop_at:
                break
        if own := [arm for (seat, _), arm in root.arms.items() if seat == g.match.me]:
            best = max(own, key=lambda arm: (arm.visits, arm.reward))
            g.note(f"{sum(arm.visits for arm in own)} playouts, {best.reward / best.visits:.0%}")
            g.act(best.move)

    def _play_out(self, node: Node, sim: Simulation, dice: random.Random) -> None:
        pulled: list[tuple[int, Arm]] = []
        is_new = False
        while not is_new and sim.result is None:
            offered = {seat: list(node.offer(seat, sim.legal(seat))) for seat in sim.to_move}
            chosen = {seat: self._choose(arms, dice) for seat, arms in offered.items() if arms}
            moves = {seat: arm.move for seat, arm in chosen.items()}
            pulled += chosen.items()
            sim, key = sim.step(moves), repr(moves)
            is_new = key not in node.children
            node = node.children.setdefault(key, Node())
        for _ in range(self.horizon):
            if sim.result is not None:
                break
            sim = sim.step({seat: dice.choice(sim.legal(seat) or [None]) for seat in sim.to_move})
        rewards = _rewards(sim.standing)
        for seat, arm in pulled:
            arm.visits += 1
            arm.reward += rewards[seat]

    def _choose(self, arms: list[Arm], dice: random.Random) -> Arm:
        if untried := [arm for arm in arms if not arm.visits]:
            return dice.choice(untried)

        def upper_bound(arm: Arm) -> float:
            doubt = math.sqrt(math.log(arm.offers) / arm.visits)
            return arm.reward / arm.visits + self.exploration * doubt

        return max(arms, key=upper_bound)


def _rewards(standing: Result) -> list[float]:
    """Return for each seat the share of its rivals that it beats, with a tie as a half."""
    ranks, rivals = standing.ranks, len(standing.ranks) - 1
    if not rivals:
        # Alone, a higher score is better. This maps any score into the same range.
        return [0.5 + math.atan(score / 10) / math.pi for score in standing.scores]
    return [(sum(it > own for it in ranks) + (ranks.count(own) - 1) / 2) / rivals for own in ranks]
