import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from leitai_env import LeitaiError, single_agent_env


def play(env, seed):
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    steps = []
    while "rank" not in info:
        steps.append(env.step(env.action_space.sample(info["action_mask"])))
        info = steps[-1][4]
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Ants", "Skirmish", "Chess"])
def test_gymnasiums_own_checker_passes(name):
    check_env(gymnasium.make(f"leitai_env:leitai/{name}-v0", opponent="random").unwrapped)


def test_a_step_lasts_until_the_agents_next_turn(leitai):
    env = gymnasium.make("leitai/Game-v0", game="chess", seat=1, opponent="greedy")
    *steps, (_, reward, terminated, _, info) = play(env, 2)
    assert [step[4]["tick"] for step in steps] == list(range(3, info["tick"], 2))
    assert (reward, terminated, info["reason"]) == (-1, True, "checkmate")
    env.unwrapped.save_replay(leitai.folder / "episode.json")
    assert leitai.json("verify", "episode.json")["ok"]
    with pytest.raises(LeitaiError, match=r"Call reset\(\)"):
        env.step(0)


def test_an_episode_that_ends_before_the_agents_first_turn_ends_on_its_first_step():
    env = single_agent_env("chess", seat=1, opponent="idle")
    env.reset(seed=1)
    assert env.step(0)[1:3] == (1, True)


def test_the_flat_mask_and_the_flat_action_agree_on_each_place():
    env = single_agent_env("ants", board="basic-small-3p", bots={2: "idle"})
    seen, info = env.reset(seed=1)
    assert info["opponent"] == "greedy, idle"
    allowed = env.action_masks().reshape(36 * 36, 5)
    [place] = np.flatnonzero(seen["observation"][0])
    assert np.flatnonzero(allowed[:, :4].any(1)).tolist() == [place]
    action = np.full(36 * 36, 4)
    way = action[place] = allowed[place].argmax()
    moved = np.roll(seen["observation"][0], [(-1, 0), (0, 1), (1, 0), (0, -1)][way], (0, 1))
    assert np.array_equal(env.step(action)[0]["observation"][0], moved)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"seat": 2}, "from 0 to 1"), ({"bots": {0: "idle"}}, "Seat 0 is the agent's")],
)
def test_a_bad_seat_is_refused(options, words):
    with pytest.raises(LeitaiError, match=words):
        single_agent_env("ants", **options)
