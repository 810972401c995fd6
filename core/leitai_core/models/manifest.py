"""Parses and validates a model's manifest.json: its inputs, their adapters, and its outputs."""

import json
import math
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn

import msgspec
import numpy as np
from msgspec import Meta, Struct

from leitai_core.game.manifests import Cartridge
from leitai_core.models.faults import ModelError
from leitai_core.models.folder import MANIFEST

MEMORY = "memory"
HEAD = "policy"
_VALUE = "value"
MAX_BYTES = 1 << 20
MAX_DEPTH = 100
MAX_ELEMENTS = 1 << 24
"""The limit for all the inputs together, at `probe_dims`."""
_MAX_TENSORS = 16
_LOWER_CASE = ("abi", "format", "dtype")

DTYPES = {
    "bool": np.dtype(bool),
    **{f"i{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{f"f{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
}
_Name = Annotated[str, Meta(min_length=1, max_length=200)]
_Size = Annotated[int, Meta(ge=1, le=MAX_ELEMENTS)]


class TensorSpec(Struct, frozen=True):
    name: _Name
    dtype: str
    shape: Annotated[list[_Size | _Name], Meta(max_length=8)]

    def __post_init__(self) -> None:
        if self.dtype not in DTYPES:
            raise ValueError(f"the dtype {self.dtype[:40]!r} is not one of {', '.join(DTYPES)}")


class InputSpec(TensorSpec, frozen=True):
    adapter: Any = None
    """None for an array of the game's encoding."""


class Manifest(Struct, frozen=True):
    """The keys of manifest.json that Leitai reads. Others are ignored."""

    abi: Literal["orion:model@1.0.0"]
    name: _Name | None = None
    version: _Name | int | None = None
    inputs: Annotated[list[InputSpec], Meta(min_length=1, max_length=_MAX_TENSORS)] = []
    """Empty if the manifest leaves them to the graph. The same goes for `outputs`."""
    outputs: Annotated[list[TensorSpec], Meta(min_length=1, max_length=_MAX_TENSORS)] = []
    format: Literal["onnx"] = "onnx"
    probe_dims: dict[str, _Size] = {}

    def __post_init__(self) -> None:
        for names in ([it.name for it in self.inputs], [it.name for it in self.outputs]):
            if repeated := {name for name in names if names.count(name) > 1}:
                raise ValueError(f"it declares {min(repeated)!r} twice")
        if missing := self._unsized([each for each in self.inputs if each.adapter is not None]):
            raise ValueError(f"`probe_dims` gives no size for {', '.join(sorted(missing))}")
        if sum(map(math.prod, self.probe_shapes().values())) > MAX_ELEMENTS:
            raise ValueError(f"at `probe_dims` the inputs have over {MAX_ELEMENTS:,} elements")

    def head(self, memories: Collection[str]) -> TensorSpec:
        """Return the output that becomes the action."""
        others = [each for each in self.outputs if each.name not in memories]
        heads = [each for each in others if each.name == HEAD] or others
        if len(heads) != 1:
            raise bad_manifest(
                f"one output must be named {HEAD!r}, or be the only one but {MEMORY}"
            )
        return heads[0]

    def probe_shapes(self) -> dict[str, list[int]]:
        """Return each input's shape at `probe_dims`, or nothing if those leave a size open."""
        return {
            each.name: [self.probe_dims[it] if isinstance(it, str) else it for it in each.shape]
            for each in ([] if self._unsized(self.inputs) else self.inputs)
        }

    def _unsized(self, inputs: list[InputSpec]) -> set[str]:
        named = {size for each in inputs for size in each.shape if isinstance(size, str)}
        return named - self.probe_dims.keys()


def memories_of(cartridge: Cartridge) -> list[str]:
    """Return the names of the outputs that are carried to the next view."""
    cell_memory = cartridge.policy and cartridge.policy.cell_memory
    return [MEMORY, cell_memory] if cell_memory else [MEMORY]


def read_manifest(path: Path, cartridge: Cartridge) -> Manifest:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES:,} bytes")
        # From bytes, `json` also takes a byte order mark and UTF-16, which PowerShell writes.
        # Stored uploads may be in UTF-16, and are read again for every match.
        document = json.loads(data, object_pairs_hook=_unique_keys, parse_constant=_reject_constant)
        _check_depth(document)
        # Make a lone surrogate fail here, and not wherever it would be printed.
        json.dumps(document, ensure_ascii=False).encode()
        manifest = msgspec.convert(_normalise_case(document), Manifest, strict=False)
    except RecursionError:
        why = f"it is over {MAX_DEPTH} levels deep"
    except ValueError as error:
        why = str(error)
    else:
        if manifest.outputs:
            _check_outputs_are_used(manifest, memories_of(cartridge))
        return manifest
    raise bad_manifest(why)


def bad_manifest(why: str) -> ModelError:
    return ModelError("MODEL_BAD_MANIFEST", f"{MANIFEST} is not valid: {why}")


def _check_outputs_are_used(manifest: Manifest, memories: Collection[str]) -> None:
    """Refuse an unused output, since a model whose state is dropped would play on unnoticed.

    A critic's value is allowed: training leaves it there, and it is not state.
    """
    used = manifest.head(memories).name, *memories
    for name in (each.name for each in manifest.outputs):
        is_value = _VALUE in name.lower() and MEMORY not in name.lower()
        if name not in used and not is_value:
            message = f"The output {name!r} is declared, and is never carried to the next tick"
            raise ModelError("MODEL_NOT_CARRIED", message)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"an object has the key {key!r} twice")
        table[key] = value
    return table


def _reject_constant(word: str) -> NoReturn:
    raise ValueError(f"JSON has no {word}")


def _check_depth(document: Any) -> None:
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        nested = [it for it in level if isinstance(it, dict | list)]
        level = [child for it in nested for child in (it.values() if isinstance(it, dict) else it)]
    if nested:
        raise RecursionError


def _normalise_case(document: Any) -> Any:
    """Put the format's keys and keywords in lower case. Names and adapters keep their case."""
    if not isinstance(document, dict):
        return document
    table = _unique_keys([(key.lower(), value) for key, value in document.items()])
    for key, value in table.items():
        if key in _LOWER_CASE and isinstance(value, str):
            table[key] = value.strip().lower()
        elif key in ("inputs", "outputs") and isinstance(value, list):
            table[key] = [_normalise_case(each) for each in value]
    return table
