"""Lays out the chart of an entry's rating over its games, in percentages of the plot."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from leitai.v1.entries_pb2 import RatingPoint


@dataclass(frozen=True)
class Chart:
    rating: str
    """The points of an SVG polyline."""
    skill: str
    band: str
    """The points of the polygon between the two lines."""
    levels: list[tuple[float, int]]
    """The position and label of each tick on the vertical axis."""
    games: list[tuple[float, int]]
    versions: list[tuple[float, int]]
    """Where each new version is first seen."""


def chart(history: Sequence[RatingPoint]) -> Chart | None:
    if len(history) < 2 or history[0].games == history[-1].games:
        return None
    ratings = [point.mu - 3 * point.sigma for point in history]
    skills = [point.mu for point in history]
    step = _step(max(skills) - min(ratings))
    low, high = math.floor(min(ratings) / step) * step, (math.floor(max(skills) / step) + 1) * step
    first, last = history[0].games, history[-1].games

    def x(games: int) -> float:
        return round(100 * (games - first) / (last - first), 2)

    def y(value: float) -> float:
        return round(100 * (high - value) / (high - low), 2)

    def line(values: Sequence[float]) -> list[str]:
        return [f"{x(at.games)},{y(value)}" for at, value in zip(history, values, strict=True)]

    every = _step(last - first)
    return Chart(
        rating=" ".join(line(ratings)),
        skill=" ".join(line(skills)),
        band=" ".join([*line(ratings), *reversed(line(skills))]),
        levels=[(y(level), level) for level in range(low, high + 1, step)],
        games=[(x(n), n) for n in range(math.ceil(first / every) * every, last + 1, every)],
        versions=[
            (x(now.games), now.version)
            for before, now in itertools.pairwise(history)
            if now.version != before.version
        ],
    )


def _step(span: float) -> int:
    """Return a round step that divides the span into five parts at most."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return int(next(step for step in steps if span <= 5 * step))
