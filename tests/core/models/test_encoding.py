"""Models that are played through a game's encoding."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import leitai_env
from leitai._driver import match_of
from leitai.v1.seat_pb2 import Observation, Start
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import find_game
from leitai_core.models.encoding import EncodedView
from leitai_core.models.faults import ModelError
from leitai_core.models.manifest import InputSpec
from leitai_core.models.model import Model
from leitai_core.models.playing import Seat
from leitai_core.models.seats import ModelFolder
from tests.support import releases
from tests.support.command import ROOT
from tests.support.models import F32, model_of, node, scorer, value, write_plain_model


def best(scores, mask):
    return np.where(mask, scores, -1).argmax(axis=0)


def actions_in(path):
    return [
        [turn and turn.get("action") for turn in tick]
        for tick in json.loads(path.read_text())["ticks"]
    ]


@pytest.mark.parametrize("game", ["ants", "chess", "skirmish"])
def test_a_model_plays_the_match_that_its_network_plays_in_the_environment(game, tmp_path):
    both = leitai_env.parallel_env(game, max_turns=30)
    shapes = {name: space.shape for name, space in both.observation_space("seat_1").items()}
    graph, scores = scorer(shapes)
    folder = write_plain_model(tmp_path / "model", graph)
    one = leitai_env.parallel_env(game, max_turns=30, bots={1: folder})
    for env, name in [(both, "both.json"), (one, "one.json")]:
        seen, _ = env.reset(seed=1)
        while env.agents:
            choices = {it: best(scores(seen[it]), seen[it]["action_mask"]) for it in env.agents}
            seen, *_ = env.step(choices)
        env.save_replay(tmp_path / name)
    played = actions_in(tmp_path / "one.json")
    assert played == actions_in(tmp_path / "both.json")
    assert len({json.dumps(tick[1]) for tick in played}) > 2


def encoded(mask, **arrays):
    return EncodedView({"action_mask": np.array([mask]), **arrays}, np.ndarray.tolist)


@given(st.integers(0, 2**32), st.sampled_from([np.float16, np.float32, np.float64]))
def test_the_choice_is_the_first_of_the_highest_that_the_mask_allows(seed, dtype):
    random = np.random.default_rng(seed)
    head = random.choice([-np.inf, -1, 0, np.inf], (4, 6)).astype(dtype)
    mask = random.integers(0, 2, (4, 6)) | np.eye(4, dtype=int)[random.integers(0, 4, 6)].T
    wanted = [max(np.flatnonzero(mask[:, at]), key=head[:, at].__getitem__) for at in range(6)]
    head[(mask == 0) | (mask.sum(axis=0) == 1)] = np.nan
    assert encoded(mask).choose(head[None]) == wanted


@pytest.mark.parametrize(
    ("head", "words"),
    [
        ([[0, np.nan, 0]], r"NaN at \[0, 1\]. .*MODEL_NAN"),
        ([0, 1, 0], r"is \[3\], and `action_mask` is \[1, 3\]. .*MODEL_WRONG_SHAPE"),
    ],
)
def test_a_head_that_cannot_be_read(head, words):
    with pytest.raises(ModelError, match=words):
        encoded([1, 1, 0]).choose(np.array(head))


@pytest.mark.parametrize(
    ("name", "dtype", "words"),
    [
        ("x", "f32", r"arrays are \['action_mask', 'units'\]. .*MODEL_MISMATCH"),
        ("units", "i8", "has fractions, .*MODEL_WRONG_DTYPE"),
    ],
)
def test_an_input_that_the_encoding_cannot_give(name, dtype, words):
    with pytest.raises(ModelError, match=words):
        encoded([1], units=np.array([[0.5]])).tensor(InputSpec(name, dtype, [1, 1]))


def passing_on(shape):
    ends = [value("action_mask", F32, shape)], [value("scores", F32, shape)]
    return model_of([node("Identity", ["action_mask"], ["scores"])], *ends)


def test_one_folder_plays_boards_of_several_sizes(tmp_path, ants, cases):
    write_plain_model(tmp_path, passing_on([1, 5, None, None]))
    folder = ModelFolder(tmp_path, ants.folder, ants.release.cartridge)
    for view in (cases[name][-1] for name in ("two-hills", "smallest")):
        driver = folder.start(Start(players=2, rows=view["size"][0], cols=view["size"][1]))
        driver.observe(Observation(view_json=json.dumps(view)))
        assert len(json.loads(driver.act())) == len(view["mine"]) > 0


def test_a_graph_that_gives_no_shape_needs_its_manifest_to(tmp_path, ants):
    with pytest.raises(ModelError, match="must declare 'action_mask'"):
        Model(write_plain_model(tmp_path, passing_on(None)), ants.folder, ants.release.cartridge)


@pytest.mark.parametrize(
    ("encoding", "has_policy", "words"),
    [
        (None, False, "GAME_TAKES_NO_MODELS"),
        (None, True, "has no adapter, and ants has no encoding"),
        ("nowhere:Encoding", False, "cannot be imported.*BAD_ENCODING"),
    ],
)
def test_a_game_without_a_working_encoding(tmp_path, ants, encoding, has_policy, words):
    cartridge = ants.release.cartridge
    extras, policy = replace(cartridge.extras, encoding=encoding), cartridge.policy
    cartridge = replace(cartridge, extras=extras, policy=policy if has_policy else None)
    with pytest.raises(LeitaiError, match=words):
        Model(write_plain_model(tmp_path, passing_on([1, 5])), ants.folder, cartridge)


def test_a_view_that_the_encoding_fails_on_is_not_the_models_fault(tmp_path):
    game = find_game("chess")
    model = Model(
        write_plain_model(tmp_path, passing_on([1, 5])), game.folder, game.release.cartridge
    )
    with pytest.raises(LeitaiError, match="BAD_ENCODING"):
        Seat(model, match_of(Start())).act({})


def test_a_starter_games_encoding_plays_where_gymnasium_is_not_installed(tmp_path):
    write_plain_model(tmp_path, passing_on([1, 7]))
    releases.write(tmp_path, releases.files(cartridge={"extras": {"encoding": "mine:Encoding"}}))
    shutil.copy(ROOT / "cartridges/templates/python/learning/encoding.py", tmp_path / "mine.py")
    script = """
import pathlib, sys
sys.modules["gymnasium"] = None
from leitai.v1.seat_pb2 import Observation, Start
from leitai_core.game.manifests import Cartridge, parse_manifest
from leitai_core.models.seats import ModelFolder
here = pathlib.Path()
cartridge = parse_manifest(Cartridge, (here / "cartridge.json").read_bytes())
driver = ModelFolder(here, here, cartridge).start(Start(players=2, rows=6, cols=7))
driver.observe(Observation(view_json='{"columns": [], "legal": [4]}'))
print(driver.act())
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert ran.stdout.strip() == b"4", ran.stderr
