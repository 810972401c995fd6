"""Models at the command line, and the examples of docs/researchers/models.md."""

import base64
import json
import re
import shlex

import numpy as np
import pytest
from typer.testing import CliRunner

from leitai.v1.entries_pb2 import GetVersionResponse, Version
from leitai_authoring.bot.packing import pack
from leitai_cli.author.model.drawing import draw_tensor
from leitai_cli.main import build_app
from leitai_cli.site.submit import outcome
from leitai_core.errors import LeitaiError
from leitai_core.models import folder as models
from leitai_core.models.adapters import Adapter
from leitai_core.models.faults import REMEDIES, ModelError
from leitai_core.models.manifest import InputSpec
from leitai_runner.bots.program import find_program
from leitai_runner.uploads.recipe import read_recipe
from leitai_runner.uploads.source import read_source
from tests.support.command import PATIENT, ROOT
from tests.support.models import (
    BOARD,
    INPUT,
    counter,
    files_of,
    node,
    scorer,
    seated,
    with_external_data,
    write_as_torch_does,
    write_model,
    write_plain_model,
)

PAGE = (ROOT / "docs/researchers/models.md").read_text()
LEAST, MANIFEST, REMEMBERING, _ = re.findall(r"(?s)```json\n(.*?)```", PAGE)


@pytest.fixture
def tensors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        words = ["model", "tensors", *map(str, arguments)]
        result = CliRunner().invoke(build_app(), words, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.stdout

    return run


def test_the_pages_manifest_shows_its_tensors_before_there_is_a_graph(tensors, tmp_path, ants):
    (tmp_path / "my-model").mkdir()
    (tmp_path / "my-model/manifest.json").write_text(MANIFEST)
    command, shown = re.findall(r"(?s)```console\n\$ (.*?)\n(.*?)```", PAGE)[0]
    printed = tensors(*shlex.split(command)[3:])
    assert printed.startswith(shown)
    reference = json.loads(ants.release.files["reference/observations.json"])
    view = reference["cases"][0]["views"][1]["view"]
    food, water = np.load(tmp_path / "view.npz")["board"][0]
    assert np.argwhere(food).tolist() == sorted(view["food"])
    runs = view["water"]["rle"]
    assert water.ravel().tolist() == np.repeat(runs[::2], runs[1::2]).tolist()
    drawn = [[mark == "#" for mark in line.split()[1]] for line in printed.splitlines()[-24:]]
    assert drawn == water.tolist()


def test_the_page_lists_every_code_and_its_memory_starts_as_zeros():
    assert [code for code in REMEDIES if f"| `{code}` |" not in PAGE] == []
    adapter = Adapter(InputSpec("before", "f32", [1, 4, "H", "W"], json.loads(REMEMBERING)), 1000)
    assert adapter.build({"size": [2, 3]}).array.tolist() == np.zeros((1, 4, 2, 3)).tolist()


def test_a_tensor_that_is_not_as_declared_is_shown_with_its_fault(tensors, tmp_path):
    write_model(tmp_path, inputs=[INPUT | {"adapter": {"cast": [BOARD, "f32"]}}])
    report = json.loads(tensors("ants", ".", "--case", "Two-Hills", "--json", code=1))
    assert [(it["dtype"], it["shape"]) for it in report["inputs"]] == [("f32", [1, 2, 48, 64])]
    assert [(it["input"], it["code"]) for it in report["faults"]] == [
        ("board", "MODEL_WRONG_DTYPE")
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("ants . --case huge", "Choose from: smallest, overrun"),
        ("ants . --tick 1", "Choose from: 0, 53"),
        ("ants . --seat 1", "BAD_FLAGS"),
        ("ants . --save manifest.json", "BAD_PATH"),
        ("ants nowhere", "is not a folder"),
    ],
)
def test_bad_input_says_what_to_give(tensors, tmp_path, arguments, words):
    write_model(tmp_path)
    with pytest.raises(LeitaiError, match=words):
        tensors(*arguments.split())


@pytest.mark.slow
def test_a_model_plays_and_its_replay_gives_back_its_actions_and_its_memory(leitai, tensors):
    graph, changes = counter()
    model = write_model(leitai.folder / "my model", graph, **changes)
    report = leitai.json("play", "ants", "idle", model, "--seed", 1, "--max-turns", 6, *PATIENT)
    replay, played = leitai.folder / report["replay"], leitai.replay(report)
    assert (played["seats"][1]["name"], played["seats"][1]["strikes"]) == ("my model", 0)
    assert [tick[1]["action"][0] == "-" for tick in played["ticks"]][::5] == [False, True]
    again = leitai.json("debug", replay, model, "--seat", 1)
    assert (again["compared"], again["differences"]) == (6, 0)
    shown = tensors("ants", model, "--replay", replay, "--seat", 1, "--tick", 4, "--json")
    assert json.loads(shown)["inputs"][1]["values"] == [4]


@pytest.mark.slow
def test_a_memory_that_is_drawn_at_random_follows_the_seats_seed(leitai, tensors, ants):
    graph, changes = counter()
    graph.graph.node[2].CopyFrom(node("RandomUniformLike", ["count"], ["memory"]))
    model = write_model(leitai.folder / "model", graph, **changes)
    report = leitai.json("play", "ants", "idle", model, "--max-turns", 2, *PATIENT)
    seat = seated(model, ants, leitai.replay(report)["seats"][1]["seed"])
    where = "--replay", leitai.folder / report["replay"], "--seat", 1, "--tick", 1
    shown = json.loads(tensors("ants", model, *where, "--json"))["inputs"][1]["values"]
    [case, *_] = json.loads(ants.release.files["reference/observations.json"])["cases"]
    seat.act(case["views"][0]["view"])
    drawn = base64.b64decode(seat.prepare({})[0]["memory"]["tensor"]["data"])
    assert shown == np.frombuffer(drawn, np.float32).tolist()


