"""Runs a model's adapters on one view, and formats the tensors that they build."""

import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from leitai_cli.author.model.drawing import draw_tensor
from leitai_cli.author.model.views import SelectedView
from leitai_cli.output import say
from leitai_core.files import replacing
from leitai_core.game.manifests import Cartridge
from leitai_core.models.adapters import Adapter, BuiltTensor
from leitai_core.models.faults import ModelError
from leitai_core.models.folder import GRAPH, MANIFEST, name_of, names_in, policy_of
from leitai_core.models.manifest import MEMORY, read_manifest
from leitai_core.models.model import Model
from leitai_core.models.tensors import DimensionBinding, format_shape
from leitai_runner.bots.bot_toml import bad_bot


@dataclass
class InputResult:
    name: str
    built: BuiltTensor | None = None
    fault: ModelError | None = None


class InputBuilder:
    """Builds a model's inputs. It loads the graph only if the model has memory."""

    def __init__(self, folder: Path, cartridge: Cartridge) -> None:
        policy_of(cartridge)
        if not folder.is_dir():
            raise bad_bot(f"{folder} is not a folder. Name the one that holds {MANIFEST}.")
        names = names_in(folder)
        self._folder, self._cartridge = folder, cartridge
        self._manifest = read_manifest(folder / name_of(MANIFEST, names))
        self._model: Model | None = None
        self._remembers = self._manifest.memory is not None
        self._has_graph = GRAPH in map(str.lower, names)
        self.budget = cartridge.budgets.adapter_ops_max

    def advance(self, view: Any, seed: int) -> None:
        """Run the model on an earlier view, to bring its memory up to date."""
        if self._remembers and self._has_graph:
            self._model = self._model or Model(self._folder, self._cartridge, seed)
            self._model.act(view)
        elif self._remembers:
            self._remembers = False
            say(f"There is no {GRAPH} yet, so the view has no `{MEMORY}`, as on a first tick.")

    def build_inputs(self, view: Any) -> list[InputResult]:
        view, binding = self._model.with_memory(view) if self._model else view, DimensionBinding()
        results = []
        for declared in self._manifest.inputs:
            results.append(result := InputResult(declared.name))
            try:
                adapter = Adapter(declared, self.budget)
                adapter.check_reads(view, self._manifest)
                result.built = adapter.build(view)
                adapter.check(result.built, binding)
            except ModelError as fault:
                result.fault = fault
        return results


def save(results: list[InputResult], path: Path) -> None:
    """Write an .npz file. `numpy.savez` would mistake an input named `file` for its argument."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in results:
            if each.built:
                with archive.open(f"{each.name}.npy", "w") as file:
                    np.save(file, each.built.array)


def as_lines(selected: SelectedView, results: list[InputResult], budget: int) -> list[str]:
    lines = [f"{selected.source}, seat {selected.seat}, tick {selected.tick}"]
    for each in results:
        lines.append("")
        if built := each.built:
            lines.append(
                f"{each.name}: {built.dtype} {format_shape(built.array.shape)}, in "
                f"{built.operations:,} of {budget:,} operations"
            )
            lines += draw_tensor(built.array, shutil.get_terminal_size().columns)
    for fault in (each.fault for each in results if each.fault):
        lines += [f"fault: {fault.cause} ({fault.code})", f"  {fault.remedy}"]
    return lines


def as_json_document(
    selected: SelectedView, results: list[InputResult], budget: int
) -> dict[str, Any]:
    faults = [
        {"input": each.name, "code": fault.code, "message": fault.cause, "remedy": fault.remedy}
        for each in results
        if (fault := each.fault)
    ]
    inputs = [
        {
            "name": each.name,
            "dtype": built.dtype,
            "shape": built.array.shape,
            "operations": built.operations,
            # JSON has no NaN or infinity.
            "values": np.where(np.isfinite(built.array), built.array, np.array(None)).tolist(),
        }
        for each in results
        if (built := each.built)
    ]
    where = {"source": selected.source, "seat": selected.seat, "tick": selected.tick}
    return {"ok": not faults, **where, "budget": budget, "faults": faults, "inputs": inputs}
