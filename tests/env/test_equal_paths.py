"""An engine's own arrays and actions are those of its JSON views and its encoding in Python."""

import json
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_equal

from leitai_env import GeneratedBoards, vector_env
from tests.support.command import the_match
from tests.support.episodes import in_waves

CASES = {
    "ants": ("ants", {"max_turns": 150, "reward": "score"}),
    "ants against greedy": (
        "ants",
        {"max_turns": 70, "board": "basic-small-3p", "bots": {1: "greedy"}},
    ),
    "ants on odd boards": (
        "ants",
        {"max_turns": 40, "board": GeneratedBoards(rows=25, cols=26, options={"hills": 2})},
    ),
}


@cache
def both_paths(case):
    game, options = CASES[case]
    with in_waves():
        reference = vector_env(game, 2, **options)
    return vector_env(game, 2, **options), reference


def same_bits(one, other):
    return one.dtype == other.dtype and one.tobytes() == other.tobytes()


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=3, deadline=None)
@given(seed=st.integers(0, 2**40), unmasked=st.sampled_from([0, 0.2]))
def test_both_paths_give_the_same_episodes_and_replays(case, tmp_path_factory, seed, unmasked):
    """`unmasked` is the share of choices that pay no heed to the mask."""
    living, reference = envs = both_paths(case)
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("replays")
    living.action_space.seed(seed)
    (*ours, our_info), (*theirs, their_info) = (env.reset(seed=seed) for env in envs)
    # Only the living instance counts events, so this shows that it is in use.
    assert our_info.keys() > their_info.keys()
    has_ended = False
    for _ in range(CASES[case][1]["max_turns"] + 3):
        assert_equal(ours, theirs)
        assert all(same_bits(ours[0][name], array) for name, array in theirs[0].items())
        assert_equal({name: our_info[name] for name in their_info}, their_info)
        assert same_bits(living.state(), reference.state())
        actions = living.action_space.sample(ours[0]["action_mask"])
        if unmasked:
            wild = living.action_space.sample()
            actions = np.where(rng.random(actions.shape) < unmasked, wild, actions)
        (*ours, our_info), (*theirs, their_info) = (env.step(actions) for env in envs)
        has_ended |= ours[2][0] or ours[3][0]
    assert has_ended
    for number, env in enumerate(envs):
        env.save_replay(folder / f"{number}.json", 0)
    one, other = (the_match(json.loads(path.read_text())) for path in folder.iterdir())
    assert one == other
