import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from leitai_env import LeitaiError, aec_env, parallel_env, vector_env
from tests.support.command import PATIENT, the_match
from tests.support.episodes import choices, episode, saved

SCRIPTED = """
    import json, pathlib
    from leitai import Bot

    class Repeater(Bot):
        def on_tick(self, g):
            turn = json.loads(pathlib.Path("episode.json").read_text())["ticks"][g.tick][g.match.me]
            g.act(turn.get("illegal_action", turn["action"]))
"""


def play(env, seed, choose):
    """Return who acted, in order, and each agent's last reward, termination and info."""
    env.reset(seed=seed)
    movers, ends = [], {}
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, info = env.last()
        if terminated or truncated:
            ends[agent] = reward, terminated, info
            env.step(None)
        else:
            movers.append(agent)
            env.step(choose(seen["action_mask"], info, env.possible_agents.index(agent)))
    return movers, ends


def allowed(mask, info, row):
    return choices(mask, info["seed"], info["tick"], row)


# It advises against dictionaries and the like, except for a list of its own environments.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", ["ants", "skirmish", "chess"])
def test_pettingzoos_own_tests_pass(game):
    api_test(aec_env(game, max_turns=12), num_cycles=30)
    seed_test(lambda: aec_env(game, max_turns=12), num_cycles=30)


def test_seats_that_move_at_once_play_the_parallel_environments_match(tmp_path):
    in_turn, at_once = aec_env("ants", max_turns=20), parallel_env("ants", max_turns=20)
    movers, _ = play(pickle.loads(pickle.dumps(in_turn)), 3, allowed)
    assert movers == ["seat_0", "seat_1"] * 20
    play(in_turn, 3, allowed)
    episode(at_once, 3)
    assert the_match(saved(in_turn, tmp_path)) == the_match(saved(at_once, tmp_path))


def test_an_agent_is_selected_only_on_its_own_turns_and_is_paid_for_a_loss():
    movers, ends = play(aec_env("chess", bots={0: "greedy"}), 2, allowed)
    reward, terminated, info = ends["seat_1"]
    assert (reward, terminated, info["reason"]) == (-1, True, "checkmate")
    assert movers == ["seat_1"] * (info["tick"] // 2)


def test_only_the_agent_to_move_has_moves_and_the_other_keeps_its_last_view():
    env = aec_env("chess")
    env.reset(seed=1)
    first = env.observe("seat_0")
    assert (first["action_mask"].sum(), env.observe("seat_1")["action_mask"].sum()) == (20, 0)
    env.step(env.action_space("seat_0").sample(first["action_mask"].astype(bool)))
    assert [env.observe(it)["action_mask"].sum() for it in env.agents] == [0, 20]
    assert np.array_equal(env.observe("seat_0")["observation"], first["observation"])


@pytest.mark.parametrize(("bots", "cause"), [({}, "illegal_move"), ({1: "idle"}, "no_move")])
def test_a_bad_move_forfeits_just_as_under_the_referee(leitai, bots, cause):
    def cheats_on_tick_3(mask, info, row):
        return mask.argmin() if info["tick"] == 3 else allowed(mask, info, row)

    env = aec_env("chess", bots=bots)
    _, ends = play(env, 5, cheats_on_tick_3)
    assert (ends["seat_0"][:2], ends["seat_0"][2]["reason"]) == ((1, True), "forfeit")
    replay = saved(env, leitai.folder)
    assert [seat["forfeit"] for seat in replay["seats"]] == [None, cause]
    assert leitai.json("verify", "episode.json")["ok"]
    bot = leitai.write("repeater.py", SCRIPTED)
    report = leitai.json("play", "chess", bot, bot, "--seed", 5, *PATIENT)
    assert the_match(leitai.replay(report)) == the_match(replay)


def test_a_forfeit_ends_only_its_own_match_of_a_vector():
    env = vector_env("chess", 3)
    seen, _ = env.reset(seed=1)
    actions = env.action_space.sample(seen["action_mask"])
    actions[2] = seen["action_mask"][2].argmin()
    seen, rewards, terminated, _, _ = env.step(actions)
    assert rewards.tolist() == [0, 0, -1, 1, 0, 0]
    assert terminated.tolist() == [False, False, True, True, False, False]
    *_, info = env.step(env.action_space.sample(seen["action_mask"]))
    assert info["tick"].tolist() == [2, 2, 0, 0, 2, 2]


def test_a_slip_is_refused_and_the_episode_goes_on():
    env = aec_env("chess", max_turns=1)
    for too_soon in (lambda: env.step(0), lambda: env.observe("seat_0"), env.last):
        with pytest.raises(LeitaiError, match=r"Call reset\(\)"):
            too_soon()
    env.reset(seed=1)
    for action in (None, "e2e4", 1.0, [1], 10**6):
        with pytest.raises(LeitaiError, match="The action of seat_0"):
            env.step(action)
    env.step(env.observe("seat_0")["action_mask"].argmax())
    with pytest.raises(LeitaiError, match="step seat_0 with None"):
        env.step(0)
    assert env.truncations == {"seat_0": True, "seat_1": True}


def test_an_agent_is_told_once_of_what_it_captured_on_its_last_turn():
    env, captures, pieces = aec_env("chess", bots={1: "random"}, max_turns=120), 0, 16
    env.reset(seed=1)
    while not (env.terminations["seat_0"] or env.truncations["seat_0"]):
        seen, *_, info = env.last()
        captures, pieces = captures + info["captures"], seen["observation"][6:12].sum()
        assert captures == 16 - pieces
        env.step(allowed(seen["action_mask"], info, 0))
    assert pieces < 14
