import hashlib
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_ants_boards import generate
from tests.cartridges.ants.sdk.matches import LocalMatch, cells_of


def assert_good_to_play(board):
    """The engine checks symmetry and that the land is one piece; the rest is checked here."""
    for g in LocalMatch(board).seats:
        assert g.foes == {}
        for hill in g.my_hills:
            assert len(g.distances([hill], limit=3)) == 25
            assert g.distances([hill], limit=7).keys() & set(g.food)


@pytest.mark.parametrize(
    ("players", "rows", "cols", "hills"),
    [
        (2, 24, 24, 1),
        (3, 36, 36, 1),
        (4, 48, 64, 2),
        (6, 80, 96, 1),
        (8, 120, 124, 2),
        (2, 52, 52, 1),
        (10, 8, 250, 1),
        pytest.param(10, 256, 250, 4, marks=pytest.mark.slow),
    ],
)
def test_a_board_has_the_shape_asked_for(players, rows, cols, hills):
    board = generate(seed=1, players=players, rows=rows, cols=cols, options={"hills": str(hills)})
    assert (board["players"], board["rows"], board["cols"]) == (players, rows, cols)
    assert len(board["hills"]) == players * hills
    assert_good_to_play(board)


@pytest.mark.parametrize("players", range(2, 11))
def test_every_seat_count_has_default_sides(players):
    board = generate(seed=players, players=players)
    assert 1000 < board["rows"] * board["cols"] / players < 1400
    assert_good_to_play(board)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    seed=st.integers(0, 2**64),
    players=st.integers(2, 6),
    rows=st.integers(8, 44),
    cols=st.integers(8, 44),
    water=st.integers(0, 40),
)
def test_any_sides_give_a_good_board_or_suggest_some_that_do(seed, players, rows, cols, water):
    arguments = {"seed": seed, "players": players, "options": {"water": str(water)}}
    try:
        board = generate(rows=rows, cols=cols, **arguments)
    except ValueError as error:
        rows, cols = map(int, re.search(r"Try one of (\d+)×(\d+)", str(error)).groups())
        board = generate(rows=rows, cols=cols, **arguments)
    assert_good_to_play(board)


@pytest.mark.parametrize("percent", [0, 10, 25, 40])
def test_water_is_about_the_percentage_asked_for(percent):
    board = generate(seed=5, players=2, rows=50, cols=50, options={"water": str(percent)})
    assert len(cells_of(board["water"], 50)) / 25 == pytest.approx(percent, rel=0.2)


def test_a_seed_keeps_its_board():
    """People share boards by their arguments, so a change here is a break to announce."""
    board = generate(seed=7, players=4, rows=48, cols=64, options={"hills": "2"})
    assert board["id"] == "48x64-4p-hills2-seed7"
    assert hashlib.sha256(json.dumps(board).encode()).hexdigest()[:16] == "a94c0f1ee1b7ce10"


def test_another_seed_gives_another_board():
    assert generate(seed=1, players=2)["water"] != generate(seed=2, players=2)["water"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 1}, "players=1.*from 2 to 10"),
        ({"players": 11}, "players=11.*from 2 to 10"),
        ({"rows": 257}, "rows=257.*from 8 to 256"),
        ({"cols": 0}, "cols=0.*from 8 to 256"),
        ({"seed": -1}, "seed is -1.*0 or more"),
        ({"players": 3, "rows": 25, "cols": 25}, "no shift.*3 steps.*24×24"),
        ({"rows": 10, "cols": 10}, "in sight of each other.*Try one of"),
        ({"rows": 14, "cols": 14, "options": {"hills": "4"}}, "fewer hills or longer sides"),
        ({"options": {"hills": "0"}}, "hills=0.*from 1 to 4"),
        ({"options": {"water": "lots"}}, "water='lots'.*from 0 to 40"),
        ({"options": {"lava": "1"}}, "no option 'lava'.*hills.*water"),
    ],
)
def test_bad_arguments_name_the_cause_and_the_remedy(arguments, message):
    with pytest.raises(ValueError, match=message):
        generate(**{"seed": 1, "players": 2} | arguments)
