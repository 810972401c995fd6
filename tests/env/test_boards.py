import json

import numpy as np
import pytest
from numpy.testing import assert_equal

from leitai_ants_boards import generate
from leitai_env import GeneratedBoards, LeitaiError, aec_env, parallel_env, vector_env
from tests.support.episodes import episode, vector_steps


@pytest.fixture
def wide(tmp_path):
    board = generate(seed=1, players=2, rows=26, cols=32) | {"id": "wide"}
    (tmp_path / "wide.json").write_text(json.dumps(board))
    return tmp_path / "wide.json"


def north_or_stay(mask):
    return np.where(mask[..., 0, :, :], 0, 4)


@pytest.mark.usefixtures("either_path")
def test_boards_of_two_sizes_are_padded_and_each_plays_as_it_does_alone(wide):
    boards = {"basic-tiny-2p": "basic-tiny-2p", "wide": wide}
    options = {"max_turns": 3, "bots": {0: lambda seen: north_or_stay(seen["action_mask"])}}
    env = vector_env("ants", 4, board=[*boards.values()], threads=2, **options)
    alone = {name: parallel_env("ants", board=it, **options) for name, it in boards.items()}
    seen, info = env.reset(seed=1)
    had = [set() for _ in range(4)]
    for _ in range(16):
        assert env.observation_space.contains(seen)
        assert seen["action_mask"].any(1).all()
        for row, (name, seed, tick) in enumerate(
            zip(*map(info.get, ["board", "seed", "tick"]), strict=True)
        ):
            own = alone[name].reset(seed=seed)[0]["seat_1"]
            for _ in range(tick):
                own = alone[name].step({"seat_1": north_or_stay(own["action_mask"])})[0]["seat_1"]
            _, rows, cols = own["observation"].shape
            assert_equal({key: it[row, :, :rows, :cols] for key, it in seen.items()}, own)
            assert seen["observation"][row].sum() == own["observation"].sum()
            had[row].add(name)
        seen, *_, info = env.step(north_or_stay(seen["action_mask"]))
    assert {*boards} in had


@pytest.mark.parametrize("game", ["ants", "skirmish"])
def test_each_episode_has_a_new_generated_board_which_its_seed_fixes(leitai, game):
    env = parallel_env(game, board=GeneratedBoards(), max_turns=2)
    names = [episode(env, seed)[-1][4]["seat_0"]["board"] for seed in (1, 2, 1)]
    assert names[0] == names[2] != names[1]
    env.save_replay(leitai.folder / "episode.json")
    assert json.loads((leitai.folder / "episode.json").read_text())["map_id"] == names[0]
    assert leitai.json("verify", "episode.json")["ok"]


def test_a_book_gives_all_its_boards(tmp_path):
    boards = [generate(seed=seed, players=2, rows=24, cols=24) for seed in range(3)]
    (tmp_path / "book.jsonl").write_text("\n".join(map(json.dumps, boards)))
    _, info = vector_env("ants", 30, board=tmp_path / "book.jsonl").reset(seed=1)
    assert set(info["board"]) == {board["id"] for board in boards}


@pytest.mark.usefixtures("either_path")
def test_the_board_given_to_reset_holds_until_the_next_reset(wide):
    env = vector_env("ants", 2, board=wide, max_turns=1)
    vector_steps(env, 1, 0)
    seen, info = env.reset(options={"board": "basic-tiny-2p"})
    for _ in range(3):
        assert set(info["board"]) == {"basic-tiny-2p"}
        assert not seen["observation"][..., 24:].any()
        seen, *_, info = env.step(north_or_stay(seen["action_mask"]))
    assert set(env.reset()[1]["board"]) == {"wide"}


@pytest.mark.parametrize("make", [parallel_env, aec_env])
def test_reset_ignores_no_option(make, wide):
    env = make("ants")
    for options, words in [
        ({"board": wide}, "larger than this environment's spaces"),
        ({"board": "basic-small-3p"}, "has 3 seats, and this environment has 2"),
        ({"board": "nowhere"}, "neither a file nor a basic board"),
        ({"max_turns": 5}, "cannot change max_turns"),
        ("basic-tiny-2p", "Give a dictionary"),
    ]:
        with pytest.raises(LeitaiError, match=words):
            env.reset(options=options)
    with pytest.warns(UserWarning, match="only the option 'board', not 'boards'"):
        env.reset(options={"boards": [wide]})


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ([], "a list of them"),
        (["basic-tiny-2p", "basic-small-3p"], "Make an environment for each"),
        (GeneratedBoards(rows=3, cols=3), "No board can be generated"),
        (GeneratedBoards(options={"lava": 1}), "lava"),
    ],
)
def test_bad_boards_are_refused_at_once(board, words):
    with pytest.raises(LeitaiError, match=words):
        parallel_env("ants", board=board)
