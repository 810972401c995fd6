"""Times a WebAssembly call and a gRPC round trip made through Leitai's own code.

`benchmarks.floor` times the same two with the bare libraries. Here every check of a call is on.
"""

import json
import sys
import time

import wasmtime

from benchmarks import floor
from leitai._call import Call
from leitai_core.wasm.component import Compiler, NotBriefError


def call_seconds() -> float:
    component = Compiler().compile(bytes(wasmtime.wat2wasm(floor.ECHO)))
    request = json.dumps(floor.MESSAGE).encode()
    began = time.perf_counter()
    for _ in range(floor.REPEATS):
        try:
            component.call("echo", request, brief=True)
        except NotBriefError:
            # The machine stalled, and a host would do the same.
            component.call("echo", request)
    return (time.perf_counter() - began) / floor.REPEATS


def round_trip_seconds() -> float:
    return floor.round_trip_seconds(client=__name__)


if __name__ == "__main__":
    with Call(sys.argv[1], "/Floor/Echo") as call:
        while (message := call.read()) is not None:
            call.write(message)
