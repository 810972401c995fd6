"""Models that work."""

import codecs
import itertools
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper

from leitai_core.game.manifests import Policy
from leitai_core.models import network
from leitai_core.models.adapters import Adapter
from leitai_core.models.faults import ModelError
from leitai_core.models.manifest import InputSpec
from leitai_core.models.policy import choose
from tests.support.models import (
    F32,
    I64,
    INPUT,
    MANIFEST,
    OUTPUT,
    constant,
    counter,
    forager,
    model_of,
    node,
    seated,
    value,
    write_model,
)

VIEW = {
    "size": [12, 20],
    "mine": [[3, 3], [3, 10], [8, 3], [8, 10], [8, 17]],
    "food": [[1, 3], [3, 12], [10, 3], [8, 8]],
    "vis": {"rle": [1, 240]},
}
MOVES = ["N", "E", "S", "W", "W"]


@pytest.fixture
def load(ants, tmp_path):
    return lambda *graph, seed=0, probe_ms=None, **changes: seated(
        write_model(tmp_path, *graph, **changes), ants, seed, probe_ms
    )


def by_row(nodes, weights):
    """A graph, and changes to the manifest, for a head with a row for each cell."""
    ends = [value("mine", I64, ["N", 2])], [value("moves", F32, ["N", 5])]
    adapter = {"tensor": [{"var": "mine"}, "i64"]}
    return model_of(nodes, *ends, weights), {
        "inputs": [{"name": "mine", "dtype": "i64", "shape": ["N", 2], "adapter": adapter}],
        "outputs": [{"name": "moves", "dtype": "f32", "shape": ["N", 5]}],
        "probe_dims": {"N": 500},
    }


def test_the_formats_example_is_read_at_each_cell_on_a_board_of_any_size(load, cases):
    model = load(probe_ms=60_000)
    assert model.act(VIEW) == MOVES
    for view in (view for views in cases.values() for view in views):
        assert len(model.act(view)) == len(view["mine"])


@pytest.mark.parametrize("remembers", [False, True])
def test_a_head_of_rows_is_read_row_by_row_even_if_there_are_none(load, remembers):
    nodes = [node("Cast", ["mine"], ["at"], to=F32), node("MatMul", ["at", "w"], ["moves"])]
    graph, changes = by_row(nodes, [constant("w", [[0, 0, 1, 0, 0], [0, 1, 0, 0, 0]])])
    if remembers:
        graph.graph.node.append(node("Identity", ["mine"], ["memory"]))
        graph.graph.output.append(value("memory", I64, ["N", 2]))
        changes["outputs"].append({"name": "memory", "dtype": "i64", "shape": ["N", 2]})
    model = load(graph, **changes)
    assert model.act({"mine": [[9, 1], [1, 9], [0, 0]]}) == ["S", "E", "N"]
    assert model.act({"mine": []}) == []
    if remembers:
        assert model.prepare({})[0]["memory"]["tensor"]["shape"] == [0, 2]


@pytest.mark.parametrize(
    ("lists", "declared", "shape"),
    [
        ({"var": "food"}, ["N", 2], (0, 2)),
        ([{"var": "food"}], [1, "N", 2], (1, 0, 2)),
        ([{"var": "food"}], [1, "N"], (1, 0)),
        ([1], ["N", 2], (1,)),
    ],
)
def test_only_an_empty_list_takes_its_inner_sizes_from_the_manifest(lists, declared, shape):
    adapter = Adapter(InputSpec("food", "i64", declared, {"tensor": [lists, "i64"]}), 1000)
    assert adapter.build({"food": []}).array.shape == shape


def test_memory_is_absent_at_first_and_then_comes_back_in_each_next_view(load):
    graph, changes = counter()
    model = load(graph, probe_ms=60_000, **changes)
    assert model.prepare(VIEW)[0] == VIEW
    assert [model.act(VIEW)[4] for _ in range(3)] == ["W", "-", "-"]
    three = {"tensor": {"dtype": "f32", "shape": [1], "data": "AABAQA=="}}
    assert model.prepare(VIEW)[0] == VIEW | {"memory": three}


def test_one_stall_does_not_fail_the_probe(load, monkeypatch):
    clock = itertools.chain([0], itertools.repeat(61))
    monkeypatch.setattr(network, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    load(probe_ms=60_000)
    clock = itertools.count(step=61)
    with pytest.raises(ModelError, match="MODEL_TOO_SLOW"):
        load(probe_ms=60_000)


def test_a_graph_that_draws_at_random_repeats_with_its_seed(load):
    graph = forager(node("RandomUniformLike", ["scores"], ["policy"]))

    def moves(seed):
        model = load(graph, seed=seed)
        return [model.act(VIEW) for _ in range(3)]

    assert moves(2**53 - 1) == moves(2**53 - 1) != moves(2)


def test_a_models_own_function_of_standard_operators_is_allowed(load):
    body, opsets = [node("Relu", ["x"], ["y"])], [helper.make_opsetid("", 17)]
    function = helper.make_function("mine", "Positive", ["x"], ["y"], body, opsets)
    call = node("Positive", ["scores"], ["policy"], domain="mine")
    graph = forager(call, domains=["mine", "ai.onnx.ml"], functions=[function])
    assert load(graph).act(VIEW) == MOVES


@pytest.mark.parametrize("opset", [7, 21])
def test_the_opsets_at_both_ends_play(load, opset):
    assert load(forager(opset=opset)).act(VIEW) == MOVES


@pytest.mark.parametrize(("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16")])
def test_files_as_windows_saves_them_and_people_type_them(ants, tmp_path, mark, encoding):
    folder = write_model(tmp_path / "my model")
    changes = {"format": "ONNX", "inputs": [INPUT | {"dtype": "I8"}], "notes": "é"}
    shouted = {key.upper(): each for key, each in (MANIFEST | changes).items()}
    shouted["OUTPUTS"] = [{key.title(): each for key, each in OUTPUT.items()}]
    text = json.dumps(shouted, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    (folder / "manifest.json").rename(folder / "Manifest.JSON").write_bytes(
        mark + text.encode(encoding)
    )
    (folder / "model.onnx").rename(folder / "MODEL.onnx")
    assert seated(folder, ants).act(VIEW) == MOVES


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 6))), st.integers(0, 2**32))
def test_both_forms_of_head_choose_the_first_of_the_highest(listed, seed):
    policy, cells = Policy(list("abcd"), "at"), np.array(listed, int).reshape(-1, 2)
    grid = np.random.default_rng(seed).choice([-np.inf, -1, 0, 2], (1, 4, 3, 7))
    rows = [grid[0, :, row, col].tolist() for row, col in listed]
    wanted = ["abcd"[scores.index(max(scores))] for scores in rows]
    assert choose(policy, grid, cells) == wanted
    assert choose(policy, np.array(rows).reshape(-1, 4), cells) == wanted


def test_a_runner_imports_nothing_that_reads_a_model():
    script = (
        "import sys, leitai_runner.work.jobs\n"
        "sys.exit(any(name.startswith(('onnx', 'datalogic')) for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_telemetry_is_off_before_onnxruntime_is_imported_whatever_the_environment_says():
    script = (
        "import os, sys\n"
        "class Watch:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'onnxruntime':\n"
        "            sys.exit(os.environ['ORT_DISABLE_TELEMETRY'])\n"
        "sys.meta_path.insert(0, Watch)\n"
        "os.environ['ORT_DISABLE_TELEMETRY'] = '0'\n"
        "import leitai_core.models.model"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b"1\n"
