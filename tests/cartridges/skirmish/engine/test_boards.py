"""The boards that `worldgen` takes and refuses."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_core.errors import CartridgeError
from tests.cartridges.skirmish.engine.playing import Match, basic_board, refusal
from tests.cartridges.skirmish.engine.scenes import CAMP, CELL, HOME, MINE, field, ring, turned

FIELD = field()


def _pair(point, **contents):
    return [{"x": x, "y": y, **contents} for x, y in (point, turned(point, 1))]


def _with_letter(letter):
    return {"terrain": [letter + FIELD["terrain"][0][1:], *FIELD["terrain"][1:]]}


def _assert_refused(board, code, message):
    error = refusal("worldgen", seeds=[1], map=board)
    assert error.code == code
    assert re.search(message, error.message), error.message


@pytest.mark.parametrize("name", ["small-2p", "medium-2p", "round-3p", "large-4p"])
def test_a_finished_match_gives_its_board_back(name):
    match = Match(basic_board(name), max_turns=1)
    match.wait(1)
    assert match.result()["map"] == basic_board(name)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"players": 3}, "3 `players` and 2 `starts`"),
        ({"players": 1, "starts": FIELD["starts"][:1]}, "2 to 4"),
        ({"rows": 47}, "even, from 16 to 128"),
        ({"cols": 130}, "even, from 16 to 128"),
        ({"rows": "48"}, "rows"),
        ({"mines": None}, "mines"),
        ({"terrain": FIELD["terrain"][1:]}, "48 strings of 48 letters"),
        (_with_letter("é"), "'é'.*Use . for land"),
        (
            field(trees=[(x, y) for x in range(64, 3072, CELL) for y in range(-3008, 3072, CELL)]),
            "2000 trees",
        ),
        ({"starts": _pair((-1900, -1920))}, r"start at \(-1900, -1920\).*Try \(-1920, -1920\)"),
        ({"starts": _pair((2**31 - 1, 0))}, "start.*off the board"),
        ({"mines": _pair(MINE, gold=0)}, "mine.*1 to 1000000 gold"),
        ({"mines": FIELD["mines"] * 17}, "32 mines"),
        ({"camps": _pair(CAMP, creeps=[])}, "camp.*1 to 7 creeps"),
        ({"camps": _pair(CAMP, creeps=["ngno"] * 8)}, "camp.*1 to 7 creeps"),
        ({"camps": _pair(CAMP, creeps=["hfoo"])}, "camp.*1 to 7 creeps"),
    ],
)
def test_a_malformed_board_is_refused(change, message):
    _assert_refused(FIELD | change, "MAP_BAD_SHAPE", message)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (FIELD | _with_letter("~"), r"`~` at \(-3008, -3008\) has no counterpart.*180°"),
        (FIELD | {"starts": [FIELD["starts"][0], {"x": 1920, "y": 1792}]}, r"\(1920, 1920\)"),
        (FIELD | {"mines": [FIELD["mines"][0], FIELD["mines"][1] | {"gold": 1}]}, "mine at"),
        (FIELD | {"camps": FIELD["camps"][:1]}, r"camp at \(64, -2624\).*\(-64, 2624\)"),
        (field(seats=4) | {"starts": field(seats=4)["starts"][::-1]}, "start at.*90°"),
        (basic_board("round-3p") | {"starts": basic_board("round-3p")["starts"][::-1]}, "120°"),
    ],
)
def test_an_asymmetric_board_is_refused(board, message):
    _assert_refused(board, "MAP_NOT_SYMMETRIC", message)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (field(trees=[(HOME[0] + 320, HOME[1] + 64)]), "start.*6 by 6 clear cells"),
        (field(water=[MINE]), r"mine at \(-1984, -2880\) needs"),
        (field(water=[CAMP]), "camp.*3 by 3 clear cells"),
        (FIELD | {"mines": []}, "start.*needs a mine within 12 cells"),
        (FIELD | {"mines": _pair((-1984, -2496), gold=1)}, "between its hall and any mine"),
        (FIELD | {"camps": _pair((-832, -1856), creeps=["ngno"])}, "Keep camps"),
        (field(water=ring(CAMP, 2)), r"no way from the start.*to the camp at \(64, -2624\)"),
        (field(trees=[(x, 64) for x in range(-3008, 3072, CELL)]), "no way.*to the start"),
    ],
)
def test_an_unplayable_board_is_refused(board, message):
    _assert_refused(board, "MAP_UNPLAYABLE", message)


@settings(max_examples=100)
@given(
    key=st.sampled_from(["starts", "mines", "camps"]),
    cells=st.tuples(*[st.integers(-25, 25) | st.sampled_from([-(2**24), 2**24 - 1])] * 2),
)
def test_with_a_place_moved_anywhere_a_board_is_played_or_refused(key, cells):
    x, y = (along * CELL + (key != "starts") * CELL // 2 for along in cells)
    moved = [old | new for old, new in zip(FIELD[key], _pair((x, y)), strict=True)]
    try:
        match = Match(FIELD | {key: moved})
    except CartridgeError as error:
        code = error.code
    else:
        match.wait(2)
        code = None
        assert match.own("worker")
    assert code in (None, "MAP_BAD_SHAPE", "MAP_UNPLAYABLE")
