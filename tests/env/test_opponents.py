import copy
import gc
import pickle
import weakref
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_equal

from leitai_env import LeitaiError, Pool, parallel_env, vector_env
from tests.support.command import PATIENT, the_match
from tests.support.episodes import REPEATER, choices, episode, go_on, saved, vector_steps
from tests.support.models import write_model

COUNTER = """
    from leitai import Bot
    from ways import WAYS

    class Counter(Bot):
        turns = 0

        def on_tick(self, g):
            self.turns += 1
            g.act([WAYS[self.turns // 3 % len(WAYS)]] * len(g.view["mine"]))
"""


def first_allowed(seen):
    return seen["action_mask"].argmax(1)


def last_allowed(seen):
    return seen["action_mask"].shape[1] - 1 - seen["action_mask"][:, ::-1].argmax(1)


def counter(leitai, folder, ways):
    leitai.write(f"{folder}/ways.py", f"WAYS = {ways!r}")
    return leitai.folder / leitai.write(f"{folder}/counter.py", COUNTER)


def test_bot_files_play_as_under_the_referee_and_share_no_modules(leitai):
    bots = {0: counter(leitai, "old", "NE"), 2: counter(leitai, "new", "SW")}
    env = parallel_env("ants", board="basic-small-3p", bots=bots, max_turns=12)
    episode(env, 4)
    replay = saved(env, leitai.folder)
    env.close()
    assert [replay["ticks"][0][seat]["action"] for seat in (0, 2)] == [["N"], ["S"]]
    seats = bots[0], leitai.write("repeater.py", REPEATER), bots[2]
    flags = "--seed", 4, "--max-turns", 12, "--board", "basic-small-3p", *PATIENT
    refereed = leitai.replay(leitai.json("play", "ants", *seats, *flags))
    assert the_match(refereed) == the_match(replay)
    assert refereed["seats"][0]["bot_digest"] == replay["seats"][0]["bot_digest"]


def test_a_copy_has_its_own_bot_which_remembers_the_episode(leitai):
    env = parallel_env("ants", bots={1: counter(leitai, "bot", "NESW")}, max_turns=12)
    stay = {"seat_0": np.full((24, 24), 4)}
    env.reset(seed=1)
    for _ in range(5):
        env.step(stay)
    twin, replays = copy.deepcopy(env), []
    for each in (env, twin):
        while each.agents:
            each.step(stay)
        replays.append(the_match(saved(each, leitai.folder)))
        each.close()
    assert replays[0] == replays[1]


def test_a_seat_gets_the_options_of_its_bot_and_a_pool_must_agree_on_them(leitai):
    leitai.write("orc/bot.py", "from leitai import Bot\nclass Orc(Bot):\n def on_tick(s, g): pass")
    leitai.write("orc/bot.toml", 'run = "bot.py"\n[seat_options]\nrace = "orc"')
    pool = Pool([leitai.folder / "orc"])
    env = parallel_env("skirmish", bots={1: pool}, max_turns=1)
    episode(env, 1)
    assert saved(env, leitai.folder)["seat_options"] == [{}, {"race": "orc"}]
    with pytest.raises(LeitaiError, match="Set those that differ in `seat_options`"):
        pool.add("idle")
    env.close()


def test_a_bot_that_crashes_is_named_and_a_reset_recovers(leitai):
    bot = counter(leitai, "bot", "")
    env = parallel_env("ants", bots={1: bot})
    with pytest.raises(LeitaiError, match=r"(?s)seed 1, counter failed in seat 1 on.*ZeroDiv"):
        episode(env, 1)
    with pytest.raises(LeitaiError, match=r"Call reset\(\)"):
        env.step({"seat_0": np.zeros((24, 24), int)})
    assert env.reset()[1]["seat_0"]["opponent"] == "counter"
    env.close()


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("game", ["ants", "chess"])
def test_a_callable_is_called_once_a_step_and_plays_as_an_agent_would(game):
    sizes = []

    def opponent(seen):
        sizes.append(len(seen["action_mask"]))
        return first_allowed(seen)

    against = vector_steps(vector_env(game, 3, bots={1: opponent}), 5, 6)
    assert sizes == [3] * (6 if game == "ants" else 3)
    both = vector_env(game, 3)
    seen, info = both.reset(seed=5)
    for expected, *_ in against:
        assert_equal({name: array[::2] for name, array in seen.items()}, expected)
        actions = first_allowed(seen)
        for row in (0, 2, 4):
            actions[row] = choices(seen["action_mask"][row], info["seed"][row], info["tick"][0], 0)
        seen, *_, info = both.step(actions)


def test_a_pool_is_drawn_from_by_weight_and_by_the_episodes_seed_alone():
    pool = Pool(["idle"])
    pool.add(first_allowed, weight=np.float32(3))
    env = vector_env("ants", 400, bots={1: pool})
    names = env.reset(seed=0)[1]["opponent"]
    assert 270 < Counter(names)["first_allowed"] < 330
    alone = parallel_env("ants", bots={1: pool})
    assert [alone.reset(seed=n)[1]["seat_0"]["opponent"] for n in range(20)] == list(names[:20])


def test_a_checkpoint_joins_the_next_episodes_and_the_oldest_is_let_go():
    def oldest(seen):
        return first_allowed(seen)

    pool, is_kept = Pool([oldest], size=1), weakref.ref(oldest)
    del oldest
    env = vector_env("ants", 2, bots={1: pool}, max_turns=2, autoreset_mode="same_step")
    seen, _ = env.reset(seed=1)
    pool.add(last_allowed, name="step 100")
    names = [env.step(first_allowed(seen))[4]["opponent"][0] for _ in range(4)]
    assert names == ["oldest", "step 100", "step 100", "step 100"]
    gc.collect()
    assert is_kept() is None


@pytest.mark.parametrize(
    ("opponent", "words"),
    [
        (
            lambda seen: seen["action_mask"],
            r"<lambda> must be integers of shape \(1, 24, 24",
        ),
        (lambda seen: first_allowed(seen) - 5, "must hold choices from 0 to 4"),
        (Pool(), "pool of seat 1 is empty"),
        (3, "no built-in bot's name, path or callable"),
    ],
)
def test_a_bad_opponent_is_refused_with_its_remedy(opponent, words):
    with pytest.raises(LeitaiError, match=words):
        episode(parallel_env("ants", bots={1: opponent}), 1)


def test_a_model_is_read_as_it_joins_a_pool_and_copies_keep_that_one(tmp_path):
    pool = Pool(["idle"], size=1)
    env = vector_env("ants", 2, bots={1: pool})
    with pytest.raises(LeitaiError, match="no built-in bot 'gredy'"):
        pool.add("gredy")
    pool.add(write_model(tmp_path))
    (tmp_path / "model.onnx").unlink()
    last = vector_steps(env, 1, 5)[-1]
    twin = copy.deepcopy(env)
    assert_equal(go_on(twin, last, 20), go_on(env, last, 20))
    assert_equal(twin.state(), env.state())
    assert (env.state()[:, 1, 0].sum((1, 2)) > 1).any()
    assert len(pickle.loads(pickle.dumps(pool))) == 1


def test_a_model_that_fails_a_turn_is_an_error_even_where_strikes_never_forfeit(tmp_path):
    env = parallel_env("skirmish", bots={1: write_model(tmp_path)})
    with pytest.raises(LeitaiError, match="failed in seat 1 on tick 0"):
        episode(env, 1)
