"""A model in one seat of one match: from each view, by its adapters and graph, to an action."""

from pathlib import Path
from typing import Any

import numpy as np

from leitai_core.game.manifests import Cartridge
from leitai_runner.models.adapters import Adapter
from leitai_runner.models.faults import ModelError
from leitai_runner.models.folder import model_files, names_in, policy_of
from leitai_runner.models.manifest import DTYPES, MEMORY, read_manifest
from leitai_runner.models.network import Network
from leitai_runner.models.policy import cells_of, check_head, choose
from leitai_runner.models.tensors import Binding, tagged


class Model:
    def __init__(self, folder: Path, cartridge: Cartridge, seed: int = 0) -> None:
        self._policy = policy_of(cartridge)
        graph, manifest = model_files(names_in(folder))
        self._manifest = read_manifest(folder / manifest)
        budget = cartridge.budgets.adapter_ops_max
        self._adapters = [Adapter(each, budget) for each in self._manifest.inputs]
        self._network = Network(folder / graph, self._manifest, seed)
        check_head(self._policy, self._manifest.head.shape)
        self._remembered: dict[str, Any] = {}

    def probe(self, limit_ms: int) -> None:
        """Runs the graph on zeros, at `probe_dims`. It leaves no memory."""
        manifest, binding = self._manifest, Binding()
        inputs = {}
        for each in manifest.inputs:
            inputs[each.name] = np.zeros(manifest.probe_shape(each), DTYPES[each.dtype])
            binding.check(each, inputs[each.name].shape, "The probe has")
        try:
            try:
                outputs = self._network.run(inputs, binding, limit_ms)
            except ModelError:
                # A first run also sets the graph up, and one stall of the machine is no proof.
                outputs = self._network.run(inputs, binding, limit_ms)
            check_head(self._policy, outputs[manifest.head.name].shape)
        except ModelError as error:
            cause = f"At `probe_dims`, {error.cause[0].lower()}{error.cause[1:]}"
            raise ModelError(error.code, cause) from None

    def with_memory(self, view: Any) -> Any:
        """The view as the adapters get it."""
        return view | self._remembered if self._remembered else view

    def act(self, view: Any) -> list[str | int]:
        cells, seen, binding = cells_of(self._policy, view), self.with_memory(view), Binding()
        inputs = {}
        for adapter in self._adapters:
            adapter.check_reads(seen, self._manifest, self._network.output_names)
            built = adapter.build(seen)
            adapter.check(built, binding)
            inputs[adapter.declared.name] = built.array
        memory = self._manifest.memory
        if not (len(cells) or memory):
            # There is nothing to ask, and many an exported graph fails on an empty tensor.
            return []
        outputs = self._network.run(inputs, binding)
        if memory:
            self._remembered = {MEMORY: tagged(outputs[MEMORY], memory.dtype)}
        return choose(self._policy, outputs[self._manifest.head.name], cells)
