"""Builds a model's inputs from a view, within the game's budget."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import datalogic_py as logic
import msgspec
import numpy as np

from leitai_runner.models.faults import ModelError
from leitai_runner.models.manifest import DTYPES, MEMORY, Input, Manifest
from leitai_runner.models.tensors import Array, Binding, Tagged, Tensor, check_dtype

# All but dates, which can read the clock, and feature flags.
_FAMILIES = "ExtString ExtArray ExtObject ExtMath ExtControl ErrorHandling Tensor"
_BEYOND_ANY_BUDGET = "tensor would hold more than"
"""The engine refuses such a tensor before it charges for it."""
_SUBJECT = "The adapter builds"


@dataclass(frozen=True)
class Built:
    array: Array
    dtype: str
    operations: int


class Adapter:
    def __init__(self, declared: Input, budget: int) -> None:
        self.declared = declared
        self._budget = budget
        try:
            engine = logic.Engine(families=_FAMILIES.split())
            self._rule = engine.compile_checked(json.dumps(declared.adapter))
        except logic.CompileError as error:
            first = next(each for each in error.diagnostics if each["severity"] == "error")
            raise self._invalid(
                f"is wrong at {first['pointer'] or '/'}: {first['message']}"
            ) from None
        except logic.DataLogicError as error:
            raise self._invalid(f"cannot be compiled: {error}") from None
        self._reads = {str(path[0]) for path in self._rule.facts()["reads"] if path}

    def check_reads(
        self, view: Any, manifest: Manifest, graph_outputs: Collection[str] = ()
    ) -> None:
        """Refuses a read of state that never reaches a view, which a default would hide."""
        outputs = {*graph_outputs, *(each.name for each in manifest.outputs)}
        for key in sorted(self._reads):
            comes = key in view or (key == MEMORY and manifest.memory)
            if not comes and (key in outputs or MEMORY in key.lower()):
                raise ModelError(
                    "MODEL_NOT_CARRIED",
                    f"The adapter of {self.declared.name!r} reads {key!r}, which is never carried "
                    "into a view",
                )

    def build(self, view: Any) -> Built:
        """Whether or not it is what the manifest declares."""
        try:
            text, operations = self._rule.evaluate_metered(view, budget=self._budget)
        except logic.DataLogicError as error:
            if error.error_type == "BudgetExceeded" or _BEYOND_ANY_BUDGET in str(error):
                raise ModelError(
                    "ADAPTER_OVER_BUDGET",
                    f"The adapter of {self.declared.name!r} went past its {self._budget:,} "
                    f"operations{f', in `{error.operator}`' if error.operator else ''}",
                ) from None
            raise self._invalid(f"failed: {error}{self._unknown_key(view)}") from None
        try:
            tensor = msgspec.json.decode(text, type=Tagged).tensor
            if tensor.dtype not in DTYPES:
                check_dtype(self.declared, tensor.dtype, _SUBJECT)
            array = np.frombuffer(tensor.data, DTYPES[tensor.dtype]).reshape(self._shape(tensor))
        except (ValueError, RecursionError):
            why = f"gives {text[:60]}, which is no tensor{self._unknown_key(view)}"
            raise self._invalid(why) from None
        return Built(array, tensor.dtype, operations)

    def check(self, built: Built, binding: Binding) -> None:
        check_dtype(self.declared, built.dtype, _SUBJECT)
        binding.check(self.declared, built.array.shape, _SUBJECT)

    def _shape(self, tensor: Tensor) -> list[int]:
        """An empty list does not say how long its rows would have been. The manifest does."""
        inner = self.declared.shape[len(tensor.shape) :] if tensor.shape[-1:] == [0] else []
        return [*tensor.shape, *(size for size in inner if isinstance(size, int))]

    def _unknown_key(self, view: Any) -> str:
        """What is not there reads as null, and then fails somewhere else."""
        if not isinstance(view, dict) or not (unknown := self._reads - view.keys()):
            return ""
        if unknown == {MEMORY}:
            return f". This view has no {MEMORY!r}, as a first view never has"
        return f". The view has no {min(unknown - {MEMORY})!r}, only {', '.join(view)}"

    def _invalid(self, why: str) -> ModelError:
        return ModelError("ADAPTER_INVALID", f"The adapter of {self.declared.name!r} {why}")
