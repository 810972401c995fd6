import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cartridges.ants.sdk.matches import LocalMatch, open_board

A, B = (5, 5), (5, 7)


@pytest.fixture
def match():
    return LocalMatch(open_board(hills=[A, B], water=[(4, 5)], food=[(6, 5)]))


@pytest.fixture
def g(match):
    return match.seats[0]


def test_moves_build_the_action_in_the_order_of_the_view(match, g):
    assert g.action is None
    assert g.move(B, "N")
    assert g.action == ["-", "N"]
    assert g.unmoved() == [A]
    assert g.move(A, "-")
    assert g.unmoved() == []
    match.step()
    assert g.ants == g.unmoved() == [(4, 7), A]
    assert g.action is None


@pytest.mark.parametrize("direction", ["N", "S"])
def test_water_and_food_block(g, direction):
    assert not g.can_move(A, direction)
    assert not g.move(A, direction)
    assert g.unmoved() == [A, B]


def test_a_cell_goes_to_the_first_ant_until_that_one_is_sent_elsewhere(g):
    assert g.move(A, "E")
    assert g.move(A, "E")
    assert not g.move(B, "W")
    assert g.move(A, "W")
    assert g.move(B, "W")
    assert g.action == ["W", "W"]


def test_an_ant_holds_its_cell_until_it_moves_and_cannot_take_it_back():
    g = LocalMatch(open_board(hills=[(5, 5), (5, 6)])).seats[0]
    assert not g.move((5, 5), "E")
    assert g.move((5, 6), "E")
    assert g.move((5, 5), "E")
    assert not g.move((5, 6), "-")
    assert g.action == ["E", "E"]


def test_move_towards_takes_the_first_step_of_the_path(g):
    assert not g.move_towards(B, B)
    assert not g.move_towards(B, (4, 5))
    assert g.move_towards(B, (5, 12))
    assert g.action == ["-", "E"]


def test_move_along_tries_each_nearer_neighbour(g):
    assert not g.move_along(B, g.distances([B]))
    assert not g.move_along(B, g.distances([(0, 0)], limit=1))
    assert g.move_along(A, g.distances([(9, 1)]))
    assert g.action == ["W", "-"]


def test_act_and_move_replace_each_other(g):
    g.move(A, "E")
    g.act(["W", "W"])
    assert g.action == ["W", "W"]
    assert g.move(B, "W")
    assert g.action == ["-", "W"]


def test_changing_the_list_of_ants_does_not_change_whose_move_is_whose(g):
    g.ants.reverse()
    g.move(g.ants[0], "N")
    assert g.action == ["-", "N"]


def test_misuse_is_explained(g):
    with pytest.raises(ValueError, match=r"no ant at \(1, 1\) on tick 0"):
        g.move((1, 1), "N")
    with pytest.raises(ValueError, match="no ant at"):
        g.move_towards((1, 1), (1, 1))
    with pytest.raises(ValueError, match="'north' is not a direction"):
        g.move(A, "north")
    with pytest.raises(TypeError, match="None is not a cell"):
        g.move_towards(A, g.nearest([], A))
    with pytest.raises(TypeError, match="move_towards for one cell"):
        g.move_along(A, B)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.sampled_from("NESW-"))), max_size=4))
def test_every_accepted_move_happens_and_no_ant_dies(ticks):
    crowd = [(r, c) for r in (5, 6) for c in (5, 6, 7)]
    match = LocalMatch(open_board(hills=crowd, water=[(4, 6)]))
    g = match.seats[0]
    for moves in ticks:
        expected = {ant: ant for ant in g.ants}
        for number, direction in moves:
            ant = g.ants[number]
            if g.move(ant, direction):
                expected[ant] = g.step(ant, direction)
        match.step()
        assert g.ants == sorted(expected.values())
