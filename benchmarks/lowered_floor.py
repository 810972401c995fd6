"""The floor's call and round trip as Leitai makes them, with every check of a call still on."""

import json
import sys
import time

import wasmtime

from benchmarks import floor
from leitai._call import Call, open_channel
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
    with open_channel(sys.argv[1]) as channel:
        call = Call(channel, "/Floor/Echo")
        while (message := call.read()) is not None:
            call.write(message)
