"""Plays the learning environments with random, allowed choices."""

import json
from unittest import mock

import numpy as np

REPEATER = """
    import json, pathlib
    from leitai import Bot

    class Repeater(Bot):
        def on_tick(self, g):
            if not hasattr(self, "ticks"):
                self.ticks = json.loads(pathlib.Path("episode.json").read_text())["ticks"]
            g.act(self.ticks[g.tick][g.match.me]["action"])
"""
"""A bot that plays its seat's actions from episode.json again."""


def in_waves():
    """Environments that are made in this block take the path of a game with no living instance."""
    return mock.patch("leitai_env._shards.living_module", return_value=None)


def choices(mask, seed, tick, seat):
    """They depend on nothing else, so two environments in one state choose alike."""
    noise = np.random.default_rng([seed, tick, seat]).random(mask.shape) + 1e-6
    return (noise * mask).argmax(0)


def episode(env, seed):
    """What `reset` and then each `step` of a parallel environment gave."""
    observations, infos = env.reset(seed=seed)
    steps = [(observations, None, None, None, infos)]
    while env.agents:
        actions = {
            agent: choices(observations[agent]["action_mask"], told["seed"], told["tick"], row)
            for row, (agent, told) in enumerate(infos.items())
        }
        steps.append(env.step(actions))
        observations, *_, infos = steps[-1]
    return steps


def saved(env, folder):
    env.save_replay(folder / "episode.json")
    return json.loads((folder / "episode.json").read_text())


def vector_steps(env, seed, count):
    """The same of a vector environment, for so many steps."""
    observations, info = env.reset(seed=seed)
    first = observations, None, None, None, info
    return [first, *go_on(env, first, count)]


def go_on(env, last, count):
    """So many more steps of a vector environment, whose latest step gave `last`."""
    steps, (observations, *_, info) = [], last
    for _ in range(count):
        rows = zip(observations["action_mask"], info["seed"], info["tick"], strict=True)
        actions = [choices(*row, place % len(env.agents)) for place, row in enumerate(rows)]
        steps.append(env.step(np.array(actions)))
        observations, *_, info = steps[-1]
    return steps
