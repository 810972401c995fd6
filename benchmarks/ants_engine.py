"""How many match-turns a second the Ants component steps and observes, on the 2011 vectors.

python -m benchmarks.ants_engine [--rounds N]
"""

import argparse
import json
import statistics
import time
from typing import Any

import msgspec

from leitai_core.wasm.component import Compiler, Component
from tools.toolchain import ROOT

_VECTORS = ROOT / "tests/cartridges/ants/engine/vectors"
_RECORDED_IN_2011 = 1_400
_WAVE = 64


class _Answer(msgspec.Struct):
    wave_state: str = ""
    done: list[bool] = []


def seconds_to_play(component: Component, vector: Any, copies: int) -> float:
    """Time only the engine's calls, each of which includes its fresh instance and its checks."""
    seconds = 0.0

    def call(label: str, **request: object) -> _Answer:
        nonlocal seconds
        text, began = msgspec.json.encode(request), time.perf_counter()
        answer = component.call(f"tb.ants.{label}", text)
        seconds += time.perf_counter() - began
        return msgspec.json.decode(answer, type=_Answer)

    wave = call("worldgen", seeds=[0] * copies, map=vector["board"], max_turns=vector["max_turns"])
    for turn in vector["turns"]:
        call("observe", wave_state=wave.wave_state)
        actions = [list(letters) for letters in turn["actions"]] * copies
        wave = call("step", wave_state=wave.wave_state, actions=actions)
    assert wave.done == [True] * copies
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of which the median is shown")
    rounds = parser.parse_args().rounds
    component = Compiler().compile((ROOT / "cartridges/ants/dist/ants.wasm").read_bytes())
    vectors = [json.loads(path.read_bytes()) for path in sorted(_VECTORS.glob("*.json"))]
    turns = sum(len(vector["turns"]) for vector in vectors)

    def rate(copies: int) -> float:
        return turns * copies / sum(seconds_to_play(component, each, copies) for each in vectors)

    samples = [{copies: rate(copies) for copies in (1, _WAVE)} for _ in range(rounds)]
    print(f"{len(vectors)} vectors of {turns:,} turns.\n")
    print("| matches a wave | match-turns a second | × the 2011 engine's recorded 1,400 |")
    print("| --- | --- | --- |")
    for copies in samples[0]:
        found = statistics.median(each[copies] for each in samples)
        print(f"| {copies} | {found:,.0f} | {found / _RECORDED_IN_2011:.1f} |")


if __name__ == "__main__":
    main()
