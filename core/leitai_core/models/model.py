"""Loads and validates a model's folder, once for any number of seats."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from leitai_core.game.manifests import Cartridge
from leitai_core.models.encoding import GameEncoding
from leitai_core.models.faults import MAX_MEMORY_BYTES, ModelError
from leitai_core.models.folder import check_takes_models, model_files, names_in, weights_in
from leitai_core.models.graph import check_graph, complete_manifest
from leitai_core.models.graph_file import read_graph
from leitai_core.models.inputs import Input, uses_encoding
from leitai_core.models.manifest import DTYPES, memories_of, read_manifest
from leitai_core.models.network import Network
from leitai_core.models.policy import check_head
from leitai_core.models.tensors import Array, DimensionBinding, format_shape


class Model:
    """The parts of a model that its seats share. A `Seat` plays it."""

    def __init__(
        self,
        folder: Path,
        release: Path,
        cartridge: Cartridge,
        *,
        seed: int = 0,
        is_packed: bool = False,
    ) -> None:
        """A packed model must hold all its weights in its graph, whose bytes a ladder counts."""
        check_takes_models(cartridge)
        graph_name, manifest_name = model_files(names_in(folder))
        manifest, carried = read_manifest(folder / manifest_name, cartridge), memories_of(cartridge)
        parsed = read_graph(folder / graph_name, None if is_packed else weights_in(folder))
        self.manifest = manifest = complete_manifest(manifest, parsed, carried)
        graph = check_graph(parsed, manifest)
        # Free a copy of the weights before onnxruntime makes its own.
        del parsed
        self.head = manifest.head(carried)
        self.memories = {each.name: each for each in manifest.outputs if each.name in carried}
        self.inputs = [Input(it, cartridge, self.memories, graph.outputs) for it in manifest.inputs]
        self.policy = None if uses_encoding(manifest, cartridge) else cartridge.policy
        """What reads the head. If it is None, `encoding` does."""
        self.encoding = None if self.policy else GameEncoding(release, cartridge)
        self._network = Network(graph, manifest.outputs, seed)
        self._random_graph = graph if graph.is_random else None
        self._unused_seed: int | None = seed
        if self.policy:
            check_head(self.policy, self.head.shape)

    def network(self, seed: int) -> Network:
        """Return the network for a new seat.

        Seats share one, unless it has random operators: those are seeded when it is loaded.
        """
        if self._random_graph and seed != self._unused_seed:
            return Network(self._random_graph, self.manifest.outputs, seed)
        self._unused_seed = None
        return self._network

    def probe(self, limit_ms: int) -> None:
        """Run the graph on zeros at `probe_dims`, if those give every input a shape."""
        if not (shapes := self.manifest.probe_shapes()):
            return
        binding, inputs = DimensionBinding(), {}
        for each in self.manifest.inputs:
            inputs[each.name] = np.zeros(shapes[each.name], DTYPES[each.dtype])
            binding.check(each, shapes[each.name], "The probe has")
        try:
            try:
                outputs = self._network.run(inputs, binding, limit_ms)
            except ModelError:
                # Try again: a first run also sets the graph up, and the machine may have stalled.
                outputs = self._network.run(inputs, binding, limit_ms)
            self.check_memories(outputs)
            if self.policy:
                check_head(self.policy, outputs[self.head.name].shape)
        except ModelError as error:
            cause = f"At `probe_dims`, {error.cause[0].lower()}{error.cause[1:]}"
            raise ModelError(error.code, cause) from None

    def check_memories(self, outputs: Mapping[str, Array]) -> None:
        for name in self.memories:
            if (array := outputs[name]).nbytes > MAX_MEMORY_BYTES:
                message = f"`{name}` has {array.nbytes:,} bytes, as {format_shape(array.shape)}"
                raise ModelError("MODEL_MEMORY_TOO_LARGE", message)
