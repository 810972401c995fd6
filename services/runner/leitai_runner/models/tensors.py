"""Tensors as an adapter has them, and held against what a manifest declares."""

import base64
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from numpy.typing import NDArray

from leitai_runner.models.faults import ModelError
from leitai_runner.models.manifest import Declared

Array = NDArray[Any]


class Tensor(Struct, frozen=True):
    dtype: str
    shape: list[int]
    data: bytes


class Tagged(Struct, frozen=True):
    """A tensor in JSON."""

    tensor: Tensor


def tagged(array: Array, dtype: str) -> dict[str, Any]:
    data = base64.b64encode(array.tobytes()).decode()
    return {"tensor": {"dtype": dtype, "shape": list(array.shape), "data": data}}


def spelled(shape: Sequence[object]) -> str:
    return f"[{', '.join(map(str, shape))}]"


def check_dtype(declared: Declared, dtype: str, subject: str) -> None:
    if dtype != declared.dtype:
        message = f"{subject} {declared.name!r} as {dtype}, and the manifest says {declared.dtype}"
        raise ModelError("MODEL_WRONG_DTYPE", message)


def wrong_shape(
    declared: Declared, shape: Sequence[object], subject: str, more: str = ""
) -> ModelError:
    return ModelError(
        "MODEL_WRONG_SHAPE",
        f"{subject} {declared.name!r} as {spelled(shape)}, and the manifest says "
        f"{spelled(declared.shape)}{more}",
    )


class Binding:
    """The sizes that names have in one call. The first tensor to bring a name binds it."""

    def __init__(self) -> None:
        self.sizes: dict[str, int] = {}

    def check(self, declared: Declared, shape: Sequence[int], subject: str) -> None:
        if len(shape) != len(declared.shape):
            raise wrong_shape(declared, shape, subject)
        for wanted, size in zip(declared.shape, shape, strict=True):
            if isinstance(wanted, int):
                if size != wanted:
                    raise wrong_shape(declared, shape, subject)
            elif (bound := self.sizes.setdefault(wanted, size)) != size:
                raise wrong_shape(declared, shape, subject, f", where {wanted} is already {bound}")
