"""How fast a Python bot can think ahead, beside OpenSpiel.

python -m benchmarks.forward_model
"""

import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.peers import peer_python
from leitai import Match, Simulation
from leitai._simulation import Simulator
from leitai_core.local.boards import choose_board
from leitai_core.local.bots import default_players
from leitai_core.local.catalogue import find_game
from leitai_core.local.engines import load_engine
from leitai_core.local.self_play import self_play
from leitai_core.simulation.loading import open_simulator
from tools.toolchain import ROOT

_OPEN_SPIEL = "open-spiel==2.0.2"
_ROUNDS, _STEPS, _AHEAD = 7, 5000, 20
_PLAYOUTS = f"""
import random, time, pyspiel
root = state = pyspiel.load_game("connect_four").new_initial_state()
choose, began = random.Random(1).choice, time.process_time()
for _ in range({_STEPS * 10}):
    state = root if state.is_terminal() else state
    state = state.child(choose(state.legal_actions()))
print({_STEPS * 10} / (time.process_time() - began))
"""


def connect_four(release: Path) -> Simulation:
    """Bots simulate the starter with its source, so there is no need to build its engine."""
    source = ROOT / "cartridges/templates/python/engine"
    declared = {"perfect_information": True, "source": str(source)}
    (release / "cartridge.json").write_text(json.dumps({"forward_model": declared}))
    simulator = _open(release, 100)
    simulator.see(0, json.dumps({"rows": 6, "line": 4, "columns": [[]] * 7}))
    return simulator.simulate(0, 1, "{}")


def playouts(root: Simulation) -> None:
    sim, choose = root, random.Random(1).choice
    for _ in range(_STEPS):
        sim = root if sim.result else sim
        [seat] = sim.to_move
        sim = sim.step({seat: choose(sim.legal(seat))})


def steps_alone(root: Simulation) -> Callable[[], None]:
    """Return a run of the same playouts, whose moves are chosen beforehand."""
    sim, choose, moves = root, random.Random(1).choice, list[tuple[bool, dict[int, int]]]()
    for _ in range(_STEPS):
        sim = root if (is_over := sim.result is not None) else sim
        moves.append((is_over, {seat: choose(sim.legal(seat)) for seat in sim.to_move}))
        sim = sim.step(moves[-1][1])

    def run() -> None:
        sim = root
        for starts_again, move in moves:
            sim = (root if starts_again else sim).step(move)

    return run


def in_mid_match(name: str, board_id: str, tick: int) -> dict[str, Callable[[], float]]:
    """Return the measurements of seat 0 of a match between default bots, at `tick`."""
    game = find_game(name)
    cartridge, board = game.release.cartridge, json.loads(choose_board(game, board_id, 2).json)
    engine = load_engine(game.release.plugin, game.release.wasm)
    players = default_players(game.folder, cartridge, board, 1)
    simulator = _open(game.folder, cartridge.limits.max_turns)
    for number, played in enumerate(self_play(engine.call, board, 1, tick + 1, players)):
        simulator.see(number, json.dumps(played.views[0]))
    root, actions = simulator.simulate(tick, 1, "{}"), played.actions

    def steps(then: Callable[[Simulation], Any]) -> None:
        for _ in range(_STEPS // _AHEAD):
            sim = root
            for _ in range(_AHEAD):
                sim = sim.step(actions)
                then(sim)
            assert sim.tick == tick + _AHEAD

    def imagine() -> None:
        for seed in range(_STEPS // 10):
            simulator.simulate(tick, seed, "{}")

    what = f"{name} on `{board_id}` at tick {tick}"
    return {
        f"{what}: a step": lambda: _rate(lambda: steps(lambda sim: None)),
        f"{what}: a step and a view": lambda: _rate(lambda: steps(lambda sim: sim.view(0))),
        f"{what}: `g.simulate()`": lambda: _rate(imagine) / 10,
    }


def _open(release: Path, max_turns: int) -> Simulator:
    match = Match(game="", me=0, players=2, max_turns=max_turns, turn_ms=0, bot_seed=0)
    simulator = open_simulator(release, match)
    assert simulator
    return simulator


def _rate(run: Callable[[], None]) -> float:
    began = time.process_time()
    run()
    return _STEPS / (time.process_time() - began)


def main() -> None:
    python = peer_python(_OPEN_SPIEL)
    with tempfile.TemporaryDirectory() as folder:
        four = connect_four(Path(folder))
    rows: dict[str, Callable[[], float]] = {
        "OpenSpiel's Connect Four: legal moves and a step": lambda: float(
            subprocess.check_output([python, "-c", _PLAYOUTS])
        ),
        "the Connect Four starter: the same": lambda: _rate(lambda: playouts(four)),
        "the Connect Four starter: a step": partial(_rate, steps_alone(four)),
        **in_mid_match("ants", "basic-tiny-2p", 50),
        **in_mid_match("skirmish", "basic-small-2p", 900),
    }
    rounds = [[measure() for measure in rows.values()] for _ in range(_ROUNDS)]
    rates = [median(each) for each in zip(*rounds, strict=True)]
    print("| what | a second | share of OpenSpiel's |\n| --- | --- | --- |")
    for what, rate in zip(rows, rates, strict=True):
        print(f"| {what} | {rate:,.0f} | {rate / rates[0]:.1%} |")


if __name__ == "__main__":
    main()
