import json
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from leitai_env import LeitaiError, parallel_env
from tests.support.command import PATIENT, ROOT, the_match
from tests.support.episodes import REPEATER, episode

GAMES = ["ants", "skirmish"]
FORKER = """
    import multiprocessing, pickle
    from leitai_env import parallel_env
    from tests.support.episodes import REPEATER, episode

    env = pickle.loads(pickle.dumps(parallel_env("ants", max_turns=4)))
    assert len(episode(env, 1)) == 5
    forking = multiprocessing.get_context("fork")
    results = forking.Queue()
    forking.Process(target=lambda: results.put(len(episode(env, 1))), daemon=True).start()
    assert results.get(timeout=120) == 5
"""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_tests_pass(game):
    parallel_api_test(parallel_env(game, max_turns=15), num_cycles=40)
    parallel_seed_test(lambda: parallel_env(game, max_turns=15), num_cycles=40)


@pytest.mark.parametrize("game", GAMES)
def test_every_observation_is_in_its_space(game):
    env = parallel_env(game, max_turns=10)
    for observations, *_ in episode(env, 1):
        for agent, observation in observations.items():
            assert env.observation_space(agent).contains(observation)


@pytest.mark.parametrize(
    ("game", "options", "flags"),
    [
        ("ants", {"board": "basic-small-3p", "bots": {1: "greedy"}}, ["--board", "basic-small-3p"]),
        (
            "skirmish",
            {"bots": {0: "random"}, "seat_options": {1: {"race": "orc"}}},
            ["--seat-option", "1:race=orc"],
        ),
        ("skirmish", {"tick_ms": 1000}, ["--tick-ms", 1000]),
    ],
)
def test_an_episode_is_the_refereed_match_with_its_seed_and_actions(leitai, game, options, flags):
    env = parallel_env(game, max_turns=60, **options)
    *_, infos = episode(env, 7)[-1]
    env.save_replay(leitai.folder / "episode.json")
    saved = json.loads((leitai.folder / "episode.json").read_text())
    assert leitai.json("verify", "episode.json")["ok"]

    repeater, built_in = leitai.write("repeater.py", REPEATER), options.get("bots", {})
    bots = [built_in.get(seat, repeater) for seat in range(len(saved["seats"]))]
    report = leitai.json("play", game, *bots, "--seed", 7, "--max-turns", 60, *flags, *PATIENT)
    assert the_match(leitai.replay(report)) == the_match(saved)
    for agent, told in infos.items():
        seat = int(agent.removeprefix("seat_"))
        assert (told["rank"], told["score"]) == (report["ranks"][seat], report["scores"][seat])
        assert any(tick[seat] and tick[seat]["action"] for tick in saved["ticks"])


def test_a_loss_ends_the_episode_and_only_its_last_step_is_rewarded():
    _, *steps, last = episode(parallel_env("ants", bots={1: "greedy"}), 3)
    assert {step[1]["seat_0"] for step in steps} == {0}
    _, rewards, terminated, truncated, infos = last
    assert (rewards, terminated, truncated) == ({"seat_0": -1}, {"seat_0": True}, {"seat_0": False})
    assert infos["seat_0"]["rank"] == 2


@pytest.mark.parametrize(("game", "reason"), [("ants", "turn_limit"), ("skirmish", "adjudicated")])
def test_the_turn_limit_is_a_truncation_that_still_shows_something(game, reason):
    steps = episode(parallel_env(game, max_turns=3), 1)
    observations, _, terminated, truncated, infos = steps[-1]
    assert (len(steps), terminated["seat_0"], truncated["seat_0"]) == (4, False, True)
    assert infos["seat_0"]["reason"] == reason
    assert all(array.any() for name, array in observations["seat_0"].items() if name != "targets")


def test_rewards_by_score_add_up_to_the_change_in_score():
    _, *steps = episode(parallel_env("ants", bots={0: "greedy"}, reward="score"), 3)
    # A seat starts with a point for its one hill.
    assert sum(step[1]["seat_1"] for step in steps) == steps[-1][4]["seat_1"]["score"] - 1 == -1


def test_one_seed_fixes_the_episodes_after_it():
    env = parallel_env("ants")

    def seeds(first):
        return [env.reset(seed=seed)[1]["seat_0"]["seed"] for seed in (first, None, None)]

    assert seeds(5) == seeds(5)
    assert len({*seeds(5), *seeds(6)}) == 6


@pytest.mark.unix
def test_it_can_be_pickled_and_goes_on_in_a_forked_process():
    # In a new interpreter, since a fork of this one can abort on other tests' gRPC threads.
    subprocess.run([sys.executable, "-c", textwrap.dedent(FORKER)], cwd=ROOT, check=True)


def test_built_in_bots_leave_the_users_imports_and_arguments_alone():
    path, arguments = sys.path[:], sys.argv[:]
    env = parallel_env("ants", bots={1: "greedy"})
    env.reset()
    grown = len(sys.path)
    env.reset()
    assert (sys.path[: len(path)], len(sys.path), sys.argv) == (path, grown, arguments)
    assert "greedy" not in sys.modules


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("croquet", {}, "ants"),
        ("ants", {"turns": 3}, "no option 'turns'. Choose from: board"),
        ("ants", {"reward": "wins"}, "'rank' or 'score'"),
        ("ants", {"board": "nowhere"}, "basic-tiny-2p"),
        ("ants", {"max_turns": 0}, "whole number from 1"),
        ("ants", {"max_turns": 2.5}, "whole number from 1"),
        ("ants", {"bots": ["greedy"]}, "a dictionary by seat"),
        ("ants", {"bots": {2: "greedy"}}, "from 0 to 1"),
        ("ants", {"bots": {1: "genius"}}, "Choose from: .*greedy"),
        ("ants", {"bots": {0: "idle", 1: "idle"}}, "Every seat has a bot"),
        ("skirmish", {"seat_options": {0: {"race": "elf"}}}, "race"),
        ("skirmish", {"seat_options": {0: {"race": object()}}}, "plain JSON"),
    ],
)
def test_a_bad_option_is_refused_at_once_with_its_remedy(game, options, words):
    with pytest.raises(LeitaiError, match=words):
        parallel_env(game, **options)


def test_a_bad_action_is_refused_and_the_episode_goes_on(tmp_path):
    env, stay = parallel_env("ants", max_turns=1), np.full((24, 24), 4)
    with pytest.raises(LeitaiError, match=r"Call reset\(\)"):
        env.step({})
    env.reset(seed=1)
    for actions, words in [
        ({"seat_0": stay}, "an action for each of seat_0, seat_1"),
        ({"seat_0": stay, "seat_1": stay[0]}, r"seat_1 must be integers of shape \(24, 24\)"),
        ({"seat_0": stay * 1.0, "seat_1": stay}, "not float64"),
        ({"seat_0": stay + 1, "seat_1": stay}, "from 0 to 4"),
        ({"seat_0": [[1], []], "seat_1": stay}, "must be an array"),
    ]:
        with pytest.raises(LeitaiError, match=words):
            env.step(actions)
    with pytest.raises(LeitaiError, match="No episode has ended"):
        env.save_replay(tmp_path / "early.json")
    assert env.step({"seat_0": stay, "seat_1": stay})[3]["seat_0"]
