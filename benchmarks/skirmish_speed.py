"""How fast a crowded Skirmish match goes, and how near a full one comes to the ceilings.

python -m benchmarks.skirmish_speed [--rounds N]
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.command import leitai
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game, find_game
from leitai_core.wasm.ceilings import MIB, Ceilings
from leitai_core.wasm.component import Compiler

_CROWD = str(Path(__file__).with_name("bots") / "crowd.py")
_GAME_TICKS_A_SECOND = 5
_CROWDED = 100
_Call = tuple[str, bytes]


def play(folder: Path, game: Game, board: str, bots: list[str], ticks: int) -> Any:
    """Play on a basic board whose mines do not run out, and return the JSON report."""
    rich = json.loads((game.folder / "boards" / f"{board}.json").read_bytes())
    rich["mines"] = [{**mine, "gold": 50_000} for mine in rich["mines"]]
    (folder / "board.json").write_text(json.dumps(rich))
    files = f"--board={folder}/board.json", f"--replay={folder}/replay.json", f"--logs={folder}"
    limits = "--seed=1", f"--max-turns={ticks}"
    return json.loads(leitai("play", game.name, *bots, *files, *limits, "--json"))


def crowded_rate(folder: Path, seats: int, least_units: int) -> tuple[float, int, int]:
    """Return the rate and number of ticks that have `least_units`, and the peak of units."""
    logs = [(folder / f"seat-{seat}.log").read_text().splitlines() for seat in range(seats)]
    ticks = [[line.split() for line in lines] for lines in zip(*logs, strict=True)]
    units = [sum(int(count) for _, count, _ in tick) for tick in ticks]
    times = [float(tick[0][2]) for tick in ticks]
    spans = [times[n + 1] - times[n] for n in range(len(ticks) - 1) if units[n] >= least_units]
    return len(spans) / sum(spans), len(spans), max(units)


def print_speed(folder: Path, game: Game, rounds: int) -> None:
    rates: dict[str, list[float]] = {}
    for _ in range(rounds):
        for bot, ticks in [("idle", 1000), ("hard", 9000)]:
            report = play(folder, game, "basic-small-2p", [bot, bot], ticks)
            rates.setdefault(f"`{bot}`", []).append(report["turns"] / report["play_seconds"])
        play(folder, game, "basic-small-2p", [_CROWD] * 2, 3200)
        rate, ticks, most = crowded_rate(folder, 2, _CROWDED)
        rates.setdefault(f"{_CROWDED} to {most} units, for {ticks} ticks", []).append(rate)
    print("| two seats | ticks a second | × game time |\n| --- | --- | --- |")
    for name, samples in rates.items():
        print(f"| {name} | {median(samples):.0f} | {median(samples) / _GAME_TICKS_A_SECOND:.0f} |")


def print_headroom(folder: Path, game: Game) -> None:
    play(folder, game, "basic-large-4p", [_CROWD] * 4, 5400)
    rate, ticks, most = crowded_rate(folder, 4, 350)
    print(f"\nFour seats, 350 to {most} units for {ticks} ticks: {rate:.0f} ticks a second.")
    wasm = (game.folder / game.release.plugin.component).read_bytes()
    compiler = Compiler(cache=folder)
    component = compiler.compile(wasm)
    peaks: dict[str, tuple[float, _Call]] = {}

    def call(label: str, **fields: object) -> Any:
        request = f"{game.release.plugin.name}.{label}", json.dumps(fields).encode()
        began = time.perf_counter()
        answer = component.call(*request)
        ms = (time.perf_counter() - began) * 1000
        used = {"time_ms": ms, "request_bytes": len(request[1]), "response_bytes": len(answer)}
        for name, amount in used.items():
            peaks[name] = max(peaks.get(name, (0, request)), (amount, request))
        return json.loads(answer)

    replay = json.loads((folder / "replay.json").read_bytes())
    wave = call(
        "worldgen", seeds=[replay["seed"]], map=replay["map"], max_turns=replay["max_turns"]
    )
    for turns in replay["ticks"]:
        call("observe", wave_state=wave["wave_state"])
        actions = [turn["action"] for turn in turns if turn]
        wave = call("step", wave_state=wave["wave_state"], actions=actions)
    heaviest = [request for _, request in peaks.values()]
    used = {name: amount for name, (amount, _) in peaks.items()}
    used["memory_bytes"] = least_memory(wasm, heaviest, folder)
    print("\n| ceiling | is | most used | share |\n| --- | --- | --- | --- |")
    for name, amount in used.items():
        ceiling = getattr(compiler.ceilings, name)
        print(f"| `{name}` | {ceiling:,} | {amount:,.0f} | {amount / ceiling:.1%} |")


def least_memory(wasm: bytes, calls: list[_Call], cache: Path) -> int:
    """Return the lowest memory ceiling, in steps of a MiB, under which all the calls succeed."""
    for ceiling in range(MIB, Ceilings().memory_bytes, MIB):
        component = Compiler(Ceilings(memory_bytes=ceiling), cache).compile(wasm)
        try:
            for call in calls:
                component.call(*call)
        except LeitaiError:
            continue
        return ceiling
    return Ceilings().memory_bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds, game = parser.parse_args().rounds, find_game("skirmish")
    with tempfile.TemporaryDirectory() as folder:
        print_speed(Path(folder), game, rounds)
        print_headroom(Path(folder), game)


if __name__ == "__main__":
    main()
