"""Scores and ranks."""

from leitai_adapter import Result
from zeroad_adapter.world import World


def strengths(world: World) -> list[int]:
    """Return what each seat's units and buildings cost, each scaled by its share of hit points."""
    prices = {name: sum(stats["cost"].values()) for name, stats in world.types.items()}
    scores = [0] * len(world.seats)
    for unit in world.units.values():
        scores[unit.owner] += prices[unit.type] * unit.hp // unit.hp_max
    return scores


def is_decided(world: World) -> bool:
    return len(world.seats) - len(world.out) <= 1


def result(world: World, max_turns: int) -> Result:
    scores = strengths(world)

    def merit(seat: int) -> tuple[int, int, int]:
        if seat in world.out:
            return world.out[seat], 0, 0
        stock = sum(amount for name, amount in world.res[seat].items() if name != "pop")
        return world.tick, scores[seat], stock

    merits = [merit(seat) for seat in world.seats]
    ranks = [1 + sum(other > own for other in merits) for own in merits]
    at_limit = "adjudicated" if world.tick >= max_turns else ""
    return Result(scores, "last_standing" if is_decided(world) else at_limit, ranks)
