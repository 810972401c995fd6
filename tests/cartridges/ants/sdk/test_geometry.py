import pytest

from leitai_ants import DIRECTIONS, SIGHT_RADIUS2
from tests.cartridges.ants.sdk.matches import LocalMatch, basic_board, cells_of, open_board


@pytest.fixture
def g():
    return LocalMatch(open_board(water=[(4, 5)])).seats[0]


def test_distances_go_the_short_way_round(g):
    assert g.distance((1, 22), (23, 1)) == 2 + 3
    assert g.distance2((1, 22), (23, 1)) == 4 + 9
    assert g.distance((0, 0), (12, 12)) == 24
    assert g.distance((-1, 24), [23, 0]) == 0


def test_steps_wrap(g):
    assert [g.step((0, 23), way) for way in DIRECTIONS] == [(23, 23), (0, 0), (1, 23), (0, 22)]
    assert g.step((0, 23), "-") == (0, 23)


def test_neighbours_leave_out_water(g):
    assert g.neighbours((5, 5)) == {"E": (5, 6), "S": (6, 5), "W": (5, 4)}
    assert g.neighbours((23, 0)) == {"N": (22, 0), "E": (23, 1), "S": (0, 0), "W": (23, 23)}


def test_nearest_takes_the_first_of_equals(g):
    assert g.nearest([(9, 9), (0, 22), (2, 0)], (0, 0)) == (0, 22)
    assert g.nearest([], (0, 0)) is None


def test_sight_range_is_what_the_engine_shows():
    g = LocalMatch(basic_board("basic-medium-4p")).seats[2]
    in_range = {cell for ant in g.ants for cell in g.within(ant, SIGHT_RADIUS2)}
    assert in_range == cells_of(g.view["vis"]["rle"], g.cols)


def test_a_range_wider_than_the_board_lists_each_cell_once(g):
    assert g.within((3, 3), 10**12) == [(r, c) for r in range(24) for c in range(24)]
    assert g.within((3, 3), 0) == [(3, 3)]


@pytest.mark.parametrize("cell", [None, 5, "NE", (1, 2, 0), (1.0, 2), [(1, 2), (3, 4)]])
def test_what_is_not_a_cell_is_named(g, cell):
    with pytest.raises(TypeError, match="is not a cell"):
        g.is_water(cell)


def test_a_negative_range_is_refused(g):
    with pytest.raises(ValueError, match="0 or more"):
        g.within((0, 0), -1)
