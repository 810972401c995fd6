"""Evaluates a manifest's JSON Logic adapters, which build a model's input tensors from a view."""

import json
from collections.abc import Collection
from typing import Any

import datalogic_py as logic
import msgspec
import numpy as np

from leitai_core.models.faults import ModelError
from leitai_core.models.manifest import DTYPES, MEMORY, InputSpec
from leitai_core.models.tensors import BuiltTensor, TaggedTensor, Tensor, check_dtype

# Every operator family except dates, which can read the clock, and feature flags.
_FAMILIES = "ExtString ExtArray ExtObject ExtMath ExtControl ErrorHandling Tensor"
_BEYOND_ANY_BUDGET = "tensor would hold more than"
"""The error for a tensor so large that datalogic refuses it before charging the budget."""


class Adapter:
    """The compiled rule that builds one input, within the game's budget of operations."""

    def __init__(self, declared: InputSpec, budget: int) -> None:
        self.declared = declared
        self._budget = budget
        try:
            engine = logic.Engine(families=_FAMILIES.split())
            self._rule = engine.compile_checked(json.dumps(declared.adapter))
        except logic.CompileError as error:
            first = next(each for each in error.diagnostics if each["severity"] == "error")
            where = first["pointer"] or "/"
            raise self._invalid(f"is wrong at {where}: {first['message']}") from None
        except logic.DataLogicError as error:
            raise self._invalid(f"cannot be compiled: {error}") from None
        self._reads = {str(path[0]) for path in self._rule.facts()["reads"] if path}

    def check_reads(self, view: Any, carried: Collection[str], outputs: Collection[str]) -> None:
        """Refuse a read of state that never reaches a view. A default value would hide the bug."""
        for key in sorted(self._reads):
            is_available = key in view or key in carried
            if not is_available and (key in outputs or MEMORY in key.lower()):
                raise ModelError(
                    "MODEL_NOT_CARRIED",
                    f"The adapter of {self.declared.name!r} reads {key!r}, which is never carried "
                    "into a view",
                )

    def build(self, view: Any) -> BuiltTensor:
        """Evaluate the rule on a view. The result may differ from the manifest."""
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
            tensor = msgspec.json.decode(text, type=TaggedTensor).tensor
            if tensor.dtype not in DTYPES:
                check_dtype(self.declared, tensor.dtype, "The adapter builds")
            array = np.frombuffer(tensor.data, DTYPES[tensor.dtype]).reshape(self._shape(tensor))
        except (ValueError, RecursionError):
            why = f"gives {text[:60]}, which is no tensor{self._unknown_key(view)}"
            raise self._invalid(why) from None
        return BuiltTensor(array, tensor.dtype, operations)

    def _shape(self, tensor: Tensor) -> list[int]:
        """Return the tensor's shape. An empty list has no inner sizes, so take the manifest's."""
        inner = self.declared.shape[len(tensor.shape) :] if tensor.shape[-1:] == [0] else []
        return [*tensor.shape, *(size for size in inner if isinstance(size, int))]

    def _unknown_key(self, view: Any) -> str:
        """Return a hint if the rule reads a missing key, which gives null and fails elsewhere."""
        if not isinstance(view, dict) or not (unknown := self._reads - view.keys()):
            return ""
        if others := [key for key in unknown if MEMORY not in key]:
            return f". The view has no {min(others)!r}, only {', '.join(view)}"
        return f". This view has no {min(unknown)!r}, as a first view never has"

    def _invalid(self, why: str) -> ModelError:
        return ModelError("ADAPTER_INVALID", f"The adapter of {self.declared.name!r} {why}")
