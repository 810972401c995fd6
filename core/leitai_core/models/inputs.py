"""Builds one input of a model from a view: by its adapter, or from the game's encoding."""

from collections.abc import Collection
from typing import Any

from leitai_core.game.manifests import Cartridge
from leitai_core.models.adapters import Adapter
from leitai_core.models.encoding import EncodedView
from leitai_core.models.manifest import InputSpec, Manifest
from leitai_core.models.tensors import BuiltTensor, DimensionBinding, check_dtype


def uses_encoding(manifest: Manifest, cartridge: Cartridge) -> bool:
    """Return whether the game's encoding reads the model's head, and not the game's `policy`."""
    has_only_adapters = manifest.inputs and all(it.adapter is not None for it in manifest.inputs)
    return not (has_only_adapters and cartridge.policy)


class Input:
    def __init__(
        self,
        declared: InputSpec,
        cartridge: Cartridge,
        carried: Collection[str],
        outputs: Collection[str],
    ) -> None:
        """`outputs` names the model's outputs, and `carried` those that reach the next view."""
        self.declared = declared
        self._names = carried, outputs
        budget = cartridge.budgets.adapter_ops_max
        self._adapter = None if declared.adapter is None else Adapter(declared, budget)

    def build(self, view: Any, encoded: EncodedView | None) -> BuiltTensor:
        if self._adapter:
            self._adapter.check_reads(view, *self._names)
            return self._adapter.build(view)
        assert encoded
        return encoded.tensor(self.declared)

    def check(self, built: BuiltTensor, binding: DimensionBinding) -> None:
        subject = "The adapter builds" if self._adapter else "The encoding gives"
        check_dtype(self.declared, built.dtype, subject)
        binding.check(self.declared, built.array.shape, subject)
