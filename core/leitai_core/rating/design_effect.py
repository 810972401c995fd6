"""Computes the design effect: how much less evidence games give when they share a board.

A board may favour one of two equal bots, and then does so in every game on it. So boards are
treated as the clusters of a cluster sample.
"""

from collections.abc import Collection, Sequence
from statistics import fmean
from typing import NamedTuple

_COIN_VARIANCE = 0.25


class Cluster(NamedTuple):
    """One bot's games on one board."""

    size: int
    residual: float
    """Its points, less those that its overall strength predicts."""
    variance: float
    """The variance of the residual, if the games were independent."""


def design_effect(bots: Collection[Collection[Cluster]]) -> float:
    """Return how many of these games are worth one independent game, given each bot's clusters.

    It is the ratio of the residuals' variance to what independent games would give. Boards that
    agree may do so by luck, and few boards show little of their spread. So each of two bots is
    given one more board, on which every game went one way, and the excess is scaled up.
    """
    clusters = [each for bot in bots for each in bot]
    if not clusters:
        return 1.0
    games = sum(each.size for each in clusters)
    size = sum(each.size**2 for each in clusters) / games
    prior = min(2, len(bots)) * size * _COIN_VARIANCE
    seen = sum(each.residual**2 for each in clusters) + prior * size
    expected = sum(each.variance * (1 - 1 / len(bot)) for bot in bots for each in bot) + prior
    excess = min(max(seen / expected, 1), size) - 1
    boards = fmean(len(bot) for bot in bots if bot)
    return 1 + excess * boards / max(1, boards - 2)


def clusters_of(boards: Collection[tuple[int, float]], variance: float) -> Sequence[Cluster]:
    """Build one bot's clusters from its games and points on each board, and a game's variance."""
    score = sum(points for _, points in boards) / sum(games for games, _ in boards)
    return [Cluster(games, points - games * score, games * variance) for games, points in boards]
