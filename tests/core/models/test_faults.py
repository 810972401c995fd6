"""Each thing that is wrong with a model has its code. Other tests take some to a ladder."""

import json
import os
from functools import reduce

import numpy as np
import pytest
from onnx import TensorProto, helper

from leitai_core.models.faults import MAX_MODEL_BYTES, ModelError, logged_fault
from tests.support.models import (
    BOARD,
    F32,
    INPUT,
    MANIFEST,
    OUTPUT,
    constant,
    counter,
    elsewhere,
    forager,
    looping,
    node,
    seated,
    value,
    with_external_data,
    write_model,
)

PASS_ON = node("Identity", ["scores"], ["policy"])
CUSTOM = node("Gelu", ["scores"], ["policy"], domain="com.microsoft")
FAR = elsewhere(constant("far", [1]))
SPARSE = helper.make_sparse_tensor(FAR, constant("at", [0], np.int64), [4])
TEXT = json.dumps(MANIFEST)


@pytest.fixture
def refusal(ants, cases, tmp_path):
    """Does in this process what admission has the player do."""

    def admit(graph=None, *, spoil=lambda folder: None, turn_ms=60_000, **changes):
        spoil(write_model(tmp_path, graph, **changes))

        def run():
            for views in cases.values():
                probes = turn_ms < 60_000 or views is cases["largest"]
                model = seated(tmp_path, ants, probe_ms=probes and turn_ms)
                for view in views:
                    model.act(view)

        with pytest.raises(ModelError) as caught:
            run()
        assert str(logged_fault(f"before\n{caught.value.for_the_log()}\n")) == str(caught.value)
        return caught.value.code, caught.value.cause

    return admit


def is_(found, code, words):
    return found[0] == code and words in found[1]


def in_a_branch(inner):
    branch = helper.make_graph([inner], "branch", [], [value(inner.output[0], F32, None)])
    choice = node("If", ["yes"], ["chosen"], then_branch=branch, else_branch=branch)
    return forager(choice, PASS_ON, weights=[constant("yes", True, bool)])


def in_a_function(inner, domain="mine", name="Mine", opset=17):
    opsets = [helper.make_opsetid("", opset)]
    function = helper.make_function(domain, name, ["scores"], inner.output, [inner], opsets)
    call = node(name, ["scores"], ["policy"], domain=domain)
    return forager(call, domains=[domain], functions=[function])


def with_sparse_weights():
    graph = forager()
    graph.graph.sparse_initializer.append(SPARSE)
    return graph


def reshaped(graph, shape):
    graph.graph.output[0].CopyFrom(value("policy", F32, shape))
    return graph


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "line 1 column 1"),
        ("[]", "Expected `object`"),
        (TEXT[:-1] + ",}", "line 1 column"),
        (TEXT[:-1] + ', "name": "x"}', "'name' twice"),
        (TEXT[:-1] + ', "NAME": "x"}', "'name' twice"),
        (TEXT.replace("128", "NaN"), "no NaN"),
        (TEXT.replace("128", "9" * 5000), "digits"),
        (TEXT.replace("me.first", r"\ud800"), "surrogate"),
        ("[" * 100_000, "100 levels"),
        (TEXT + " " * 2**20, "over 1,048,576 bytes"),
    ],
    ids=range(10),
)
def test_a_manifest_that_is_not_plain_json(refusal, text, words):
    found = refusal(spoil=lambda folder: (folder / "manifest.json").write_text(text))
    assert is_(found, "MODEL_BAD_MANIFEST", words), found


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"abi": "orion:model@2.0.0"}, "$.abi"),
        ({"format": "pickle"}, "$.format"),
        ({"inputs": []}, "$.inputs"),
        ({"inputs": [INPUT, INPUT]}, "'board' twice"),
        ({"inputs": [INPUT | {"dtype": "float32"}]}, "f32"),
        ({"inputs": [INPUT | {"shape": [-1, 2]}]}, "$.inputs[0].shape[0]"),
        ({"outputs": [OUTPUT | {"name": "a"}, OUTPUT | {"name": "b"}]}, "named 'policy'"),
        ({"probe_dims": {"H": 8}}, "no size for W"),
        ({"probe_dims": {"H": 10**6, "W": 10**6}}, "16,777,216 elements"),
        ({"notes": reduce(lambda inner, _: [inner], range(100), 0)}, "100 levels"),
    ],
)
def test_a_manifest_that_says_the_wrong_thing(refusal, changes, words):
    assert is_(found := refusal(**changes), "MODEL_BAD_MANIFEST", words), found


