"""Reads model.onnx with any weights beside it, and packs them into one file for upload."""

from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError, Message

from leitai_core.models.faults import MAX_MODEL_BYTES, ModelError
from leitai_core.models.folder import EXPORTER_METADATA, GRAPH, WEIGHTS

_GIT_POINTER = b"version https://git-lfs"


def read_graph(path: Path, weights: Path | None) -> onnx.ModelProto:
    """Parse the graph, and move into it the tensors that it keeps in the file `weights`."""
    model = _parse(path)
    if weights:
        _take_in(model, weights)
    return model


def pack_graph(path: Path, weights: Path | None) -> bytes:
    """Return the graph as one file, without an exporter's stack traces, which name local paths."""
    model = read_graph(path, weights)
    for message in submessages(model):
        entries = getattr(message, "metadata_props", ())
        if message is not model and any(it.key.startswith(EXPORTER_METADATA) for it in entries):
            message.ClearField("metadata_props")
    return bytes(model.SerializeToString())


def submessages(root: Message) -> Iterator[Message]:
    """Yield every nested message, so that no kind of subgraph, function or attribute is missed."""
    stack = [root]
    while stack:
        yield (message := stack.pop())
        for field in message.DESCRIPTOR.fields:
            if field.message_type and field.is_repeated:
                stack.extend(getattr(message, field.name))
            elif field.message_type and message.HasField(field.name):
                stack.append(getattr(message, field.name))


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


def _take_in(model: onnx.ModelProto, weights: Path) -> None:
    """Move tensors from `weights` into the model.

    No path in the graph is ever opened. A tensor that names another file stays external.
    """
    size, parts = weights.stat().st_size, []
    for tensor in (each for each in submessages(model) if isinstance(each, onnx.TensorProto)):
        where = {each.key: each.value for each in tensor.external_data}
        if where.get("location", "").lower() == WEIGHTS:
            parts.append((tensor, *_extent(tensor.name, where, size)))
    if (total := model.ByteSize() + sum(length for *_, length in parts)) > MAX_MODEL_BYTES:
        raise ModelError("MODEL_TOO_LARGE", f"{GRAPH} has {total:,} bytes, with its weights")
    with weights.open("rb") as file:
        for tensor, offset, length in parts:
            file.seek(offset)
            tensor.raw_data = file.read(length)
            tensor.ClearField("external_data")
            tensor.ClearField("data_location")


def _extent(name: str, where: dict[str, str], size: int) -> tuple[int, int]:
    """Return a tensor's offset and length in a file of `size` bytes."""
    try:
        offset = int(where.get("offset", 0))
        length = int(where.get("length", size - offset))
        if 0 <= offset <= offset + length <= size:
            return offset, length
    except ValueError:
        pass
    raise ModelError("MODEL_UNREADABLE", f"{WEIGHTS}, of {size:,} bytes, lacks the tensor {name!r}")
