"""Chance, forfeits and scores, and the forward model that must agree with them."""

import json
import pickle
import re
from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai import Match, SimulationError
from leitai._game_source import SourceSimulator
from tests.engines.openspiel.playing import begin, games_that_hide_nothing, random_play
from tests.support.command import ROOT

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


def test_chance_follows_its_probabilities():
    deals = Counter(tuple(begin("kuhn_poker", seed).state.history()) for seed in range(1200))
    assert len(deals) == 6
    assert all(150 < count < 250 for count in deals.values())


@pytest.mark.parametrize(
    "name", ["leduc_poker", "tarok", "negotiation", "misere(game=negotiation)"]
)
def test_the_deal_comes_from_the_whole_seed(name):
    def deal(seed):
        position = begin(name, seed)
        return json.dumps(position.view(*position.to_move))

    assert deal(5) == deal(5)
    assert len({deal(5 + (high << 40)) for high in range(12)}) > 2


@given(JSON)
def test_any_action_is_a_legal_move_or_a_forfeit(action):
    position = begin("tic_tac_toe")
    position.step({0: action})
    if not isinstance(action, bool) and action in range(9):
        assert (position.state.history(), position.reason) == ([action], "")
    else:
        assert (position.reason, position.standing()) == ("forfeit", ([2, 1], [-1000, 0]))


@pytest.mark.parametrize("name", ["leduc_poker(players=3)", "goofspiel(players=3,num_cards=5)"])
@pytest.mark.parametrize("seed", range(5))
def test_among_three_the_others_play_on_after_a_forfeit(name, seed):
    position = begin(name, seed)
    position.step({seat: legal[0] for seat, legal in position.to_move.items() if seat})
    asked = {seat for moves in random_play(position, seed) for seat in moves}
    assert (asked, position.reason, position.standing()[0][0]) == ({1, 2}, "game_over", 3)


def test_fractions_of_a_return_are_kept():
    position = begin("matrix_coordination")
    position.step({0: 0, 1: 0})
    assert position.standing() == ([1, 1], [1000, 1000])
    position = begin("deep_sea")
    list(random_play(position))
    assert position.standing()[1] == [round(1000 * position.state.returns()[0])] != [0]


def simulator_of(position, seat):
    players = position.state.num_players()
    match = Match(game="", me=seat, players=players, max_turns=10**6, turn_ms=0, bot_seed=0)
    declared = {"source": "model", "perfect_information": True}
    simulator = SourceSimulator(ROOT / "engines/openspiel", declared, match)
    simulator.see(0, msgspec.json.encode(position.view(seat)).decode())
    return simulator


def check_forward_model(name, ticks):
    def sent(seat):
        return json.loads(msgspec.json.encode(real.view(seat)))

    real, foretold = begin(name), None
    for moves in random_play(real, ticks=ticks):
        sim = simulator_of(real, min(moves)).simulate(0, 1, "{}")
        assert {seat: sim.view(seat) for seat in sim.to_move} == {it: sent(it) for it in moves}
        assert {seat: sim.legal(seat) for seat in sim.to_move} == real.to_move
        foretold, draws = sim.step(moves), real.draws
        assert sim.view(min(moves)) == sent(min(moves))
    if real.draws == draws:
        standing = foretold.standing
        assert (standing.ranks, standing.scores, standing.reason) == (*real.standing(), real.reason)


@pytest.mark.parametrize(
    "name", ["tic_tac_toe", "pig", "goofspiel", "matrix_rps", "python_tic_tac_toe", "catch"]
)
def test_a_simulation_from_a_view_is_the_real_game(name):
    check_forward_model(name, 20)


@pytest.mark.heavy
def test_so_it_is_in_every_game_that_hides_nothing():
    for name in games_that_hide_nothing():
        check_forward_model(name, 120)


def test_a_simulation_does_not_know_the_next_throw():
    real = begin("pig")
    simulator = simulator_of(real, 0)
    throws = {simulator.simulate(0, seed, "{}").step({0: 0}).view(0)["text"] for seed in range(60)}
    assert len(throws) == 6
    with pytest.raises(SimulationError, match="no guesses"):
        simulator.simulate(0, 1, '{"throw": 6}')


def test_a_simulated_game_is_pickled_whole_for_bots_in_other_languages():
    real = begin("pig(players=3)")
    real.step({})
    game = simulator_of(real, 1).simulate(0, 1, "{}")._position.game
    copy = pickle.loads(pickle.dumps(game))
    for each in (game, copy):
        list(random_play(each.position, ticks=20))
    assert copy.position.view(1) == game.position.view(1)
    assert copy.position.forfeited == (0,)


def test_the_manuals_view_is_a_real_one():
    [shown] = re.findall(r"```json\n(.*)\n", (ROOT / "engines/openspiel/rules.md").read_text())
    assert json.loads(shown) in [begin("kuhn_poker", seed).view(0) for seed in range(20)]