@pytest.mark.parametrize(
    ("adapter", "code", "words"),
    [
        ({"conv": []}, "ADAPTER_INVALID", "unknown operator `conv`"),
        ({"now": []}, "ADAPTER_INVALID", "`now`"),
        ({"var": "size"}, "ADAPTER_INVALID", "[24,24], which is no tensor"),
        ("board", "ADAPTER_INVALID", "no tensor"),
        ({"scatter": [{"var": "fod"}, [2, 2], "i8"]}, "ADAPTER_INVALID", "no 'fod', only size"),
        ({"zeros": [[10**6, 10**6], "i8"]}, "ADAPTER_OVER_BUDGET", "1,000,000 operations"),
        ({"try": [{"zeros": [[10**6], "i8"]}, BOARD]}, "ADAPTER_OVER_BUDGET", "in `zeros`"),
        ({"cast": [BOARD, "f32"]}, "MODEL_WRONG_DTYPE", "as f32, and the model declares i8"),
        ({"zeros": [[1, 2, 9, 9], "bf16"]}, "MODEL_WRONG_DTYPE", "as bf16"),
        (BOARD["reshape"][0], "MODEL_WRONG_SHAPE", "as [2, 24, 24], and the model declares [1, 2,"),
        ({"zeros": [[1, 2, 24, 24], "i8"]}, "MODEL_WRONG_SHAPE", "`mine` has the cell"),
    ],
)
def test_an_adapter(refusal, adapter, code, words):
    assert is_(found := refusal(inputs=[INPUT | {"adapter": adapter}]), code, words), found


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (forager(CUSTOM, domains=["com.microsoft"]), "'Gelu' is a custom one, of 'com.microsoft'"),
        (forager(node("Gelu", ["scores"], ["policy"])), "Opset 17 has no operator 'Gelu'"),
        (forager(node("Affine", ["scores"], ["policy"])), "no operator 'Affine'"),
        (forager(node("a\nb\x1b", ["scores"], ["policy"])), "no operator"),
        (in_a_branch(CUSTOM), "com.microsoft"),
        (in_a_function(CUSTOM), "com.microsoft"),
        (in_a_function(PASS_ON, "com.microsoft", "Gelu"), "com.microsoft"),
    ],
    ids=range(7),
)
def test_an_unknown_operator_anywhere(refusal, graph, words):
    assert is_(found := refusal(graph), "MODEL_UNKNOWN_OPERATOR", words), found


@pytest.mark.parametrize(
    "graph", [forager(opset=6), forager(opset=22), in_a_function(PASS_ON, opset=22)], ids=range(3)
)
def test_an_opset_out_of_range(refusal, graph):
    assert is_(found := refusal(graph), "MODEL_BAD_OPSET", "uses opset"), found


@pytest.mark.parametrize(
    "graph",
    [
        with_external_data(),
        with_sparse_weights(),
        forager(node("Constant", [], ["c"], value=FAR), PASS_ON),
        forager(node("Constant", [], ["c"], sparse_value=SPARSE), PASS_ON),
        in_a_branch(node("Constant", [], ["c"], value=FAR)),
        in_a_function(node("Constant", [], ["c"], value=FAR)),
    ],
    ids=range(6),
)
def test_external_data_anywhere(refusal, graph):
    assert is_(found := refusal(graph), "MODEL_EXTERNAL_DATA", "in another file"), found


def test_a_file_cut_at_any_length_or_of_another_kind(refusal):
    whole = forager().SerializeToString()
    lengths = {*range(8), *range(0, len(whole), 97), *range(len(whole) - 8, len(whole))}
    for data in [*(whole[:length] for length in lengths), b"PK\x03\x04 weights", TEXT.encode()]:
        assert is_(found := refusal(data), "MODEL_UNREADABLE", "cut short or is not"), found
    assert "Git LFS" in refusal(b"version https://git-lfs.github.com/spec/v1\n")[1]


def test_graphs_nested_too_deep(refusal):
    graph = forager()
    inner = graph.graph
    for _ in range(200):
        inner = inner.node.add(op_type="If").attribute.add(name="then_branch").g
    assert refusal(graph)[0] == "MODEL_UNREADABLE"


def test_a_file_that_is_too_large(refusal):
    found = refusal(spoil=lambda folder: os.truncate(folder / "model.onnx", MAX_MODEL_BYTES + 1))
    assert is_(found, "MODEL_TOO_LARGE", "134,217,729 bytes"), found


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"inputs": [INPUT | {"name": "x"}]}, "MODEL_MISMATCH", "inputs are ['board'], and"),
        ({"outputs": [OUTPUT | {"name": "y"}]}, "MODEL_MISMATCH", "the manifest's are ['y']"),
        ({"inputs": [INPUT | {"dtype": "u8"}]}, "MODEL_WRONG_DTYPE", "takes 'board' as i8"),
        ({"outputs": [OUTPUT | {"dtype": "f64"}]}, "MODEL_WRONG_DTYPE", "gives 'policy' as f32"),
        ({"inputs": [INPUT | {"shape": [1, 3, "H", "W"]}]}, "MODEL_WRONG_SHAPE", "graph takes"),
        ({"outputs": [OUTPUT | {"shape": ["H", 5]}]}, "MODEL_WRONG_SHAPE", "as [1, 5, H, W]"),
        ({"inputs": [INPUT | {"shape": [1, 2, "H", "H"]}]}, "MODEL_WRONG_SHAPE", "already 48"),
        ({"outputs": [OUTPUT | {"shape": [1, 5, "W", "H"]}]}, "MODEL_WRONG_SHAPE", "already 64"),
    ],
)
def test_a_manifest_that_disagrees_with_the_graph(refusal, changes, code, words):
    assert is_(found := refusal(**changes), code, words), found


