"""Turns each view into an action, through a model's adapters, its graph and the game's policy."""

import copy
from pathlib import Path
from typing import Any

import numpy as np

from leitai_core.game.manifests import Cartridge
from leitai_core.models.adapters import Adapter
from leitai_core.models.faults import ModelError
from leitai_core.models.folder import model_files, names_in, policy_of
from leitai_core.models.graph import read_graph
from leitai_core.models.manifest import DTYPES, MEMORY, read_manifest
from leitai_core.models.network import Network
from leitai_core.models.policy import cells_of, check_head, choose
from leitai_core.models.tensors import DimensionBinding, tagged


class Model:
    """A loaded model in one seat of one match, with the memory that it carries between ticks."""

    def __init__(self, folder: Path, cartridge: Cartridge, seed: int = 0) -> None:
        self._policy = policy_of(cartridge)
        graph, manifest = model_files(names_in(folder))
        self._manifest = read_manifest(folder / manifest)
        budget = cartridge.budgets.adapter_ops_max
        self._adapters = [Adapter(each, budget) for each in self._manifest.inputs]
        self._network = Network(read_graph(folder / graph, self._manifest), self._manifest, seed)
        check_head(self._policy, self._manifest.head.shape)
        self._memory: dict[str, Any] = {}

    def for_seat(self, seed: int) -> "Model":
        """Return the model for a new seat, with no memory. What is loaded is shared."""
        model = copy.copy(self)
        model._network, model._memory = self._network.seeded(seed), {}
        return model

    def probe(self, limit_ms: int) -> None:
        """Run the graph on zeros, at `probe_dims`. The model's memory is not changed."""
        manifest, binding = self._manifest, DimensionBinding()
        inputs = {}
        for each in manifest.inputs:
            inputs[each.name] = np.zeros(manifest.probe_shape(each), DTYPES[each.dtype])
            binding.check(each, inputs[each.name].shape, "The probe has")
        try:
            try:
                outputs = self._network.run(inputs, binding, limit_ms)
            except ModelError:
                # Try again: a first run also sets the graph up, and the machine may have stalled.
                outputs = self._network.run(inputs, binding, limit_ms)
            check_head(self._policy, outputs[manifest.head.name].shape)
        except ModelError as error:
            cause = f"At `probe_dims`, {error.cause[0].lower()}{error.cause[1:]}"
            raise ModelError(error.code, cause) from None

    def with_memory(self, view: Any) -> Any:
        """Return the view as the adapters get it, with the last tick's `memory` output."""
        return view | self._memory if self._memory else view

    def act(self, view: Any) -> list[str | int]:
        cells, full_view = cells_of(self._policy, view), self.with_memory(view)
        binding, inputs = DimensionBinding(), {}
        for adapter in self._adapters:
            adapter.check_reads(full_view, self._manifest, self._network.output_names)
            built = adapter.build(full_view)
            adapter.check(built, binding)
            inputs[adapter.declared.name] = built.array
        memory = self._manifest.memory
        if not (len(cells) or memory):
            # There is nothing to decide, and many exported graphs fail on an empty tensor.
            return []
        outputs = self._network.run(inputs, binding)
        if memory:
            self._memory = {MEMORY: tagged(outputs[MEMORY], memory.dtype)}
        return choose(self._policy, outputs[self._manifest.head.name], cells)
