"""The limits and error codes of model entries, with each one's remedy and its form in a log."""

import re

from leitai_core.rejection import RejectionError

MAX_MODEL_BYTES = 128 << 20
MAX_MEMORY_BYTES = 1 << 20
OPSETS = range(7, 22)
"""Those that the oldest supported onnxruntime runs, so that every installation agrees."""
REMEDIES = {
    "MODEL_BAD_MANIFEST": "Mend manifest.json. docs/researchers/models.md lists its keys.",
    "MODEL_UNREADABLE": "Export model.onnx again, and copy all of it, as a binary file.",
    "MODEL_TOO_LARGE": f"Keep model.onnx within {MAX_MODEL_BYTES >> 20} MiB: prune or quantize it.",
    "MODEL_BAD_OPSET": f"Export it with an opset from {OPSETS[0]} to {OPSETS[-1]}.",
    "MODEL_UNKNOWN_OPERATOR": "Export it with only the standard operators of ONNX's default "
    "domain, and without a runtime's own optimisations.",
    "MODEL_EXTERNAL_DATA": "Give `leitai submit` the folder with model.onnx and model.onnx.data, "
    "which it joins. Or export one file: torch.onnx.export(..., external_data=False).",
    "MODEL_BAD_GRAPH": "Try it in onnxruntime, on the arrays that `leitai model tensors --save` "
    "writes. Export it with dynamic axes wherever a size can vary.",
    "MODEL_MISMATCH": "Give the inputs and outputs in manifest.json the graph's own names. "
    "Name an input that has no adapter after an array of the game's encoding.",
    "MODEL_WRONG_DTYPE": "Give the adapter, the manifest and the graph the same dtype. An adapter "
    "changes one with `cast`, but not to or from f16.",
    "MODEL_WRONG_SHAPE": "Give the input, the manifest and the graph the same shape, with a name "
    "for each size that varies: torch.onnx.export takes those as `dynamic_shapes`. "
    "`leitai model tensors` shows the inputs.",
    "MODEL_NAN": "Look for a division by zero or an overflow, in training or in the graph.",
    "MODEL_MEMORY_TOO_LARGE": f"Keep each memory within {MAX_MEMORY_BYTES:,} bytes on the "
    "largest board: use fewer planes, or a smaller dtype.",
    "MODEL_NOT_CARRIED": "Only an output named `memory`, or as the game's `policy.cell_memory`, "
    "reaches the next view. Give that name to what the model is to remember, in the graph, "
    "`outputs` and the adapter. Take any other output out of `outputs`: the graph may keep it.",
    "MODEL_TOO_SLOW": "Use fewer or narrower layers. It has one CPU thread, on the largest board.",
    "ADAPTER_INVALID": "Mend the adapter. `leitai model tensors` tries it on one view.",
    "ADAPTER_OVER_BUDGET": "Build fewer elements, copy them less often, and leave arithmetic to "
    "the graph. `leitai model tensors` shows what each adapter spends.",
}
_LONGEST_CAUSE = 600
_LOGGED = re.compile(rf"(?m)^model fault: (.*) \(({'|'.join(REMEDIES)})\)$")


class ModelError(RejectionError):
    def __init__(self, code: str, cause: str) -> None:
        """Reduce `cause`, which may quote the untrusted entry, to one short, printable line."""
        line = " ".join(cause[: _LONGEST_CAUSE * 2].split())[:_LONGEST_CAUSE].rstrip(".?")
        plain = "".join(each if each.isprintable() else "?" for each in line)
        super().__init__(code, f"{plain}.", REMEDIES[code])

    def for_the_log(self) -> str:
        return f"model fault: {self.cause} ({self.code})\n{self.remedy}"


def logged_fault(log: str) -> ModelError | None:
    found = _LOGGED.search(log)
    return ModelError(found[2], found[1]) if found else None