def test_a_graph_that_was_exported_for_one_size(refusal):
    graph = forager()
    graph.graph.input[0].CopyFrom(value("board", TensorProto.INT8, [1, 2, 24, 24]))
    assert is_(found := refusal(graph), "MODEL_WRONG_SHAPE", "board [1, 2, 36, 36]"), found


def test_a_head_that_the_game_cannot_read(refusal):
    planes = reshaped(forager(node("Relu", ["planes"], ["policy"])), [1, 2, "H", "W"])
    found = refusal(planes, outputs=[OUTPUT | {"shape": [1, 2, "H", "W"]}])
    assert is_(found, "MODEL_WRONG_SHAPE", "reads [1, 5, H, W] or [N, 5]"), found
    flat = node("Reshape", ["scores", "rows"], ["policy"])
    rows = reshaped(forager(flat, weights=[constant("rows", [-1, 5], np.int64)]), ["N", 5])
    found = refusal(rows, outputs=[OUTPUT | {"shape": ["N", 5]}])
    assert is_(found, "MODEL_WRONG_SHAPE", "[576, 5], and `mine` lists 1"), found


def test_a_graph_that_does_not_load_or_fails_only_in_the_probe(refusal):
    found = refusal(forager(node("Add", ["scores", "nothing"], ["policy"])))
    assert is_(found, "MODEL_BAD_GRAPH", "'nothing'"), found
    looks_up = forager(
        node("Shape", ["scores"], ["sizes"]),
        node("Gather", ["table", "sizes"], ["found"]),
        node("ReduceSum", ["found"], ["sum"]),
        node("Add", ["scores", "sum"], ["policy"]),
        weights=[constant("table", np.zeros(125))],
    )
    found = refusal(looks_up)
    assert is_(found, "MODEL_BAD_GRAPH", "At `probe_dims`, the graph fails on board [1, 2, 128, 1")
    assert ".cc" not in found[1]


def test_nan_where_the_head_is_read(refusal):
    found = refusal(forager(node("Div", ["scores", "scores"], ["policy"])))
    assert is_(found, "MODEL_NAN", "the cell [20, 8]"), found


def test_a_memory_that_outgrows_its_limit(refusal):
    graph, changes = counter()
    graph.graph.node[2].CopyFrom(node("Tile", ["count", "times"], ["memory"]))
    graph.graph.node[3].input[0] = "one"
    graph.graph.initializer.append(constant("times", [65], np.int64))
    graph.graph.input[1].CopyFrom(value("count", F32, ["M"]))
    graph.graph.output[1].CopyFrom(value("memory", F32, ["L"]))
    changes["inputs"][1]["shape"], changes["outputs"][1]["shape"] = ["M"], ["L"]
    found = refusal(graph, **changes, probe_dims={"H": 8, "W": 8, "M": 1})
    assert is_(found, "MODEL_MEMORY_TOO_LARGE", "1,098,500 bytes"), found


def test_the_probe_of_a_long_loop_is_stopped(refusal):
    found = refusal(looping(10**6), turn_ms=20)
    assert is_(found, "MODEL_TOO_SLOW", "over the 20 ms of a turn on board [1, 2, 128, 128]"), found


@pytest.mark.parametrize(
    ("output", "is_declared", "key", "words"),
    [
        ("bee_memory", True, "bee_memory", "output 'bee_memory' is declared"),
        ("hidden", True, "memory", "output 'hidden' is declared"),
        ("Memory", True, "memory", "output 'Memory' is declared"),
        ("value", True, "value", "reads 'value'"),
        ("hidden", False, "hidden", "reads 'hidden'"),
        ("memory", False, "memory", "reads 'memory'"),
        ("memory", True, "ant_memory", "reads 'ant_memory'"),
    ],
)
def test_state_that_is_never_carried_is_refused(refusal, output, is_declared, key, words):
    graph, changes = counter()
    if output != "memory":
        graph.graph.node.append(node("Identity", ["memory"], [output]))
        graph.graph.output[1].name = output
    changes["outputs"][1:] = [changes["outputs"][1] | {"name": output}] * is_declared
    changes["inputs"][1]["adapter"]["var"][0] = key
    assert is_(refusal(graph, **changes), "MODEL_NOT_CARRIED", words)


def test_an_adapter_of_the_memory_needs_a_default(refusal):
    graph, changes = counter()
    changes["inputs"][1]["adapter"] = {"var": "memory"}
    assert is_(refusal(graph, **changes), "ADAPTER_INVALID", "a first view never has")


def test_a_critics_value_that_nothing_reads_is_ignored(ants, cases, tmp_path):
    mean = node("ReduceMean", ["scores"], ["value"], keepdims=0)
    graph = forager(PASS_ON, mean, outputs=[value("value", F32, [])])
    write_model(tmp_path, graph, outputs=[OUTPUT, {"name": "value", "dtype": "f32", "shape": []}])
    assert seated(tmp_path, ants).act(cases["smallest"][0])
