"""Parses and validates model.onnx, before any of it is run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import onnx
import onnx.defs
import onnx.helper
from google.protobuf.message import DecodeError, Message

from leitai_core.models.faults import MAX_MODEL_BYTES, OPSETS, ModelError
from leitai_core.models.folder import GRAPH
from leitai_core.models.manifest import DTYPES, Manifest, TensorSpec
from leitai_core.models.tensors import check_dtype, wrong_shape

_DEFAULT_DOMAIN = ("", "ai.onnx")
_RESERVED_DOMAINS = ("ai.onnx", "com.microsoft", "com.ms", "org.pytorch")
"""In these, onnxruntime would use its own kernel in place of a model's function of that name."""
_DTYPE_NAMES: dict[int, str] = {
    onnx.helper.np_dtype_to_tensor_dtype(dtype): name for name, dtype in DTYPES.items()
}
_SAFE_IR_VERSION = 10
_GIT_POINTER = b"version https://git-lfs"
_RANDOM_OPERATORS = ("Random", "Bernoulli", "Multinomial", "Dropout")


@dataclass(frozen=True)
class Graph:
    data: bytes
    """The validated model, serialised again so that onnxruntime sees nothing unchecked."""
    is_random: bool


def read_graph(path: Path, manifest: Manifest) -> Graph:
    model = _parse(path)
    _check_contents(model)
    _check_signature(model, manifest)
    model.DiscardUnknownFields()
    # Exporters write the newest version that they know, which a runtime may not know yet.
    model.ir_version = min(model.ir_version, _SAFE_IR_VERSION)
    nodes = (each for each in _submessages(model) if isinstance(each, onnx.NodeProto))
    is_random = any(each.op_type.startswith(_RANDOM_OPERATORS) for each in nodes)
    return Graph(model.SerializeToString(), is_random)


def _parse(path: Path) -> onnx.ModelProto:
    if (size := path.stat().st_size) > MAX_MODEL_BYTES:
        raise ModelError("MODEL_TOO_LARGE", f"{GRAPH} has {size:,} bytes")
    data = path.read_bytes()
    try:
        model = onnx.ModelProto.FromString(data)
        # The opsets come after the graph, so a file that is cut between two fields lacks them.
        if model.HasField("graph") and model.opset_import:
            return model
    except DecodeError:
        pass
    if data.startswith(_GIT_POINTER):
        raise ModelError("MODEL_UNREADABLE", f"{GRAPH} is only Git LFS's pointer to the model")
    raise ModelError("MODEL_UNREADABLE", f"{GRAPH}, of {size:,} bytes, is cut short or is not ONNX")


def _check_contents(model: onnx.ModelProto) -> None:
    opsets = [each.version for each in model.opset_import if each.domain in _DEFAULT_DOMAIN]
    if not opsets:
        raise ModelError("MODEL_BAD_OPSET", "The model names no opset of the default domain")
    standard = _standard_operators(min(opsets))
    functions = {
        (each.domain, each.name)
        for each in model.functions
        if each.domain and not str(each.domain).startswith(_RESERVED_DOMAINS)
    }
    messages = list(_submessages(model))
    for opset in (each for each in messages if isinstance(each, onnx.OperatorSetIdProto)):
        if opset.domain in _DEFAULT_DOMAIN and opset.version not in OPSETS:
            raise ModelError("MODEL_BAD_OPSET", f"The model uses opset {opset.version}")
    for tensor in (each for each in messages if isinstance(each, onnx.TensorProto)):
        if tensor.data_location or tensor.external_data:
            raise ModelError(
                "MODEL_EXTERNAL_DATA", f"The tensor {tensor.name!r} is in another file"
            )
    for node in (each for each in messages if isinstance(each, onnx.NodeProto)):
        if node.domain in _DEFAULT_DOMAIN:
            if node.op_type not in standard:
                why = f"Opset {min(opsets)} has no operator {node.op_type!r}"
                raise ModelError("MODEL_UNKNOWN_OPERATOR", why)
        elif (node.domain, node.op_type) not in functions:
            why = f"The operator {node.op_type!r} is a custom one, of {node.domain!r}"
            raise ModelError("MODEL_UNKNOWN_OPERATOR", why)


def _submessages(root: Message) -> Iterator[Message]:
    """Yield every nested message, so that no kind of subgraph, function or attribute is missed."""
    stack = [root]
    while stack:
        yield (message := stack.pop())
        for field in message.DESCRIPTOR.fields:
            if field.message_type and field.is_repeated:
                stack.extend(getattr(message, field.name))
            elif field.message_type and message.HasField(field.name):
                stack.append(getattr(message, field.name))


def _standard_operators(opset: int) -> set[str]:
    """Return the operators of ONNX's default domain. onnxruntime adds more to that domain."""
    schemas = onnx.defs.get_all_schemas_with_history()
    return {each.name for each in schemas if not each.domain and each.since_version <= opset}


def _check_signature(model: onnx.ModelProto, manifest: Manifest) -> None:
    weights = {each.name for each in model.graph.initializer}
    inputs = {each.name: each for each in model.graph.input if each.name not in weights}
    outputs = {each.name: each for each in model.graph.output}
    if inputs.keys() != {each.name for each in manifest.inputs}:
        raise _mismatch("inputs", list(inputs), [each.name for each in manifest.inputs])
    if not outputs.keys() >= {each.name for each in manifest.outputs}:
        raise _mismatch("outputs", list(outputs), [each.name for each in manifest.outputs])
    for taken in manifest.inputs:
        _check_tensor(taken, inputs[taken.name], "The graph takes")
    for given in manifest.outputs:
        _check_tensor(given, outputs[given.name], "The graph gives")


def _mismatch(kind: str, graphs: list[str], manifests: list[str]) -> ModelError:
    message = f"The graph's {kind} are {graphs}, and the manifest's are {manifests}"
    return ModelError("MODEL_MISMATCH", message)


def _check_tensor(declared: TensorSpec, value: onnx.ValueInfoProto, subject: str) -> None:
    tensor = value.type.tensor_type
    check_dtype(declared, _DTYPE_NAMES.get(tensor.elem_type, "a type that is not allowed"), subject)
    if not tensor.HasField("shape"):
        return
    shape = [it.dim_value if it.dim_value > 0 else it.dim_param or "?" for it in tensor.shape.dim]
    if len(shape) != len(declared.shape) or any(
        isinstance(wanted, int) and isinstance(actual, int) and wanted != actual
        for wanted, actual in zip(declared.shape, shape, strict=True)
    ):
        raise wrong_shape(declared, shape, subject)
