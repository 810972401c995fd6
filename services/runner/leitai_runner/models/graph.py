"""Reads model.onnx, and refuses what a model may not hold, before any of it is run."""

import functools
import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from google.protobuf.message import DecodeError, Message

from leitai_runner.models.faults import MAX_MODEL_BYTES, OPSETS, ModelError
from leitai_runner.models.folder import GRAPH
from leitai_runner.models.manifest import Declared, Manifest
from leitai_runner.models.operators import standard_operators
from leitai_runner.models.tensors import check_dtype, wrong_shape

if TYPE_CHECKING:
    from onnx import ModelProto, ValueInfoProto

_DEFAULT_DOMAIN = ("", "ai.onnx")
_RUNTIMES_DOMAINS = ("ai.onnx", "com.microsoft", "com.ms", "org.pytorch")
"""Here the runtime would use a kernel of its own, in place of a model's function of that name."""
_ELEMENTS = {1: "f32", 2: "u8", 3: "i8", 4: "u16", 5: "i16", 6: "i32", 7: "i64", 9: "bool"}
_ELEMENTS |= {10: "f16", 11: "f64", 12: "u32", 13: "u64"}
_SAFE_IR_VERSION = 10
_GIT_POINTER = b"version https://git-lfs"


def read_graph(path: Path, manifest: Manifest) -> bytes:
    """Gives what the runtime is to load: only what was looked at here."""
    model = _parse(path)
    _check_contents(model)
    _check_ends(model, manifest)
    model.DiscardUnknownFields()
    # Exporters write the newest version that they know, which a runtime may not know yet.
    model.ir_version = min(model.ir_version, _SAFE_IR_VERSION)
    return bytes(model.SerializeToString())


@functools.cache
def _messages() -> Any:
    """By themselves: to import all of `onnx` would treble the time that a model takes to start."""
    package = importlib.util.find_spec("onnx")
    assert package
    path = Path(str(package.origin)).with_name("onnx_ml_pb2.py")
    spec = importlib.util.spec_from_file_location("onnx.onnx_ml_pb2", path)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _parse(path: Path) -> "ModelProto":
    if (size := path.stat().st_size) > MAX_MODEL_BYTES:
        raise ModelError("MODEL_TOO_LARGE", f"{GRAPH} has {size:,} bytes")
    data = path.read_bytes()
    try:
        model: ModelProto = _messages().ModelProto.FromString(data)
        # The opsets come after the graph, so a file that is cut between two fields lacks them.
        if model.HasField("graph") and model.opset_import:
            return model
    except DecodeError:
        pass
    if data.startswith(_GIT_POINTER):
        raise ModelError("MODEL_UNREADABLE", f"{GRAPH} is only Git LFS's pointer to the model")
    raise ModelError("MODEL_UNREADABLE", f"{GRAPH}, of {size:,} bytes, is cut short or is not ONNX")


def _check_contents(model: "ModelProto") -> None:
    opsets = [each.version for each in model.opset_import if each.domain in _DEFAULT_DOMAIN]
    if not opsets:
        raise ModelError("MODEL_BAD_OPSET", "The model names no opset of the default domain")
    standard = standard_operators(min(opsets))
    functions = {
        (each.domain, each.name)
        for each in model.functions
        if each.domain and not str(each.domain).startswith(_RUNTIMES_DOMAINS)
    }
    parts: list[Any] = list(_parts(model))
    for opset in _of_kind(parts, "OperatorSetIdProto"):
        if opset.domain in _DEFAULT_DOMAIN and opset.version not in OPSETS:
            raise ModelError("MODEL_BAD_OPSET", f"The model uses opset {opset.version}")
    for tensor in _of_kind(parts, "TensorProto"):
        if tensor.data_location or tensor.external_data:
            raise ModelError(
                "MODEL_EXTERNAL_DATA", f"The tensor {tensor.name!r} is in another file"
            )
    for node in _of_kind(parts, "NodeProto"):
        if node.domain in _DEFAULT_DOMAIN:
            if node.op_type not in standard:
                message = f"Opset {min(opsets)} has no operator {node.op_type!r}"
                raise ModelError("MODEL_UNKNOWN_OPERATOR", message)
        elif (node.domain, node.op_type) not in functions:
            message = f"The operator {node.op_type!r} is a custom one, of {node.domain!r}"
            raise ModelError("MODEL_UNKNOWN_OPERATOR", message)


def _parts(whole: Message) -> Iterator[Message]:
    """Every message within, so that no kind of subgraph, function or attribute is forgotten."""
    waiting = [whole]
    while waiting:
        yield (part := waiting.pop())
        for field in part.DESCRIPTOR.fields:
            if field.message_type and field.is_repeated:
                waiting.extend(getattr(part, field.name))
            elif field.message_type and part.HasField(field.name):
                waiting.append(getattr(part, field.name))


def _of_kind(parts: list[Any], kind: str) -> Iterator[Any]:
    return (each for each in parts if kind == each.DESCRIPTOR.name)


def _check_ends(model: "ModelProto", manifest: Manifest) -> None:
    weights = {each.name for each in model.graph.initializer}
    inputs = {each.name: each for each in model.graph.input if each.name not in weights}
    outputs = {each.name: each for each in model.graph.output}
    if inputs.keys() != {each.name for each in manifest.inputs}:
        raise _mismatch("inputs", list(inputs), [each.name for each in manifest.inputs])
    if not outputs.keys() >= {each.name for each in manifest.outputs}:
        raise _mismatch("outputs", list(outputs), [each.name for each in manifest.outputs])
    for taken in manifest.inputs:
        _check_end(taken, inputs[taken.name], "The graph takes")
    for given in manifest.outputs:
        _check_end(given, outputs[given.name], "The graph gives")


def _mismatch(kind: str, graphs: list[str], manifests: list[str]) -> ModelError:
    message = f"The graph's {kind} are {graphs}, and the manifest's are {manifests}"
    return ModelError("MODEL_MISMATCH", message)


def _check_end(declared: Declared, value: "ValueInfoProto", subject: str) -> None:
    tensor = value.type.tensor_type
    check_dtype(declared, _ELEMENTS.get(tensor.elem_type, "a type that is not allowed"), subject)
    if not tensor.HasField("shape"):
        return
    shape = [it.dim_value if it.dim_value > 0 else it.dim_param or "?" for it in tensor.shape.dim]
    if len(shape) != len(declared.shape) or any(
        isinstance(ours, int) and isinstance(theirs, int) and ours != theirs
        for ours, theirs in zip(declared.shape, shape, strict=True)
    ):
        raise wrong_shape(declared, shape, subject)
