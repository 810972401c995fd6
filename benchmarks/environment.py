"""How many match-turns a second the learning environments give on one core, arrays included.

python -m benchmarks.environment [--rounds N]
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from leitai_env import parallel_env, vector_env

_BOARD = "basic-tiny-2p"


def one_at_a_time(game: str, steps: int, **options: Any) -> float:
    env, seconds = parallel_env(game, **options), 0.0
    observations, _ = env.reset(seed=1)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    for _ in range(steps):
        actions = {
            it: env.action_space(it).sample(observations[it]["action_mask"]) for it in env.agents
        }
        began = time.perf_counter()
        observations, *_ = env.step(actions)
        if not env.agents:
            observations, _ = env.reset()
        seconds += time.perf_counter() - began
    return steps / seconds


def in_waves(game: str, matches: int, steps: int, **options: Any) -> float:
    """Return match-turns a second. A step that only resets a match is timed, but is no turn."""
    env, turns, seconds = vector_env(game, matches, **options), 0, 0.0
    observations, info = env.reset(seed=1)
    env.action_space.seed(1)
    for _ in range(steps):
        actions, ticks = env.action_space.sample(observations["action_mask"]), info["tick"]
        began = time.perf_counter()
        observations, *_, info = env.step(actions)
        seconds += time.perf_counter() - began
        turns += int(np.count_nonzero(info["tick"] > ticks)) // len(env.agents)
    return turns / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of which the median is shown")
    rounds = parser.parse_args().rounds
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    ants = partial(in_waves, "ants", 256, 400, board=_BOARD)
    measures: dict[str, Callable[[], float]] = {
        "Ants, one match": partial(one_at_a_time, "ants", 2000, board=_BOARD),
        "Ants, 256 matches": ants,
        "Ants, 256 matches, `start_every=16`": partial(ants, start_every=16),
        "Ants, 256 matches, against `greedy`": partial(
            in_waves, "ants", 256, 30, board=_BOARD, bots={1: "greedy"}
        ),
        "Skirmish, one match": partial(one_at_a_time, "skirmish", 300),
        "Skirmish, 16 matches": partial(in_waves, "skirmish", 16, 100),
    }
    samples = [{name: take() for name, take in measures.items()} for _ in range(rounds)]
    print(f"Medians of {rounds} rounds.\n")
    print("| environment | match-turns a second |\n| --- | --- |")
    for name in measures:
        print(f"| {name} | {statistics.median(each[name] for each in samples):,.0f} |")


if __name__ == "__main__":
    main()
