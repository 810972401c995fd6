"""How many games the ladder's pairing needs to rank simulated bots, against random pairing.

python -m benchmarks.pairing [--entries N] [--seeds N]
"""

import argparse
import math
from collections.abc import Callable
from random import Random
from statistics import median

import numpy as np

from leitai_core.rating.matchmaking import Candidate, choose_entries, rotations
from leitai_core.rating.ratings import SCALE, START_MU, START_SIGMA, Rating, rate

Pair = Callable[[list[Candidate], float, Random], list[Candidate]]
CORRELATION = 0.95
_MAX_GAMES_EACH = 1000


def by_the_scheduler(field: list[Candidate], now: float, rng: Random) -> list[Candidate]:
    return choose_entries(field, 2, now, 0, rng)


def at_random(field: list[Candidate], now: float, rng: Random) -> list[Candidate]:
    return rng.sample(field, 2)


def games_needed(pair: Pair, entries: int, seed: int, spread: float = START_SIGMA) -> int:
    """Count the games until the table has a Spearman CORRELATION with the true strengths."""
    rng = Random(seed)
    strengths = [rng.gauss(START_MU, spread) for _ in range(entries)]
    true_order = np.argsort(np.argsort(strengths))
    field = [Candidate(n, None, START_MU, START_SIGMA, 0, -entries) for n in range(entries)]
    for now in range(1, entries * _MAX_GAMES_EACH):
        for one, other in rotations(pair(field, now, rng)):
            chance = 1 / (1 + math.exp((strengths[other.entry] - strengths[one.entry]) / SCALE))
            before = [Rating(each.mu, each.sigma) for each in (one, other)]
            after = rate(before, [1, 2] if rng.random() < chance else [2, 1])
            for each, rating in zip((one, other), after, strict=True):
                each.mu, each.sigma, each.paired_at = rating.mu, rating.sigma, now
                each.games += 1
        if now % max(1, entries // 20) == 0:
            table = np.argsort(np.argsort([Rating(e.mu, e.sigma).conservative for e in field]))
            if np.corrcoef(true_order, table)[0, 1] >= CORRELATION:
                return 2 * now
    raise RuntimeError(f"{pair.__name__} never reached {CORRELATION}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=5)
    chosen = parser.parse_args()
    for spread in (START_SIGMA / 2, START_SIGMA, START_SIGMA * 2):
        print(f"True strengths with a deviation of {spread:.1f}; games to reach {CORRELATION}:")
        for pair in (by_the_scheduler, at_random):
            games = [games_needed(pair, chosen.entries, n, spread) for n in range(chosen.seeds)]
            name = pair.__name__.replace("_", " ")
            print(f"  {name:<14}{median(games):>8,.0f}  ({min(games):,} to {max(games):,})")


if __name__ == "__main__":
    main()