@pytest.mark.slow
def test_a_failed_turn_is_a_strike_after_which_a_model_has_its_last_memory(leitai, tensors):
    graph, changes = counter()
    # From its third turn on, the memory's adapter gives no tensor.
    count = changes["inputs"][1]
    is_two = {"in": [2, {"to_list": [count["adapter"]]}]}
    count["adapter"] = {"if": [is_two, "nothing", count["adapter"]]}
    model = write_model(leitai.folder / "model", graph, **changes)
    ran = leitai("play", "ants", model, "idle", "--max-turns", 4, "--json", *PATIENT)
    report = json.loads(ran.stdout)
    turns = [tick[0] for tick in leitai.replay(report)["ticks"]]
    assert [turn.get("strike") for turn in turns] == [None, None, "bad_action", "bad_action"]
    assert ran.stderr.count("which is no tensor") == 1
    where = "--replay", leitai.folder / report["replay"], "--tick", 3, "--json"
    [fault] = json.loads(tensors("ants", model, *where, code=1))["faults"]
    assert fault["code"] == "ADAPTER_INVALID"


@pytest.mark.slow
def test_what_torch_exports_by_default_plays(leitai):
    model = write_as_torch_does(leitai.folder / "model")
    report = leitai.json("play", "ants", model, "idle", "--max-turns", 2, *PATIENT)
    assert [tick[0]["action"] for tick in leitai.replay(report)["ticks"]] == [["W"], ["W"]]


def test_the_encodings_arrays_are_shown_or_those_that_a_graph_takes(tensors, tmp_path):
    (tmp_path / "manifest.json").write_text(LEAST)
    shown = json.loads(tensors("skirmish", ".", "--tick", 41, "--json"))["inputs"]
    shapes = {each["name"]: each["shape"][1:] for each in shown}
    assert shapes.keys() > {"units", "action_mask"}
    write_plain_model(tmp_path, scorer({"action_mask": shapes["action_mask"]})[0])
    [taken] = json.loads(tensors("skirmish", ".", "--tick", 41, "--json"))["inputs"]
    assert taken == next(it for it in shown if it["name"] == "action_mask") | {"dtype": "f32"}


@pytest.mark.slow
def test_check_gives_admissions_code(leitai):
    write_model(leitai.folder / "m", with_external_data())
    [fault] = leitai.json("check", "ants", "m", *PATIENT, code=1)["faults"]
    assert (fault["code"], fault["message"], fault["remedy"]) == (
        "MODEL_EXTERNAL_DATA",
        "The tensor 'kernel' is in another file.",
        REMEDIES["MODEL_EXTERNAL_DATA"],
    )


def test_only_a_models_two_files_are_uploaded_whatever_git_ignores(tmp_path):
    write_model(tmp_path)
    (tmp_path / ".gitignore").write_text("*.onnx")
    (tmp_path / "games").mkdir()
    upload = pack(tmp_path)
    assert (read_source(upload.data), upload.left_out) == (files_of(), [".gitignore", "games/"])
    (tmp_path / "games/manifest.json").write_text("{}")
    (tmp_path / "games/model.onnx").symlink_to(tmp_path / "model.onnx")
    with pytest.raises(LeitaiError, match="is a link out of"):
        pack(tmp_path / "games")
    with pytest.raises(LeitaiError, match="Name the folder"):
        pack(tmp_path / "model.onnx")


def test_submit_tells_a_models_fault_once():
    fault = ModelError("MODEL_NAN", "It has NaN")
    version = Version(state="rejected", code=fault.code, message=fault.cause, remedy=fault.remedy)
    told = "\n".join(outcome("", GetVersionResponse(version=version, log=fault.for_the_log())))
    assert [told.count(each) for each in (fault.code, fault.cause, fault.remedy)] == [1, 1, 1]
    assert outcome("", GetVersionResponse(version=version, log="Killed"))[0] == "  | Killed"


def test_a_python_bot_with_a_network_of_its_own_is_no_model(ants):
    files = files_of() | {"bot.py": b"", "manifest.json": b'{"layers": 3}'}
    assert read_recipe(files, ants.release.cartridge).run == ["bot.py"]
    files = files_of() | {"bot.py": b"", "bot.toml": b'run = "bot.py"'}
    assert read_recipe(files, ants.release.cartridge).run == ["bot.py"]


def test_what_a_model_lacks_is_said_before_it_is_started(ants, tmp_path, monkeypatch):
    def refused(bot, words):
        with pytest.raises(LeitaiError, match=words):
            find_program(str(bot), ants.release.cartridge, ants.folder)

    refused(write_model(tmp_path) / "model.onnx", "Name the folder")
    monkeypatch.setattr(models, "LIBRARIES", ["not_installed"])
    refused(tmp_path, "`onnx` extra")
    (tmp_path / "model.onnx").rename(tmp_path / "net.onnx")
    refused(tmp_path, "There is no model.onnx")


def test_planes_are_drawn_as_marks_as_digits_or_on_a_scale():
    planes = np.zeros((3, 1, 9))
    planes[:, 0, :4] = [[1, 0, 1, 0], [7, 0, 1, 0], [-2, 2, 0.1, np.inf]]
    assert draw_tensor(planes, 40)[1:] == [
        "",
        "[0]            [1]",
        "#.#......      7.1......",
        "",
        "[2] 1=-2 9=2",
        "195?.....",
    ]
    assert draw_tensor(np.zeros((0, 2)), 80) == ["It is empty."]
    assert "too large to draw" in draw_tensor(np.zeros((65, 65)), 80)[0]
