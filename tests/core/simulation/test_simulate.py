"""`g.simulate()`, in this process, on Ants' engine and on the Python starter's source."""

import copy
import json
import pickle
import random
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leitai_kit
from leitai import Bot, Game, Match, SimulationError, _history
from leitai._driver import Driver
from leitai._game_source import load_rules
from leitai.v1.seat_pb2 import Observation
from leitai_core.local.boards import choose_board
from leitai_core.local.engines import load_engine
from leitai_core.local.self_play import self_play
from leitai_core.simulation import loading
from leitai_core.simulation.mcts import Mcts
from leitai_runner.bots.program import Program
from leitai_runner.processes.engine_code import with_engine_code

EMPTY = {"rows": 6, "line": 4, "columns": [[]] * 7, "legal": [*range(7)]}


class Seat:
    """A bot's `g`, which is shown views as a match would show them."""

    def __init__(self, release, me=0, bot=None):
        match = Match(game="it", me=me, players=2, max_turns=60, turn_ms=60_000, bot_seed=5)
        self.driver = Driver(bot or Bot(), Game, match, loading.open_simulator(release, match))
        self.g = self.driver._g

    def sees(self, view, tick=0):
        self.driver.observe(Observation(tick=tick, view_json=json.dumps(view), deadline_ms=60_000))
        return self.g


@pytest.fixture
async def release(ants, monkeypatch):
    program = await with_engine_code(Program("", [], ants.folder, is_python=True))
    monkeypatch.setenv(loading.ENGINE_CODE, str(program.engine_code))
    return ants.folder


@pytest.fixture(scope="module")
def views(ants):
    """Seat 0's views of a match of Ants in which both sides wander."""
    rng, engine = random.Random(1), load_engine(ants.release.plugin, ants.release.wasm)
    board = json.loads(choose_board(ants, "basic-tiny-2p", 2).json)
    players = [lambda view, tick: [rng.choice("NNEESW") for _ in view["mine"]]] * 2
    return [tick.views[0] for tick in self_play(engine.call, board, 1, 60, players)]


def everything(sim):
    return sim.tick, sim.to_move, sim.standing, sim.view(0), sim.view(1)


def test_a_step_leaves_every_earlier_position_as_it_was(release, views):
    rng = random.Random(2)
    sim = Seat(release).sees(views[0]).simulate()
    kept = [(sim, everything(sim))]
    for _ in range(300):
        parent = rng.choice([sim for sim, _ in kept if sim.result is None])
        child = parent.step({seat: rng.choices("NESW", k=3) for seat in parent.to_move})
        kept = [*rng.sample(kept, min(len(kept), 20)), (child, everything(child))]
        assert child.tick == parent.tick + 1
    assert all(everything(sim) == was for sim, was in kept)


def test_a_seed_fixes_what_is_hidden_and_no_seed_varies_it(release, views):
    g = Seat(release).sees(views[0])
    assert everything(g.simulate(3)) == everything(g.simulate(np.int64(3)))
    worlds = [g.simulate() for _ in range(8)]
    assert all(sim.view(0) == views[0] for sim in worlds)
    assert len({json.dumps(sim.view(1)) for sim in worlds}) > 4
    assert g.random.random() == random.Random(5).random()


def test_a_late_first_call_knows_as_much_as_a_call_on_every_tick(release, views, monkeypatch):
    monkeypatch.setattr(_history, "_BATCH_BYTES", 3000)
    eager, late, forgetful = Seat(release), Seat(release), Seat(release)
    for tick, view in enumerate(views):
        eager.sees(view, tick).simulate()
        # What the bot does to its own copy is no concern of the forward model's.
        late.sees(view, tick).view.clear()
    forgetful.sees(views[-1], len(views) - 1)
    worlds = [
        [everything(each.g.simulate(seed)) for seed in range(5)]
        for each in (eager, late, forgetful)
    ]
    assert worlds[0] == worlds[1] != worlds[2]


def test_a_refused_guess_loses_no_view(release, views):
    careless, careful = Seat(release), Seat(release)
    for tick, view in enumerate(views[:20]):
        careful.sees(view, tick)
        with pytest.raises(SimulationError, match="unknown field `fose`"):
            careless.sees(view, tick).simulate(guesses={"fose": []})
    assert everything(careless.g.simulate(1)) == everything(careful.g.simulate(1))


def test_dropped_positions_free_their_memory_and_too_many_can_be_recovered_from(
    release, views, monkeypatch
):
    monkeypatch.setattr(loading, "MEMORY_BYTES", 3 << 20)
    g = Seat(release).sees(views[0])
    root, kept = g.simulate(), []
    for _ in range(10_000):
        root.step({})
    with pytest.raises(SimulationError, match="took over 3 MiB"):
        kept.extend(root.step({}) for _ in range(10_000))
    assert g.simulate().step({}).tick == 1
    with pytest.raises(SimulationError):
        root.view(0)


