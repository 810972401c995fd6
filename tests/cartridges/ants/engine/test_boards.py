"""What `worldgen` accepts as a board, and how it refuses the rest."""

import json

import pytest

from tests.cartridges.ants.engine.playing import call, make_board, play, refusal, roamer, runs_of
from tools.toolchain import ROOT

GOOD = make_board(food=[(3, 3)], water=[(1, 1)])
TINYBRAINS = ROOT.parent / "shared" / "ants" / "boards" / "tinybrains-tiny-2p.json"


def _around(row, col):
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


BAD_SHAPES = [
    ("basic-tiny-2p", "JSON object"),
    (GOOD | {"rows": "24"}, "rows"),
    (GOOD | {"rows": 24.5}, "rows"),
    (GOOD | {"cols": 0}, "24 by 0"),
    (GOOD | {"symmetry": {"dr": 12}}, "dc"),
    (GOOD | {"food_respawn": "no"}, "food_respawn"),
    (GOOD | {"water": [0, 575]}, "575"),
    (GOOD | {"water": [0, 2**32 - 1, 0, 577]}, "576"),
    (GOOD | {"water": [0, 576, 1]}, "pairs"),
    (GOOD | {"water": [2, 576]}, "pairs"),
    (GOOD | {"hills": [[5, 5], [17, 24]]}, "[17, 24]"),
    (GOOD | {"hills": [[5, 5], [17]]}, "hills[1]"),
    (GOOD | {"hills": GOOD["hills"] * 2}, "[5, 5] twice"),
    (GOOD | {"food": [[-1, 3]]}, "[-1, 3]"),
    (make_board(size=(258, 24), shift=(129, 0)), "258"),
    (make_board(size=(22, 24), players=11, shift=(2, 0)), "11"),
    (make_board(players=1, shift=(0, 0)), "`players` is 1"),
    *(({key: GOOD[key] for key in GOOD if key != lacking}, lacking) for lacking in GOOD),
]
NOT_SYMMETRIC = [
    (GOOD | {"water": runs_of({(1, 1)}, 24, 24)}, "[1, 1]"),
    (GOOD | {"food": [[3, 3], [15, 16]]}, "[3, 3]"),
    (GOOD | {"hills": [[5, 5], [17, 18]]}, "[17, 18]"),
    (GOOD | {"hills": [[5, 5], [17, 17], [8, 8]]}, "3 hills"),
    (GOOD | {"hills": [[5, 5], [8, 8], [17, 17], [20, 20]]}, "[8, 8]"),
    (GOOD | {"symmetry": {"dr": 0, "dc": 0}}, "home"),
    (GOOD | {"symmetry": {"dr": 8, "dc": 8}}, "home"),
    (GOOD | {"players": 4}, "home"),
]
UNPLAYABLE = [
    (make_board(water=_around(9, 9)), "[9, 9] cannot be reached"),
    (make_board(water=[(5, 5)]), "[5, 5] is on water"),
    (make_board(water=_around(5, 5)), "[5, 5] is walled in"),
    (make_board(water=[(3, 3)], food=[(3, 3)]), "[3, 3] is on water"),
    (make_board(food=[(5, 5)]), "[5, 5] is on a hill"),
    (make_board(hills=[]), "no hills"),
]


@pytest.mark.parametrize(
    ("code", "board", "named"),
    [("MAP_BAD_SHAPE", *case) for case in BAD_SHAPES]
    + [("MAP_NOT_SYMMETRIC", *case) for case in NOT_SYMMETRIC]
    + [("MAP_UNPLAYABLE", *case) for case in UNPLAYABLE],
)
def test_a_bad_board_is_refused_with_its_cause(code, board, named):
    error = refusal("worldgen", seeds=[1], map=board)
    assert error.code == code
    assert named in error.message


@pytest.mark.parametrize(
    "board",
    [
        GOOD | {"food": GOOD["food"][::-1]},
        GOOD | {"symmetry": {"dr": -12, "dc": 36}},
        make_board(water=[(0, col) for col in range(1, 24)]),
        make_board(size=(1, 2), shift=(0, 1), hills=[(0, 0)]),
    ],
    ids=["food in any order", "a shift that wraps", "land joined by the wrap", "all hills"],
)
def test_an_unusual_board_plays_and_is_given_back(board):
    played = play(board | {"author": {"ratio": 0.5}}, roamer(1), max_turns=10)
    assert played.standings[-1]["map"] == board


def test_a_call_without_a_board_is_refused():
    assert refusal("worldgen", seeds=[1]).code == "MAP_MISSING"


def test_ants_has_no_seat_options():
    assert call("worldgen", seeds=[2**53], map=GOOD, seat_options=[{}, {}])["seats"] == 2
    error = refusal("worldgen", seeds=[1], map=GOOD, seat_options=[{}, {"race": "orc"}])
    assert error.code == "SEAT_OPTIONS_INVALID"


@pytest.mark.skipif(not TINYBRAINS.exists(), reason="TinyBrains' board may not be copied here")
def test_a_board_published_by_tinybrains_plays():
    played = play(json.loads(TINYBRAINS.read_text()), roamer(1))
    assert played.standings[-1]["done"]
    assert max(len(view["mine"]) for views in played.views for view in views) > 1
