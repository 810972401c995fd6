"""The JSON form of tensors, and checks of their dtypes and shapes against a manifest."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from numpy.typing import NDArray

from leitai_core.models.faults import ModelError
from leitai_core.models.manifest import TensorSpec

Array = NDArray[Any]


@dataclass(frozen=True)
class BuiltTensor:
    array: Array
    dtype: str
    operations: int = 0
    """What its adapter spent, if it has one."""


class Tensor(Struct, frozen=True):
    dtype: str
    shape: list[int]
    data: bytes


class TaggedTensor(Struct, frozen=True):
    """A tensor as adapters read and write it in JSON."""

    tensor: Tensor


def tagged(array: Array, dtype: str) -> dict[str, Any]:
    data = base64.b64encode(array.tobytes()).decode()
    return {"tensor": {"dtype": dtype, "shape": list(array.shape), "data": data}}


def format_shape(shape: Sequence[object]) -> str:
    return f"[{', '.join(map(str, shape))}]"


def check_dtype(declared: TensorSpec, dtype: str, subject: str) -> None:
    if dtype != declared.dtype:
        why = f"{subject} {declared.name!r} as {dtype}, and the model declares {declared.dtype}"
        raise ModelError("MODEL_WRONG_DTYPE", why)


def wrong_shape(
    declared: TensorSpec, shape: Sequence[object], subject: str, more: str = ""
) -> ModelError:
    return ModelError(
        "MODEL_WRONG_SHAPE",
        f"{subject} {declared.name!r} as {format_shape(shape)}, and the model declares "
        f"{format_shape(declared.shape)}{more}",
    )


class DimensionBinding:
    """The sizes of named dimensions in one call. The first tensor with a name sets its size."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}

    def check(self, declared: TensorSpec, shape: Sequence[int], subject: str) -> None:
        if len(shape) != len(declared.shape):
            raise wrong_shape(declared, shape, subject)
        for wanted, size in zip(declared.shape, shape, strict=True):
            if isinstance(wanted, int):
                if size != wanted:
                    raise wrong_shape(declared, shape, subject)
            elif (bound := self._sizes.setdefault(wanted, size)) != size:
                raise wrong_shape(declared, shape, subject, f", where {wanted} is already {bound}")
