import copy

import numpy as np
import pytest
from gymnasium import spaces
from numpy.testing import assert_equal
from pettingzoo.test.state_test import state_test

from leitai_env import LeitaiError, aec_env, parallel_env, vector_env
from tests.support.episodes import episode, go_on, vector_steps

GAMES = ["ants", "skirmish", "chess"]


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("ants", {"bots": {1: "random"}, "max_turns": 7, "start_every": 2}),
        ("skirmish", {"bots": {0: "random"}, "max_turns": 14, "tick_ms": 400}),
        ("chess", {"max_turns": 7, "reward": "score"}),
    ],
)
def test_a_copy_goes_on_as_the_original_would_and_leaves_it_alone(game, options):
    env = vector_env(game, 3, **options)
    expected = vector_steps(env, 2, 18)
    for cut in (4, 7, 11):
        last = vector_steps(env, 2, cut)[-1]
        twin = copy.deepcopy(env)
        assert_equal(twin.state(), env.state())
        for each in (twin, env):
            assert_equal(go_on(each, last, 18 - cut), expected[cut + 1 :])


def test_a_copy_in_the_middle_of_a_tick_has_the_actions_given_so_far():
    env = aec_env("ants")
    env.reset(seed=1)
    env.step(env.observe("seat_0")["action_mask"].argmax(0))
    states, start = [], env.state()
    for each in (copy.deepcopy(env), env):
        assert each.agent_selection == "seat_1"
        each.step(np.full((24, 24), 4))
        states.append(each.state())
    assert_equal(*states)
    assert not np.array_equal(states[0][0, 0], start[0, 0])


def test_arrays_that_were_given_out_are_the_users_own():
    env = vector_env("ants", 2, max_turns=2)
    expected = vector_steps(env, 1, 2)
    step = vector_steps(env, 1, 1)[-1]
    for array in (step[0]["observation"], env.state()):
        array[:] = 9
    assert_equal(go_on(env, step, 1), expected[2:])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_test_of_state_passes(game):
    state_test(aec_env(game, max_turns=9), parallel_env(game, max_turns=9))


@pytest.mark.parametrize("game", ["ants", "skirmish"])
def test_the_state_has_the_view_of_every_seat_even_a_bots(game):
    (seen, _), env = vector_env(game, 1).reset(seed=3), vector_env(game, 1, bots={1: "random"})
    env.reset(seed=3)
    assert env.state_space.contains(env.state())
    space = spaces.Dict(
        {k: it for k, it in env.single_observation_space.items() if "mask" not in k}
    )
    for seat, row in enumerate(env.state()[0]):
        assert_equal(spaces.unflatten(space, row.ravel()), {k: seen[k][seat] for k in space})


@pytest.mark.parametrize("game", GAMES)
def test_the_picture_follows_the_match(game):
    env = parallel_env(game, max_turns=8, render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    episode(env, 1)
    assert (first.dtype, first.shape[2], env.render().shape) == (np.uint8, 3, first.shape)
    assert not np.array_equal(env.render(), first)


def test_a_game_with_no_picture_has_its_planes_drawn(monkeypatch):
    env = parallel_env("chess", render_mode="rgb_array")
    monkeypatch.delattr(type(env._setup.encoding), "picture")
    env.reset(seed=1)
    # Two seats of 17 framed planes, at two pixels a cell. Only White has had a view.
    pawns = env.render()[::2, ::2, 0].reshape(2, 10, 17, 10)[:, 1:-1, 0, 1:-1]
    assert_equal(pawns // 255, env.state()[:, 0])


def test_rendering_needs_its_mode():
    with pytest.raises(LeitaiError, match="render_mode='rgb_array'"):
        parallel_env("ants").render()
    with pytest.raises(LeitaiError, match="Give 'rgb_array'"):
        parallel_env("ants", render_mode="human")
