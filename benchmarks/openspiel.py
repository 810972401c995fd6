"""How fast a bot simulates OpenSpiel's games, and how `mcts` fares against `random` in them.

python -m benchmarks.openspiel [--games N]
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

import pyspiel

from benchmarks.command import leitai
from leitai import Match
from leitai_core.local.catalogue import find_game
from leitai_core.simulation.loading import open_simulator

_STEPS = 20_000
_GAMES = ("connect_four", "pig(winscore=30)", "goofspiel(num_cards=8)", "hex(board_size=7)")


def bare_steps(name: str) -> float:
    """Return the random moves a second of OpenSpiel alone, not counting those of chance."""
    game, dice, began = pyspiel.load_game(name), random.Random(1), time.process_time()
    state = game.new_initial_state()
    for _ in range(_STEPS):
        state = game.new_initial_state() if state.is_terminal() else state.clone()
        while state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(*dice.choices(outcomes, weights))
        if state.is_simultaneous_node():
            state.apply_actions([dice.choice(state.legal_actions(seat)) for seat in (0, 1)])
        elif not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))
    return _STEPS / (time.process_time() - began)


def simulated_steps(name: str) -> float:
    """Return the same through `g.simulate()`."""
    game = find_game(f"openspiel/{name}")
    match = Match(game="", me=0, players=2, max_turns=_STEPS, turn_ms=0, bot_seed=0)
    simulator = open_simulator(game.folder, match)
    assert simulator
    simulator.see(0, json.dumps({"game": name, "history": [], "forfeited": []}))
    sim, dice, began = simulator.simulate(0, 0, "{}"), random.Random(1), time.process_time()
    for seed in range(_STEPS):
        sim = simulator.simulate(0, seed, "{}") if sim.result else sim
        sim = sim.step({seat: dice.choice(sim.legal(seat)) for seat in sim.to_move})
    return _STEPS / (time.process_time() - began)


def record(name: str, games: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--games={games}", "--seed=1", f"--out={Path(folder, 'games')}", "--json"
        report = json.loads(leitai("compare", f"openspiel/{name}", "mcts", "random", *flags))
    return " | ".join(str(report[key]) for key in ("wins", "draws", "losses"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    games = parser.parse_args().games
    print("| game | OpenSpiel alone | `g.simulate()` | share | wins | draws | losses |")
    print("| --- " * 7 + "|")
    for name in _GAMES:
        bare, simulated = bare_steps(name), simulated_steps(name)
        rates = f"{bare:,.0f} | {simulated:,.0f} | {simulated / bare:.0%}"
        print(f"| `{name}` | {rates} | {record(name, games)} |", flush=True)


if __name__ == "__main__":
    main()
