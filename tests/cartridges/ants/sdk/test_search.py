from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_ants import DIRECTIONS
from leitai_ants_boards import generate
from tests.cartridges.ants.sdk.matches import LocalMatch, built_in, open_board

cells = st.tuples(st.integers(0, 26), st.integers(0, 39))


@cache
def explorer():
    """A seat that has seen much of a wet board with one odd side."""
    match = LocalMatch(
        generate(seed=3, players=2, rows=27, cols=40, options={"water": "35"}), max_turns=60
    )
    match.play(built_in("greedy"), None)
    return match.seats[0]


def test_a_path_goes_around_water_and_the_engine_walks_it():
    match = LocalMatch(open_board(water=[(4, 6), (5, 6), (6, 6)]))
    g = match.seats[0]
    path = g.path((5, 5), (5, 7))
    assert len(path) == 6
    match.walk(path)
    assert g.ants == [(5, 7)]


def test_there_is_no_path_into_water_and_an_empty_one_to_the_start():
    g = LocalMatch(open_board(water=[(5, 6)])).seats[0]
    assert g.path((5, 5), (5, 6)) is None
    assert g.path((5, 5), (5, 5)) == []
    assert g.distances([(5, 6)]) == g.distances([]) == {}


def test_there_is_no_path_to_the_unseen_middle_of_a_lake():
    match = LocalMatch(open_board())
    g = match.seats[0]
    ring = open_board(water=[(4, 13), (5, 12), (5, 14), (6, 13)])["water"]
    g.observe(1, g.view | {"water": {"rle": ring}})
    assert g.path((5, 5), (5, 13)) is None
    assert g.distances([(5, 13)]) == {(5, 13): 0}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(sources=st.lists(cells, max_size=4), limit=st.integers(0, 12))
def test_each_cell_is_one_further_than_its_nearest_neighbour(sources, limit):
    g = explorer()
    field = g.distances(sources)
    assert {cell for cell in field if field[cell] == 0} == {s for s in sources if not g.is_water(s)}
    for cell, steps in field.items():
        around = [g.step(cell, way) for way in DIRECTIONS]
        assert not g.is_water(cell)
        assert steps in (0, 1 + min(field[other] for other in around if not g.is_water(other)))
    assert list(field.values()) == sorted(field.values())
    assert g.distances(sources, limit=limit) == {c: n for c, n in field.items() if n <= limit}
    assert list(g.distances(reversed(sources))) == list(field)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(start=cells, goal=cells)
def test_a_path_is_dry_and_as_short_as_can_be(start, goal):
    g = explorer()
    path = g.path(start, goal)
    assert (None if path is None else len(path)) == g.distances([goal]).get(start)
    if path is not None:
        cell = start
        for direction in path:
            cell = g.neighbours(cell)[direction]
        assert cell == goal


def test_one_cell_given_as_the_sources_is_explained():
    with pytest.raises(TypeError, match="a list of them"):
        explorer().distances((3, 4))
