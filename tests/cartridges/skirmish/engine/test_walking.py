from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.playing import Match, basic_board, gap, order
from tests.cartridges.skirmish.engine.scenes import CELL, armies, found, opening, ring

SPEED = UNITS["hpea"].speed


def _trail(match, unit, to):
    match.give(order("move", unit, to))
    trail = [unit, match.now(unit)]
    while "order" in trail[-1]:
        assert len(trail) < 1000, f"It is stuck at {trail[-1]}."
        match.wait(1)
        trail.append(match.now(unit))
    return trail


def _letter(board, at):
    row, col = at["y"] // CELL + board["rows"] // 2, at["x"] // CELL + board["cols"] // 2
    return board["terrain"][row][col]


def test_a_unit_walks_straight_at_its_speed():
    match = opening()
    match.walk((match.one("worker"), (-1000, -1000)))
    trail = _trail(match, match.one("worker"), (200, -100))
    steps = [gap(*pair) for pair in pairwise(trail)]
    assert all(SPEED - 2 <= step <= SPEED + 1 for step in steps[:-2])
    assert sum(steps) == pytest.approx(1500, abs=20)


def test_a_unit_finds_its_way_out_of_a_bay():
    centre = (-832, -832)
    bay = [(x, y) for x, y in ring(centre, 3) if x > centre[0] - 3 * CELL]
    match = opening(water=bay)
    match.walk((match.one("worker"), centre))
    trail = _trail(match, match.one("worker"), (0, -832))
    assert {_letter(match.board, at) for at in trail} == {"."}
    assert gap(trail[-1], (0, -832)) <= 12
    assert len(trail) * SPEED < 24 * CELL


def test_a_unit_does_not_slip_between_cells_that_touch_at_a_corner():
    x, y = centre = (-832, -832)
    diamond = [(x + a * CELL, y + b * (2 - abs(a)) * CELL) for a in range(-2, 3) for b in (-1, 1)]
    match = opening(water=diamond)
    trail = _trail(match, match.one("worker"), centre)
    assert 1.5 * CELL < gap(trail[-1], centre) < 4 * CELL
    assert match.reasons() == []


def test_a_unit_goes_round_a_building_that_it_knew_nothing_of():
    match = opening()
    barracks = found(match, "barracks", (576, 64), seat=1)
    match.walk((match.one("worker", 1), (1500, 1500)), (match.one("worker"), (-1000, 64)))
    trail = _trail(match, match.one("worker"), (1200, 64))
    assert abs(trail[5]["y"] - 64) <= 12
    assert min(gap(at, barracks) for at in trail) > 0
    assert gap(trail[-1], (1200, 64)) <= 12


def test_a_crowd_sent_to_one_point_stops_round_it():
    match = armies()
    crowd = [unit for unit in match.views[0]["units"] if not UNITS[unit["type"]].size]
    match.walk(*((unit, (-300, -300)) for unit in crowd))
    match.wait(10)
    crowd = [match.now(unit) for unit in crowd]
    assert min(gap(*pair) for pair in combinations(crowd, 2)) >= RULES.spacing - 3
    assert max(gap(unit, (-300, -300)) for unit in crowd) < 4 * RULES.spacing


def test_two_that_meet_head_on_pass():
    match = opening()
    one, other, *_ = match.own("worker")
    ends = (-1000, -64), (0, -64)
    match.walk((one, ends[0]), (other, ends[1]))
    match.walk((one, ends[1]), (other, ends[0]))
    assert gap(match.now(one), ends[1]) <= 12
    assert gap(match.now(other), ends[0]) <= 12


@settings(max_examples=15)
@given(st.tuples(*[st.integers(-4095, 4095)] * 2))
def test_a_walk_to_anywhere_keeps_to_the_land_and_ends_near_it(to):
    board = basic_board("small-2p") | {"camps": []}
    match = Match(board, {"handicap": 200}, {})
    trail = _trail(match, match.one("worker"), to)
    assert {_letter(board, at) for at in trail} == {"."}
    assert gap(trail[-1], to) < 5 * CELL
