"""Runs a model's adapters on one view, and tells what they built."""

import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from leitai_cli.author.model.pictures import picture
from leitai_cli.author.model.views import Seen
from leitai_cli.output import say
from leitai_core.files import replacing
from leitai_core.game.manifests import Cartridge
from leitai_runner.bots.bot_toml import bad_bot
from leitai_runner.models.adapters import Adapter, Built
from leitai_runner.models.faults import ModelError
from leitai_runner.models.folder import GRAPH, MANIFEST, name_of, names_in, policy_of
from leitai_runner.models.manifest import MEMORY, read_manifest
from leitai_runner.models.model import Model
from leitai_runner.models.tensors import Binding, spelled


@dataclass
class Tried:
    name: str
    built: Built | None = None
    fault: ModelError | None = None


class Workbench:
    """It needs the graph only for what a model remembers."""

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

    def pass_over(self, view: Any, seed: int) -> None:
        if self._remembers and self._has_graph:
            self._model = self._model or Model(self._folder, self._cartridge, seed)
            self._model.act(view)
        elif self._remembers:
            self._remembers = False
            say(f"There is no {GRAPH} yet, so the view has no `{MEMORY}`, as on a first tick.")

    def try_on(self, view: Any) -> list[Tried]:
        view, binding = self._model.with_memory(view) if self._model else view, Binding()
        results = []
        for declared in self._manifest.inputs:
            results.append(tried := Tried(declared.name))
            try:
                adapter = Adapter(declared, self.budget)
                adapter.check_reads(view, self._manifest)
                tried.built = adapter.build(view)
                adapter.check(tried.built, binding)
            except ModelError as fault:
                tried.fault = fault
        return results


def save(results: list[Tried], path: Path) -> None:
    """As `numpy.savez` would, but it would take an input named `file` for its own argument."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in results:
            if each.built:
                with archive.open(f"{each.name}.npy", "w") as file:
                    np.save(file, each.built.array)


def in_words(seen: Seen, results: list[Tried], budget: int) -> list[str]:
    lines = [f"{seen.source}, seat {seen.seat}, tick {seen.tick}"]
    for each in results:
        lines.append("")
        if built := each.built:
            lines.append(
                f"{each.name}: {built.dtype} {spelled(built.array.shape)}, in "
                f"{built.operations:,} of {budget:,} operations"
            )
            lines += picture(built.array, shutil.get_terminal_size().columns)
    for fault in (each.fault for each in results if each.fault):
        lines += [f"fault: {fault.cause} ({fault.code})", f"  {fault.remedy}"]
    return lines


def as_document(seen: Seen, results: list[Tried], budget: int) -> dict[str, Any]:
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
    where = {"source": seen.source, "seat": seen.seat, "tick": seen.tick}
    return {"ok": not faults, **where, "budget": budget, "faults": faults, "inputs": inputs}