def test_threads_may_share_a_position(release, views):
    root = Seat(release).sees(views[0]).simulate()

    def after(way):
        return root.step({0: [way]}).view(0)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(after, "NESW" * 100)) == [*map(after, "NESW")] * 100


@pytest.mark.parametrize("game", ["release", "four"])
def test_a_slip_is_explained(game, release, four, views):
    seat = Seat({"release": release, "four": four}[game])
    with pytest.raises(SimulationError, match="before the first tick"):
        seat.g.simulate()
    sim = last = seat.sees(EMPTY if game == "four" else views[0]).simulate()
    while last.result is None:
        last = last.step({})
    slips = {
        "a dict by seat": lambda: sim.step([0, None]),
        "no seat 2": lambda: sim.step({2: 0}),
        "no seat '0'": lambda: sim.view("0"),
        "no seat -1": lambda: sim.legal(-1),
        "holds a set": lambda: sim.step({0: {1}}),
        "must be JSON": lambda: sim.step({0: float("nan")}),
        "as guesses=": lambda: seat.g.simulate({"fill": False}),
        "the form of each guess": lambda: seat.g.simulate(guesses={"foes": {(1, 2): 1}}),
        "JSON object": lambda: seat.g.simulate(guesses=[1]),
        "cannot leave its process": lambda: pickle.dumps(sim),
    }
    if game == "four":
        slips["Seat 1 is not to move"] = lambda: sim.step({1: 0})
    else:
        slips["does not list its moves"] = lambda: sim.legal(0)
    for says, slip in slips.items():
        with pytest.raises(SimulationError, match=says):
            slip()
    assert last.step({0: 1}) is last
    assert (last.to_move, last.legal(0), copy.deepcopy([sim])) == ([], [], [sim])


def test_a_game_with_no_forward_model_says_so(tmp_path):
    (tmp_path / "cartridge.json").write_text("{}")
    with pytest.raises(SimulationError, match="no forward model"):
        Seat(tmp_path).sees({}).simulate()


def test_connect_four_is_foretold_from_any_position(four):
    rules = load_rules(four / "engine")

    def call(label, **request):
        return json.loads(leitai_kit.invoke(rules, f"{rules.NAME}.{label}", json.dumps(request)))

    @settings(max_examples=40)
    @given(st.integers(0, 9), st.lists(st.integers(-1, 4) | st.none(), min_size=30, max_size=30))
    def holds(seed, moves):
        board = {"id": "b", "players": 2, "rows": 4, "cols": 4, "line": 3}
        state, sims = call("worldgen", seeds=[seed], map=board)["wave_state"], []
        for tick, move in enumerate(moves):
            for seen in call("observe", wave_state=state)["views"]:
                seat = seen["seat"]
                sims.append(Seat(four, seat).sees(seen["view"], tick).simulate())
                assert all(sim.view(seat) == seen["view"] for sim in sims)
                assert all(sim.legal(seat) == seen["view"]["legal"] for sim in sims)
                sims = [sim.step({seat: move}) for sim in sims]
                state = call("step", wave_state=state, actions=[move])["wave_state"]
        [real] = call("finish", wave_state=state)["results"]
        results = {sim.result and (*sim.result.ranks, sim.result.reason) for sim in sims}
        assert results == {(*real["ranks"], real["reason"]) if real["done"] else None}

    holds()


def test_a_games_modules_do_not_clash_with_a_bots(four, monkeypatch):
    game = four / "engine/game.py"
    (four / "engine/board.py").write_text("LINE = 2\n")
    game.write_text("import board\n" + game.read_text().replace('view["line"]', "board.LINE"))
    for name in ("game", "board"):
        monkeypatch.setitem(sys.modules, name, bots := types.ModuleType(name))
    assert Seat(four).sees(EMPTY).simulate().step({0: np.int64(3)}).view(0)["line"] == 2
    assert sys.modules["board"] is bots


def test_a_games_prints_stay_out_of_the_bots_log(four, capsys):
    game = four / "engine/game.py"
    game.write_text(game.read_text().replace("wanted =", "print(1); wanted =") + "print(2)")
    Seat(four).sees(EMPTY).simulate().step({0: 1})
    assert capsys.readouterr().out == ""


def test_a_determinize_that_returns_no_board_is_named(four):
    game = four / "engine/game.py"
    game.write_text(game.read_text().replace("return rack, cls(", "return cls("))
    with pytest.raises(SimulationError, match="`determinize` must return a pair"):
        Seat(four).sees(EMPTY).simulate()


@pytest.mark.parametrize("owner", [0, 1])
def test_mcts_completes_its_own_line_and_blocks_its_rivals(four, owner):
    seat = Seat(four, me=1, bot=Mcts())
    seat.sees(EMPTY | {"columns": [[1 - owner], [], [], [], [], [owner] * 3, [1 - owner]]}, 6)
    assert seat.driver.act() == "5"
