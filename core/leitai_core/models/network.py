"""Runs a model's graph in onnxruntime, on one CPU thread."""

import os
import re
import threading
import time
from collections.abc import Mapping

from leitai_core.models.faults import ModelError
from leitai_core.models.graph import Graph
from leitai_core.models.manifest import TensorSpec
from leitai_core.models.tensors import Array, DimensionBinding, format_shape

# Set before the import, from which point onnxruntime would send telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime  # type: ignore[import-untyped]

_ONLY_FATAL = 4
_WRONG_INPUT = "Got invalid dimensions for input"
_NOISE = re.compile(r"\[ONNXRuntimeError\] : \d+ : \w+ : |/\S+\.(?:cc|h):\d+ .*?\)(?: const)? ")
"""Matches the error number and the C++ source location in onnxruntime's messages."""


class Network:
    def __init__(self, graph: Graph, outputs: list[TensorSpec], seed: int) -> None:
        """Load the graph. `seed` is for its random operators."""
        self._outputs = outputs
        onnxruntime.set_seed(seed % 2**31)
        onnxruntime.set_default_logger_severity(_ONLY_FATAL)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _ONLY_FATAL
        # Otherwise onnxruntime guesses the format, and may read one that was not validated.
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            self._session = onnxruntime.InferenceSession(
                graph.data, options, providers=["CPUExecutionProvider"], enable_fallback=0
            )
        except Exception as error:  # Its errors have no base class of their own.
            message = f"The graph does not load: {_reason(error)}"
            raise ModelError("MODEL_BAD_GRAPH", message) from None

    def run(
        self, inputs: Mapping[str, Array], binding: DimensionBinding, limit_ms: int | None = None
    ) -> dict[str, Array]:
        """Run the graph and check its outputs. After `limit_ms`, stop at the next operator."""
        shapes = ", ".join(f"{name} {format_shape(array.shape)}" for name, array in inputs.items())
        options, began = onnxruntime.RunOptions(), time.monotonic()
        timer = threading.Timer((limit_ms or 0) / 1000, setattr, (options, "terminate", True))
        if limit_ms:
            timer.start()
        try:
            arrays = self._session.run([each.name for each in self._outputs], inputs, options)
        except Exception as error:
            if not options.terminate:
                code = "MODEL_WRONG_SHAPE" if _WRONG_INPUT in str(error) else "MODEL_BAD_GRAPH"
                raise ModelError(code, f"The graph fails on {shapes}: {_reason(error)}") from None
        finally:
            timer.cancel()
        if options.terminate or (limit_ms and (time.monotonic() - began) * 1000 > limit_ms):
            message = f"The graph takes over the {limit_ms:,} ms of a turn on {shapes}"
            raise ModelError("MODEL_TOO_SLOW", message)
        for declared, array in zip(self._outputs, arrays, strict=True):
            binding.check(declared, array.shape, "The graph gives")
        return {each.name: array for each, array in zip(self._outputs, arrays, strict=True)}


def _reason(error: Exception) -> str:
    return _NOISE.sub("", str(error)[:2000])
