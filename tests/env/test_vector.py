import json

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_equal

from leitai_core.local import engines
from leitai_core.wasm.component import Component
from leitai_env import LeitaiError, _shards, parallel_env, vector_env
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


@pytest.mark.parametrize("game", ["ants", "skirmish", "chess"])
def test_sampling_keeps_to_the_mask_and_reaches_all_that_it_allows(game):
    env = vector_env(game, 2, bots={1: "random"})
    mask = env.reset(seed=1)[0]["action_mask"]
    env.action_space.seed(1)
    drawn = np.zeros_like(mask)
    for _ in range(500):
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


@pytest.mark.parametrize("mode", ["same_step", AutoresetMode.SAME_STEP])
def test_same_step_autoreset_gives_the_same_episodes_without_the_idle_step(mode):
    _, _, last, first = vector_steps(vector_env("ants", 2, max_turns=2), 1, 3)
    env = vector_env("ants", 2, max_turns=2, autoreset_mode=mode)
    _, before, (seen, *ends, info) = vector_steps(env, 1, 2)
    assert env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    assert "final_obs" not in before[4]
    assert_equal((seen, ends), (first[0], last[1:4]))
    for name in ("seed", "tick", "asked", "ants"):
        assert_equal((info[name], info["final_info"][name]), (first[4][name], last[4][name]))
    assert_equal(info["final_obs"][3], {name: rows[3] for name, rows in last[0].items()})
    assert info["_final_obs"].all()
    assert "rank" in info["final_info"].keys() - info.keys()


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_events_add_up_to_the_counts_and_the_score(mode):
    env = vector_env("ants", 3, bots={1: "greedy"}, max_turns=90, autoreset_mode=mode)
    sums, ever = np.zeros((5, 3), int), np.zeros(5, int)
    for _, _, terminated, truncated, info in vector_steps(env, 1, 120)[1:]:
        events = np.array([info[it] for it in ("food", "deaths", "kills", "razes", "hills_lost")])
        food, deaths, _, razes, lost = sums = sums + events
        ended = terminated | truncated
        last = info.get("final_info", info)
        held = np.where(ended, last["ants"] + last["hive"], info["ants"] + info["hive"])
        assert_equal(held, 1 + food - deaths)
        assert_equal(np.where(ended, last["hills"], info["hills"]), 1 - lost)
        for row in np.flatnonzero(ended):
            if last["reason"][row] != "lone_survivor":
                assert last["score"][row] == 1 + 2 * razes[row] - lost[row]
        sums[:, ended] = 0
        ever += events.sum(1)
    assert ever[[0, 1, 2, 4]].all()


def test_a_match_that_waits_reports_its_last_events_once():
    env = vector_env("ants", 100, max_turns=12, start_every=20)
    steps = vector_steps(env, 1, 14)
    assert steps[12][4]["food"].any()
    assert not steps[13][4]["food"].any()


@pytest.mark.parametrize("game", ["ants", "chess"])
def test_threads_and_shards_change_nothing(game, monkeypatch):
    options = {"max_turns": 9, "bots": {1: "random"}}
    expected = vector_steps(vector_env(game, 7, **options), 1, 14)
    monkeypatch.setattr(_shards, "_MAX_SHARD_SLOTS", 2)
    assert_equal(vector_steps(vector_env(game, 7, threads=3, **options), 1, 14), expected)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.int64, ">i4"])
def test_choices_of_any_integer_type_are_held_to_their_range(dtype):
    env = vector_env("ants", 2, threads=2)
    env.reset(seed=1)
    actions = np.full((4, 24, 24), 4, dtype)
    for bad in (5, np.iinfo(dtype).min or 255):
        actions[3, 2, 1] = bad
        with pytest.raises(LeitaiError, match="from 0 to 4"):
            env.step(actions)
    assert env.step(np.full_like(actions, 4))[4]["tick"].tolist() == [1] * 4
