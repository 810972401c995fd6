"""The starter games' board generators. `test_recipe.py` builds the games with them."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartridges.templates.python.boards.board_generator import generate as draw_opening
from cartridges.templates.python.engine.game import Discs
from cartridges.templates.rust.boards.board_generator import generate as draw_walls
from leitai_kit import Context, Error, Random, invoke

SEEDS = st.integers(0, 2**53)


def call(label, **request):
    return json.loads(invoke(Discs, f"{Discs.NAME}.{label}", json.dumps(request)))


@settings(max_examples=40)
@given(seed=SEEDS, rows=st.integers(9, 15), cols=st.integers(9, 15))
def test_walls_look_the_same_upside_down_and_cut_off_no_floor(seed, rows, cols):
    terrain = draw_walls(seed=seed, players=2, rows=rows, cols=cols)["terrain"]
    assert list(map(len, terrain)) == [cols] * rows
    assert terrain == [row[::-1] for row in reversed(terrain)]
    floor = {(y, x) for y, row in enumerate(terrain) for x, mark in enumerate(row) if mark == "."}
    assert len(floor) < 0.8 * rows * cols
    reached = [(0, 0)]
    for y, x in reached:
        reached += floor & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)} - set(reached)
    assert set(reached) == floor


@settings(max_examples=40)
@given(seed=SEEDS, rows=st.integers(*Discs.LIMITS.sides), cols=st.integers(*Discs.LIMITS.sides))
def test_neither_seat_can_win_at_once_after_an_opening(seed, rows, cols):
    board = draw_opening(seed=seed, players=2, rows=rows, cols=cols)
    rack = Discs.read_board(board)
    at = Context(rack, 0, 100)
    for seat, col in product(range(2), range(cols)):
        match = Discs.worldgen(rack, [], Random(seed))
        match.to_move = seat
        match.step(at, [col, col])
        assert match.finish(at).reason is None


@pytest.mark.parametrize("opening", [3, [3], [-1], [True], [0] * 4, [0, 1, 0, 1, 0]])
def test_an_opening_that_cannot_be_played_on_from_is_refused(opening):
    board = {"id": "b", "players": 2, "rows": 3, "cols": 3, "line": 3, "opening": opening}
    with pytest.raises(Error, match=r"`opening`.*MAP_"):
        call("worldgen", seeds=[1], map=board)


@pytest.mark.parametrize("generate", [draw_opening, draw_walls], ids=["python", "rust"])
def test_each_seed_has_its_own_board_and_id(generate):
    boards = [generate(seed=seed, players=2) for seed in range(50)]
    assert boards[7] == generate(seed=7, players=2, rows=None, cols=None, options={})
    assert len({board.pop("id") for board in boards}) == len(set(map(json.dumps, boards))) == 50


@pytest.mark.parametrize("generate", [draw_opening, draw_walls], ids=["python", "rust"])
@pytest.mark.parametrize("bad", [{"players": 3}, {"rows": 0}, {"cols": 16}, {"options": {"a": ""}}])
def test_a_refusal_names_the_remedy(generate, bad):
    with pytest.raises(ValueError, match=r"Ask for 2 players|Leave them out"):
        generate(**{"seed": 1, "players": 2} | bad)
