import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cartridges.ants.sdk.matches import (
    LocalMatch,
    basic_board,
    built_in,
    cells_of,
    helper,
    open_board,
)


def test_the_first_view_is_typed():
    g = LocalMatch(open_board(food=[(5, 9)], water=[(3, 3)])).seats[1]
    assert (g.rows, g.cols) == (24, 24)
    assert [(ant.row, ant.col) for ant in g.ants] == [(17, 17)]
    assert g.food == g.known_food == [(17, 21)]
    assert g.hills == {(17, 17): 0}
    assert g.my_hills == [(17, 17)]
    assert g.foes == g.enemy_hills == {}
    assert g.is_water((15, 15))
    assert not g.is_water((3, 3))
    assert g.is_explored((15, 15))
    assert not g.is_explored((3, 3))


def test_an_ant_keeps_its_id_when_it_passes_another():
    match = LocalMatch(open_board(hills=[(5, 5), (5, 8)]))
    g = match.seats[0]
    assert g.ids == {(5, 5): 0, (5, 8): 1}
    match.walk("S")
    assert list(g.ids.items()) == [((5, 8), 1), ((6, 5), 0)]


def test_a_view_without_ids_serves_a_bot_until_it_asks_for_them():
    view = LocalMatch(open_board()).seats[0].view
    g = helper()
    g.observe(0, {key: value for key, value in view.items() if key != "ids"})
    assert g.move(g.ants[0], "N")
    with pytest.raises(RuntimeError, match="earlier engine"):
        _ = g.ids


def test_hills_and_food_are_remembered_out_of_sight():
    match = LocalMatch(open_board(food=[(2, 2)]))
    g = match.seats[0]
    match.walk("S" * 8 + "E" * 8)
    assert g.foes == g.hills == {(17, 17): 1}
    assert g.my_hills == [(5, 5)]
    assert (2, 2) not in g.food
    assert (2, 2) in g.known_food
    assert g.last_seen((2, 2)) == 5
    match.walk("N" * 8)
    assert (17, 17) not in g.hills
    assert g.enemy_hills == {(17, 17): 1}


def test_the_first_view_coming_again_does_not_undo_memory():
    match = LocalMatch(open_board(food=[(5, 9)], water=[(5, 15)]))
    g = match.seats[0]
    first = g.view
    match.walk("EEE")
    g.observe(0, first)
    assert g.ants == [(5, 5)]
    assert g.food == [(5, 9)]
    assert g.is_visible((5, 21))
    assert not g.is_visible((5, 15))
    assert g.known_food == []
    assert g.is_water((5, 15))
    assert g.last_seen((5, 9)) == 3


@settings(derandomize=True, max_examples=4, deadline=None)
@given(seed=st.integers(0, 999), skipped=st.sets(st.integers(1, 79)))
def test_memory_is_the_latest_sight_of_each_cell_though_asked_only_at_the_end(seed, skipped):
    match = LocalMatch(basic_board("basic-small-3p"), seed=seed, max_turns=80)
    g = helper(players=3)
    seen, food, hills = {}, set(), {}
    for tick in match.ticks(built_in("greedy"), built_in("greedy"), None):
        if tick not in skipped:
            view = match.seats[0].view
            g.observe(tick, view)
            visible = cells_of(view["vis"]["rle"], 36)
            seen |= dict.fromkeys(visible, tick)
            food = food - visible | {(r, c) for r, c in view["food"]}
            hills = {cell: owner for cell, owner in hills.items() if cell not in visible}
            hills |= {(r, c): owner for r, c, owner in view["hills"]}

    cells = [(r, c) for r in range(36) for c in range(36)]
    water = cells_of(view["water"]["rle"], 36)
    assert [g.last_seen(cell) for cell in cells] == [seen.get(cell) for cell in cells]
    assert {cell for cell in cells if g.is_visible(cell)} == visible
    assert {cell for cell in cells if g.is_water(cell)} == water
    assert g.known_food == sorted(food)
    assert dict.fromkeys(g.my_hills, 0) | g.enemy_hills == hills
    land = [cell for cell in cells if cell not in water]
    assert g.unseen() == g.unseen(since=-9) == [cell for cell in land if cell not in seen]
    assert g.unseen(since=40) == [cell for cell in land if seen.get(cell, -1) < 40]


def test_a_razed_hill_is_forgotten():
    # With a third hill each, one raze does not settle the ranks.
    match = LocalMatch(open_board(hills=[(5, 5), (11, 0), (11, 1)]))
    g, other = match.seats
    guard, raider = (17, 17), (5, 5)
    for _ in range(6):
        other.move(guard, "S")
        guard = g.step(guard, "S")
        match.step()
    for direction in "S" * 12 + "E" * 12:
        remembered = g.enemy_hills
        g.move(raider, direction)
        raider = g.step(raider, direction)
        match.step()
    assert not match.done
    assert remembered.keys() - g.enemy_hills.keys() == {(17, 17)}


@pytest.mark.parametrize(
    "use", [lambda g: g.ants, lambda g: g.rows, lambda g: g.my_hills, lambda g: g.unmoved()]
)
def test_using_the_board_before_the_first_view_says_where_to_use_it(use):
    with pytest.raises(RuntimeError, match="on_tick"):
        use(helper())
