"""Validates model.onnx, before any of it is run."""

from collections.abc import Collection
from dataclasses import dataclass

import msgspec
import onnx
import onnx.defs
import onnx.helper

from leitai_core.models.faults import OPSETS, ModelError
from leitai_core.models.graph_file import submessages
from leitai_core.models.manifest import DTYPES, HEAD, Manifest, TensorSpec, bad_manifest
from leitai_core.models.tensors import check_dtype, wrong_shape

_DEFAULT_DOMAIN = ("", "ai.onnx")
_RESERVED_DOMAINS = ("ai.onnx", "com.microsoft", "com.ms", "org.pytorch")
"""In these, onnxruntime would use its own kernel in place of a model's function of that name."""
_DTYPE_NAMES: dict[int, str] = {
    onnx.helper.np_dtype_to_tensor_dtype(dtype): name for name, dtype in DTYPES.items()
}
_SAFE_IR_VERSION = 10
_RANDOM_OPERATORS = ("Random", "Bernoulli", "Multinomial", "Dropout")


@dataclass(frozen=True)
class Graph:
    data: bytes
    """The validated model, serialised again so that onnxruntime sees nothing unchecked."""
    is_random: bool
    outputs: list[str]
    """The names of all its outputs, whether or not the manifest declares them."""


def check_graph(model: onnx.ModelProto, manifest: Manifest) -> Graph:
    _check_contents(model)
    _check_signature(model, manifest)
    model.DiscardUnknownFields()
    # Exporters write the newest version that they know, which a runtime may not know yet.
    model.ir_version = min(model.ir_version, _SAFE_IR_VERSION)
    nodes = (each for each in submessages(model) if isinstance(each, onnx.NodeProto))
    is_random = any(each.op_type.startswith(_RANDOM_OPERATORS) for each in nodes)
    return Graph(model.SerializeToString(), is_random, [each.name for each in model.graph.output])


def complete_manifest(
    manifest: Manifest, model: onnx.ModelProto, memories: Collection[str]
) -> Manifest:
    """Take from the graph the `inputs` and `outputs` that a manifest leaves out.

    The head is then the output named `policy`, or else the first that is no memory.
    """
    others = [each.name for each in model.graph.output if each.name not in memories]
    used = [*memories, *([HEAD] if HEAD in others else others[:1])]
    document = msgspec.to_builtins(manifest)
    document["inputs"] = document["inputs"] or list(map(_declaration, _inputs(model).values()))
    document["outputs"] = document["outputs"] or [
        _declaration(each) for each in model.graph.output if each.name in used
    ]
    try:
        return msgspec.convert(document, Manifest)
    except msgspec.ValidationError as error:
        raise bad_manifest(f"with the graph's inputs and outputs, {error}") from None


def _declaration(value: onnx.ValueInfoProto) -> dict[str, object]:
    tensor = value.type.tensor_type
    if not tensor.HasField("shape"):
        raise bad_manifest(f"it must declare {value.name!r}, whose shape the graph does not give")
    sizes = enumerate(tensor.shape.dim)
    shape = [it.dim_value or it.dim_param or f"{value.name}.{axis}" for axis, it in sizes]
    dtype = _DTYPE_NAMES.get(tensor.elem_type, f"ONNX type {tensor.elem_type}")
    return {"name": value.name, "dtype": dtype, "shape": shape}


def _inputs(model: onnx.ModelProto) -> dict[str, onnx.ValueInfoProto]:
    weights = {each.name for each in model.graph.initializer}
    return {each.name: each for each in model.graph.input if each.name not in weights}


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
    messages = list(submessages(model))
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


def _standard_operators(opset: int) -> set[str]:
    """Return the operators of ONNX's default domain. onnxruntime adds more to that domain."""
    schemas = onnx.defs.get_all_schemas_with_history()
    return {each.name for each in schemas if not each.domain and each.since_version <= opset}


def _check_signature(model: onnx.ModelProto, manifest: Manifest) -> None:
    inputs, outputs = _inputs(model), {each.name: each for each in model.graph.output}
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
