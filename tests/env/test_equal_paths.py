"""An engine's own arrays and actions are those of its JSON views and its encoding in Python."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_equal

from leitai_env import GeneratedBoards, vector_env
from tests.support.command import the_match
from tests.support.episodes import in_waves

BOARDS = Path(__file__).parent / "boards"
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
    "skirmish": (
        "skirmish",
        {"max_turns": 200, "tick_ms": 3000, "seat_options": {1: {"race": "orc", "handicap": 70}}},
    ),
    "skirmish for four": ("skirmish", {"max_turns": 4, "board": "basic-large-4p"}),
    "skirmish in a brawl": (
        "skirmish",
        {
            "max_turns": 60,
            "tick_ms": 600,
            "board": BOARDS / "skirmish-brawl.json",
            "seat_options": {0: {"handicap": 150}},
        },
    ),
    "chess": ("chess", {"max_turns": 40, "board": BOARDS / "chess-promoting.json"}),
    "chess960 against greedy": (
        "chess",
        {
            "max_turns": 30,
            "board": GeneratedBoards(options={"chess960": "true"}),
            "bots": {0: "greedy"},
        },
    ),
}
LONG_CASES = {
    f"skirmish on {board} with {' and '.join(bots)}": (
        "skirmish",
        {
            "max_turns": 3000,
            "tick_ms": 1000,
            "board": board,
            "bots": dict(enumerate(bots, 1)),
            "seat_options": {1: {"race": "orc"}},
        },
    )
    for board, bots in [("basic-medium-2p", ["hard"]), ("basic-round-3p", ["normal", "hard"])]
}
SKIRMISH_STEP_MS = 200


@cache
def both_paths(case):
    game, options = (CASES | LONG_CASES)[case]
    with in_waves():
        reference = vector_env(game, 2, **options)
    return vector_env(game, 2, **options), reference


def same_bits(one, other):
    return one.dtype == other.dtype and one.tobytes() == other.tobytes()


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=3, deadline=None)
@given(seed=st.integers(0, 2**40), unmasked=st.sampled_from([0, 0.2]))
def test_both_paths_give_the_same_episodes_and_replays(case, tmp_path_factory, seed, unmasked):
    compare(case, tmp_path_factory.mktemp("replays"), seed, unmasked)


@pytest.mark.heavy
@pytest.mark.parametrize("case", LONG_CASES)
def test_both_paths_agree_through_long_matches_of_bots(case, tmp_path):
    compare(case, tmp_path, seed=1, unmasked=0.1)


def compare(case, folder, seed, unmasked):
    """`unmasked` is the share of choices that pay no heed to the mask."""
    living, reference = envs = both_paths(case)
    rng, (_, options) = np.random.default_rng(seed), (CASES | LONG_CASES)[case]
    turns_per_step = options.get("tick_ms", SKIRMISH_STEP_MS) // SKIRMISH_STEP_MS
    living.action_space.seed(seed)
    (*ours, our_info), (*theirs, their_info) = (env.reset(seed=seed) for env in envs)
    # Only the living instance counts events, so this shows that it is in use.
    assert our_info.keys() > their_info.keys()
    has_ended = False
    for _ in range(options["max_turns"] // turns_per_step + 3):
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
