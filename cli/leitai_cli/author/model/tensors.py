"""Builds a model's input tensors from one view, and formats them."""

import json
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
from leitai_core.local.catalogue import Game
from leitai_core.models.encoding import EncodedView, GameEncoding
from leitai_core.models.faults import ModelError
from leitai_core.models.folder import GRAPH, MANIFEST, check_takes_models, name_of, names_in
from leitai_core.models.inputs import Input, uses_encoding
from leitai_core.models.manifest import DTYPES, InputSpec, Manifest, memories_of, read_manifest
from leitai_core.models.model import Model
from leitai_core.models.playing import Seat
from leitai_core.models.tensors import BuiltTensor, DimensionBinding, format_shape
from leitai_runner.bots.bot_toml import bad_bot

_DTYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


@dataclass
class InputResult:
    name: str
    built: BuiltTensor | None = None
    fault: ModelError | None = None


class InputBuilder:
    """Builds a model's inputs. It loads the graph only for what the manifest alone cannot give."""

    def __init__(self, folder: Path, game: Game) -> None:
        cartridge = self._cartridge = game.release.cartridge
        check_takes_models(cartridge)
        if not folder.is_dir():
            raise bad_bot(f"{folder} is not a folder. Name the one that holds {MANIFEST}.")
        names = names_in(folder)
        self._folder, self._release = folder, game.folder
        self._manifest = read_manifest(folder / name_of(MANIFEST, names), cartridge)
        self._has_graph = GRAPH in map(str.lower, names)
        self.budget = cartridge.budgets.adapter_ops_max

    def build_inputs(self, selected: SelectedView) -> list[InputResult]:
        manifest, model = self._manifest, None
        is_complete = manifest.inputs and manifest.outputs
        needs_memory = selected.earlier and self._carried(manifest)
        if self._has_graph and (needs_memory or not is_complete):
            model = Model(
                self._folder, self._release, self._cartridge, seed=selected.match.bot_seed
            )
            manifest = model.manifest
        elif needs_memory:
            say(f"There is no {GRAPH} yet, so the view has no memory, as on a first tick.")
        if model and model.memories:
            view, encoded = _played_up_to(selected, model)
        else:
            view, encoded = selected.view, self._encoded(selected)
        binding, results = DimensionBinding(), []
        names = self._carried(manifest), [each.name for each in manifest.outputs]
        for declared in manifest.inputs or _all_arrays(encoded):
            results.append(result := InputResult(declared.name))
            try:
                source = Input(declared, self._cartridge, *names)
                result.built = source.build(view, encoded)
                source.check(result.built, binding)
            except ModelError as fault:
                result.fault = fault
        return results

    def _carried(self, manifest: Manifest) -> list[str]:
        return [each.name for each in manifest.outputs if each.name in memories_of(self._cartridge)]

    def _encoded(self, selected: SelectedView) -> EncodedView | None:
        if not uses_encoding(self._manifest, self._cartridge):
            return None
        encoder = GameEncoding(self._release, self._cartridge).for_seat(selected.match)
        for earlier in selected.earlier:
            encoder.encode(json.loads(earlier.text))
        return encoder.encode(selected.view)


def _played_up_to(selected: SelectedView, model: Model) -> tuple[Any, EncodedView | None]:
    """Run the model on the earlier views, to bring its memories up to date."""
    seat = Seat(model, selected.match)
    for earlier in selected.earlier:
        try:
            seat.act(json.loads(earlier.text))
        except ModelError:
            if not earlier.is_struck:
                raise
        if earlier.is_struck:
            seat.undo_turn()
    return seat.prepare(selected.view)


def _all_arrays(encoded: EncodedView | None) -> list[InputSpec]:
    arrays = encoded.arrays.items() if encoded else ()
    return [InputSpec(name, _DTYPE_NAMES[it.dtype], list(it.shape)) for name, it in arrays]


def save(results: list[InputResult], path: Path) -> None:
    """Write an .npz file. `numpy.savez` would mistake an input named `file` for its argument."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in results:
            if each.built:
                with archive.open(f"{each.name}.npy", "w") as file:
                    np.save(file, each.built.array)


def as_lines(selected: SelectedView, results: list[InputResult], budget: int) -> list[str]:
    lines = [f"{selected.source}, seat {selected.match.me}, tick {selected.tick}"]
    for each in results:
        lines.append("")
        if built := each.built:
            cost = f"in {built.operations:,} of {budget:,} operations"
            source = cost if built.operations else "from the game's encoding"
            lines.append(f"{each.name}: {built.dtype} {format_shape(built.array.shape)}, {source}")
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
    where = {"source": selected.source, "seat": selected.match.me, "tick": selected.tick}
    return {"ok": not faults, **where, "budget": budget, "faults": faults, "inputs": inputs}
