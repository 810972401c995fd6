"""Small model entries, made of real graphs."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from leitai._driver import match_of
from leitai.v1.seat_pb2 import Start
from leitai_core.archives import write_files
from leitai_core.models.model import Model
from leitai_core.models.playing import Seat

F32, I8, I64 = TensorProto.FLOAT, TensorProto.INT8, TensorProto.INT64
node, value = helper.make_node, helper.make_tensor_value_info
SIZE = {"var": "size"}
BOARD = {
    "reshape": [
        {
            "stack": [
                [
                    {"scatter": [{"var": "food"}, SIZE, "i8"]},
                    {"rle_expand": [{"var": "vis.rle"}, SIZE, "i8"]},
                ],
                0,
            ]
        },
        {"merge": [[1, 2], SIZE]},
    ]
}
INPUT = {"name": "board", "dtype": "i8", "shape": [1, 2, "H", "W"], "adapter": BOARD}
OUTPUT = {"name": "policy", "dtype": "f32", "shape": [1, 5, "H", "W"]}
MANIFEST = {
    "abi": "orion:model@1.0.0",
    "name": "me.first",
    "version": "1",
    "format": "onnx",
    "inputs": [INPUT],
    "outputs": [OUTPUT],
    "probe_dims": {"H": 128, "W": 128},
}
"""The format's own example."""


def constant(name, values, dtype=np.float32):
    return numpy_helper.from_array(np.array(values, dtype), name)


def model_of(nodes, inputs, outputs, weights=(), opset=17, domains=(), functions=()):
    graph = helper.make_graph(nodes, "test", inputs, outputs, weights)
    opsets = [helper.make_opsetid("", opset), *(helper.make_opsetid(each, 1) for each in domains)]
    return helper.make_model(graph, opset_imports=opsets, functions=functions)


def forager(*then, weights=(), inputs=(), outputs=(), **more):
    """Steps towards food that is two cells off in a straight line, and otherwise goes west.

    The nodes in `then` lead from its `scores` to `policy`.
    """
    kernel = np.zeros((5, 2, 5, 5))
    for channel, (row, col) in enumerate([(0, 2), (2, 4), (4, 2), (2, 0)]):
        kernel[channel, 0, row, col] = 1
    return model_of(
        [
            node("Cast", ["board"], ["planes"], to=F32),
            node("Conv", ["planes", "kernel", "bias"], ["scores"], pads=[2] * 4),
            *(then or [node("Identity", ["scores"], ["policy"])]),
        ],
        [value("board", I8, [1, 2, "H", "W"]), *inputs],
        [value("policy", F32, [1, 5, "H", "W"]), *outputs],
        [constant("kernel", kernel), constant("bias", [0, 0, 0, 0.5, 0]), *weights],
        **more,
    )


def files_of(graph=None, **changes):
    """`graph` is a model or its bytes, and `changes` are to the manifest."""
    graph = forager() if graph is None else graph
    return {
        "model.onnx": graph if isinstance(graph, bytes) else graph.SerializeToString(),
        "manifest.json": json.dumps(MANIFEST | changes, indent=1).encode(),
    }


def write_model(folder, graph=None, **changes):
    write_files(files_of(graph, **changes), folder)
    return folder


def seated(folder, game, seed=0, probe_ms=None):
    model = Model(folder, game.folder, game.release.cartridge, seed=seed)
    if probe_ms:
        model.probe(probe_ms)
    return Seat(model, match_of(Start(bot_seed=seed)))


def counter():
    """A forager that counts its turns in `memory`, and tires. With its manifest's changes."""
    graph = forager(
        node("Add", ["count", "one"], ["memory"]),
        node("Mul", ["memory", "rest"], ["tired"]),
        node("Add", ["scores", "tired"], ["policy"]),
        weights=[constant("one", [1]), constant("rest", np.reshape([0, 0, 0, 0, 0.32], (5, 1, 1)))],
        inputs=[value("count", F32, [1])],
        outputs=[value("memory", F32, [1])],
    )
    adapter = {"var": ["memory", {"zeros": [[1], "f32"]}]}
    return graph, {
        "inputs": [INPUT, {"name": "count", "dtype": "f32", "shape": [1], "adapter": adapter}],
        "outputs": [OUTPUT, {"name": "memory", "dtype": "f32", "shape": [1]}],
    }


def looping(times):
    """Each time takes it some microseconds."""
    ends = [
        [value(f"go{end}", TensorProto.BOOL, []), value(f"x{end}", F32, None)] for end in (0, 1)
    ]
    steps = [node("Identity", ["go0"], ["go1"]), node("Sin", ["x0"], ["x1"])]
    body = helper.make_graph(steps, "body", [value("step", I64, []), *ends[0]], ends[1])
    return forager(
        node("Loop", ["times", "go", "scores"], ["policy"], body=body),
        weights=[constant("times", times, np.int64), constant("go", True, bool)],
    )


def with_external_data():
    graph = forager()
    elsewhere(graph.graph.initializer[0])
    return graph


def elsewhere(tensor):
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")
    return tensor


def write_plain_model(folder, graph):
    """Write a model that leaves everything to its graph and the game's encoding."""
    manifest = b'{"abi": "orion:model@1.0.0"}'
    write_files({"model.onnx": graph.SerializeToString(), "manifest.json": manifest}, folder)
    return folder


def scorer(shapes, seed=0):
    """A graph for arrays of these shapes, and the same function in NumPy, which is exact.

    It takes every array, and the sum of them all shuffles its scores.
    """
    weights = np.random.default_rng(seed).integers(1, 1009, (1, *shapes["action_mask"]))
    nodes = []
    for name in shapes:
        nodes.append(node("Ceil", [name], [f"{name} up"]))
        nodes.append(node("ReduceSum", [f"{name} up"], [f"{name} sum"], keepdims=0))
    nodes += [
        node("Sum", [f"{name} sum" for name in shapes], ["total"]),
        node("Cast", ["total"], ["whole"], to=I64),
        node("Mul", ["whole", "weights"], ["product"]),
        node("Mod", ["product", "prime"], ["scores"]),
    ]
    graph = model_of(
        nodes,
        [value(name, F32, [1, *shape]) for name, shape in shapes.items()],
        [value("scores", I64, weights.shape), value("total", F32, [])],
        [constant("weights", weights, np.int64), constant("prime", 1009, np.int64)],
        opset=20,
    )
    return (
        graph,
        lambda seen: weights[0] * sum(int(np.ceil(seen[it]).sum()) for it in shapes) % 1009,
    )


def write_as_torch_does(folder):
    """Write a forager as torch.onnx.export does by default: in two files, with stack traces."""
    graph = forager(opset=20)
    for each in graph.graph.node:
        each.metadata_props.add(key="pkg.torch.onnx.stack_trace", value='File "/home/ada/net.py"')
    graph.metadata_props.add(key="licence", value="MIT")
    write_model(folder)
    external = {"save_as_external_data": True, "location": "model.onnx.data", "size_threshold": 0}
    onnx.save(graph, folder / "model.onnx", **external)
    return folder
