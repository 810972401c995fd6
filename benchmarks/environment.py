"""How many match-turns a second the learning environments give, with every array and mask.

python -m benchmarks.environment [--rounds N]
"""

import argparse
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from leitai_env import GeneratedBoards, parallel_env, vector_env

_CORES = sorted(os.sched_getaffinity(0))


class Rates(NamedTuple):
    """Match-turns a second."""

    stepping: float
    copying: float
    """If a step did nothing but copy the arrays that it returned."""


def one_match(game: str, steps: int, **options: Any) -> Rates:
    env, stepping, copying = parallel_env(game, **options), 0.0, 0.0
    seen, _ = env.reset(seed=1)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    for _ in range(steps):
        actions = {it: env.action_space(it).sample(seen[it]["action_mask"]) for it in env.agents}
        began = time.perf_counter()
        seen, *_ = env.step(actions)
        if not env.agents:
            seen, _ = env.reset()
        stepping += time.perf_counter() - began
        copying += sum(map(_copying_seconds, seen.values()))
    return Rates(steps / stepping, steps / copying)


def many_matches(game: str, matches: int, steps: int, **options: Any) -> Rates:
    """A step that only resets a match is timed, but is no turn."""
    env, turns, stepping, copying = vector_env(game, matches, **options), 0, 0.0, 0.0
    seen, info = env.reset(seed=1)
    env.action_space.seed(1)
    for _ in range(steps):
        actions, ticks = env.action_space.sample(seen["action_mask"]), info["tick"]
        began = time.perf_counter()
        seen, *_, info = env.step(actions)
        stepping += time.perf_counter() - began
        copying += _copying_seconds(seen)
        turns += int(np.count_nonzero(info["tick"] > ticks)) // len(env.agents)
    env.close()
    return Rates(turns / stepping, turns / copying)


def through_json(measure: Callable[[], Rates]) -> Rates:
    """Measure as if the game's engine could not write its own arrays."""
    with mock.patch("leitai_env._shards.living_module", return_value=None):
        return measure()


def on_one_core(measure: Callable[[], Rates], core: int = 0) -> Rates:
    os.sched_setaffinity(0, [_CORES[core]])
    try:
        return measure()
    finally:
        os.sched_setaffinity(0, _CORES)


def in_two_processes(measure: Callable[[], Rates]) -> Rates:
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        return Rates(*np.sum(list(pool.map(on_one_core, [measure] * 2, range(2))), axis=0))


def _copying_seconds(arrays: dict[str, Any]) -> float:
    began = time.perf_counter()
    for array in arrays.values():
        array.copy()
    return time.perf_counter() - began


def _north(seen: dict[str, Any]) -> Any:
    return np.zeros(seen["action_mask"][:, 0].shape, np.int8)


def _medians(measures: dict[str, Callable[[], Rates]], rounds: int) -> dict[str, Rates]:
    samples = [[measure() for measure in measures.values()] for _ in range(rounds)]
    return {
        name: Rates(*map(statistics.median, zip(*taken, strict=True)))
        for name, *taken in zip(measures, *samples, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of which the median is shown")
    rounds = parser.parse_args().rounds
    ants = partial(many_matches, "ants", board="basic-tiny-2p")
    skirmish = partial(many_matches, "skirmish", board="basic-small-2p")
    alone: dict[str, Callable[[], Rates]] = {
        "Ants, 256 matches": partial(ants, 256, 1200),
        "Ants, 256 matches, through JSON": partial(through_json, partial(ants, 256, 100)),
        "Ants, 256 matches, against a callable": partial(ants, 256, 600, bots={1: _north}),
        "Ants, 256 matches, on generated boards": partial(ants, 256, 1200, board=GeneratedBoards()),
        "Ants, 256 matches, against `greedy`": partial(ants, 256, 20, bots={1: "greedy"}),
        "Ants, one match": partial(one_match, "ants", 5000, board="basic-tiny-2p"),
        "Skirmish, 64 matches": partial(skirmish, 64, 2000),
        "Skirmish, 16 matches, through JSON": partial(through_json, partial(skirmish, 16, 50)),
        "Skirmish, one match": partial(one_match, "skirmish", 2000, board="basic-small-2p"),
        "chess, 256 matches": partial(many_matches, "chess", 256, 100),
        "chess, 256 matches, through JSON": partial(
            through_json, partial(many_matches, "chess", 256, 20)
        ),
    }
    print(f"Match-turns a second, as medians of {rounds} rounds.\n")
    print("| on one core | stepping | only copying its arrays |\n| --- | --- | --- |")
    pinned: dict[str, Callable[[], Rates]] = {k: partial(on_one_core, v) for k, v in alone.items()}
    for name, rates in _medians(pinned, rounds).items():
        print(f"| {name} | {rates.stepping:,.0f} | {rates.copying:,.0f} |")

    if len(_CORES) < 2:
        return
    print("\n| environment | one core | `threads=2` | two processes |\n| --- | --- | --- | --- |")
    for name, measure in {
        "Ants, 256 matches": partial(ants, 256, 1200),
        "Ants, 2,048 matches": partial(ants, 2048, 300),
        "Skirmish, 256 matches": partial(skirmish, 256, 600),
    }.items():
        ways: dict[str, Callable[[], Rates]] = {
            "one": partial(on_one_core, measure),
            "threads": partial(measure, threads=2),
            "processes": partial(in_two_processes, measure),
        }
        one, *two = (rates.stepping for rates in _medians(ways, rounds).values())
        print(f"| {name} | {one:,.0f} |", *(f"{it:,.0f} ({it / one:.2f}×) |" for it in two))


if __name__ == "__main__":
    main()
