import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_equal

from leitai_core.local import engines
from leitai_core.wasm.component import Component
from leitai_env import LeitaiError, parallel_env, vector_env
from leitai_env._batch import rank_reward
from tests.support.command import the_match
from tests.support.episodes import episode, vector_steps


@pytest.mark.parametrize(
    ("game", "options"),
    [("ants", {"max_turns": 30}), ("skirmish", {"max_turns": 8, "bots": {0: "random"}})],
)
def test_each_match_is_the_episode_that_its_seed_gives_alone(game, options, tmp_path):
    env, alone = vector_env(game, 3, **options), parallel_env(game, **options)
    steps = vector_steps(env, 10, options["max_turns"])
    assert env.observation_space.contains(steps[-1][0])
    for match in range(3):
        for together, (seen, rewards, *_) in zip(steps, episode(alone, 10 + match), strict=False):
            for row, agent in enumerate(env.agents, match * len(env.agents)):
                assert_equal({name: rows[row] for name, rows in together[0].items()}, seen[agent])
                assert rewards is None or together[1][row] == rewards[agent]
    env.save_replay(tmp_path / "together.json", 2)
    alone.save_replay(tmp_path / "alone.json")
    together, by_itself = (json.loads(path.read_text()) for path in tmp_path.glob("*.json"))
    assert the_match(together) == the_match(by_itself)


def test_a_match_that_has_ended_begins_again_on_the_next_step():
    steps = vector_steps(vector_env("ants", 2, max_turns=2), [8, 3], 4)
    assert [step[4]["tick"][0] for step in steps] == [0, 1, 2, 0, 1]
    assert [step[3].all() for step in steps[1:]] == [False, True, False, False]
    assert ["rank" in step[4] for step in steps] == [False, False, True, False, False]
    assert steps[2][4]["seed"].tolist() == [8, 8, 3, 3]
    assert len({8, 3, *steps[3][4]["seed"]}) == 4


def test_matches_that_end_apart_are_each_rewarded_once():
    env = vector_env("ants", 6, bots={1: "greedy"}, max_turns=60)
    _, *steps = vector_steps(env, 1, 130)
    ends = np.array([terminated | truncated for _, _, terminated, truncated, _ in steps])
    assert len({tuple(np.flatnonzero(column)) for column in ends.T}) > 1
    assert not (ends[1:] & ends[:-1]).any()
    for (_, rewards, *_, info), ended in zip(steps, ends, strict=True):
        assert not rewards[~ended].any()
        if ended.any():
            assert (rewards[ended] == -1).tolist() == (info["rank"][ended] == 2).tolist()
            assert info["_rank"].tolist() == ended.tolist()


@pytest.mark.parametrize("ceiling", ["request_bytes", "response_bytes"])
@pytest.mark.parametrize("is_at_start", [True, False])
@pytest.mark.usefixtures("waves")
def test_a_wave_that_outgrows_a_ceiling_is_split_and_plays_the_same(
    monkeypatch, ceiling, is_at_start
):
    calls, call = [], Component.call

    def noting(self, function, request, **options):
        answer = call(self, function, request, **options)
        calls.append((function, len(request if ceiling == "request_bytes" else answer)))
        return answer

    monkeypatch.setattr(Component, "call", noting)
    whole = vector_steps(vector_env("ants", 16, max_turns=25), 1, 25)
    largest = max(size for _, size in calls)
    lower = {ceiling: largest // 3 if is_at_start else largest - 1}
    monkeypatch.setattr(engines, "CEILINGS", engines.Ceilings(**lower))
    calls.clear()
    assert_equal(vector_steps(vector_env("ants", 16, max_turns=25), 1, 25), whole)
    labels = [function.rpartition(".")[2] for function, _ in calls]
    assert labels.count("step") > 25
    assert ("worldgen" in labels[labels.index("step") :]) or is_at_start


def test_matches_may_wait_to_begin_together():
    steps = vector_steps(vector_env("ants", 1, max_turns=2, start_every=5), 1, 6)
    assert [step[4]["tick"][0] for step in steps] == [0, 1, 2, 2, 2, 0, 1]
    assert [step[4]["asked"][0] for step in steps] == [1, 1, 0, 0, 0, 1, 1]
    assert [step[3][0] for step in steps[1:]] == [0, 1, 0, 0, 0, 0]


def test_one_match_that_is_over_a_ceiling_is_an_error(monkeypatch):
    monkeypatch.setattr(engines, "CEILINGS", engines.Ceilings(response_bytes=100))
    with pytest.raises(LeitaiError, match="ceiling"):
        vector_env("ants", 4)


def test_sampling_keeps_to_the_mask_and_reaches_all_that_it_allows():
    env = vector_env("ants", 2)
    mask = env.reset(seed=1)[0]["action_mask"]
    env.action_space.seed(1)
    drawn = np.zeros_like(mask)
    for _ in range(100):
        np.put_along_axis(drawn, env.action_space.sample(mask)[:, None], 1, axis=1)
    assert_equal(drawn, mask)


def test_bad_arguments_are_refused_with_their_remedy():
    with pytest.raises(LeitaiError, match="matches is 0"):
        vector_env("ants", 0)
    env = vector_env("ants", 2)
    with pytest.raises(LeitaiError, match=r"Call reset\(\)"):
        env.step(env.action_space.sample())
    with pytest.raises(LeitaiError, match="one for each of the 2 matches"):
        env.reset(seed=[1, 2, 3])
    with pytest.raises(LeitaiError, match="seed is -1"):
        env.reset(seed=-1)
    with pytest.raises(LeitaiError, match=r"shape \(4, 24, 24\)"):
        env.step(np.zeros((2, 24, 24), int))


@given(st.lists(st.integers(1, 8), min_size=2, max_size=8))
def test_rewards_by_rank_sum_to_nothing_and_follow_the_ranks(ranks):
    rewards = [rank_reward(ranks, seat) for seat in range(len(ranks))]
    assert sum(rewards) == pytest.approx(0, abs=1e-9)
    assert max(map(abs, rewards)) <= 1
    assert sorted(rewards, reverse=True) == [r for _, r in sorted(zip(ranks, rewards, strict=True))]
