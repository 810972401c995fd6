import hashlib
import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from leitai_skirmish_boards import generate
from tests.cartridges.skirmish.engine.playing import Match


def _assert_playable(board):
    """The engine checks the symmetry, the room and the walks."""
    match = Match(board)
    for seat, view in match.views.items():
        assert view["visibleEnemies"] == match.neutrals("creep", seat) == []
        assert "gold" in match.nearest("ngol", seat)
        assert len(match.neutrals("tree", seat)) >= 10


@settings(max_examples=20)
@given(
    seed=st.integers(0, 2**64),
    players=st.sampled_from([2, 3, 3, 4]),
    rows=st.integers(32, 64).map(lambda half: 2 * half),
    cols=st.integers(32, 64).map(lambda half: 2 * half),
    expansions=st.integers(0, 3),
)
@example(seed=885882, players=3, rows=110, cols=110, expansions=2)
@example(seed=252175, players=3, rows=116, cols=116, expansions=3)
def test_a_board_is_as_asked_for_and_playable(seed, players, rows, cols, expansions):
    if players > 2:
        rows = cols = max(rows, 88 + 4 * expansions)
    options = {"expansions": str(expansions)}
    board = generate(seed=seed, players=players, rows=rows, cols=cols, options=options)
    assert (board["players"], board["rows"], board["cols"]) == (players, rows, cols)
    assert len(board["mines"]) - players == len(board["camps"]) == players * expansions
    _assert_playable(board)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_seat_count_has_default_sides_and_one_expansion(players):
    board = generate(seed=1, players=players)
    assert len(board["camps"]) == players
    _assert_playable(board)


def test_a_seed_keeps_its_board():
    """People share boards by their arguments, so a change here is a break to announce."""
    boards = [generate(seed=7, players=players) for players in (2, 3, 4)]
    assert boards[0]["id"] == "72x72-2p-seed7"
    assert hashlib.sha256(json.dumps(boards).encode()).hexdigest()[:16] == "10bff02b8531c959"


def test_another_seed_gives_another_board():
    assert generate(seed=1, players=2)["terrain"] != generate(seed=2, players=2)["terrain"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 1}, "2 to 4 seats, not 1"),
        ({"players": 5}, "2 to 4 seats, not 5"),
        ({"rows": 62}, "even, from 64 to 128"),
        ({"rows": 0}, "even, from 64 to 128"),
        ({"cols": 65}, "even, from 64 to 128"),
        ({"players": 3, "rows": 80}, "even, from 88 to 128"),
        ({"players": 4, "rows": 96, "cols": 98}, "square"),
        ({"seed": -1}, "seed.*0 or more"),
        ({"options": {"expansions": "4"}}, "from 0 to 3, not '4'"),
        ({"options": {"lava": "1"}}, "no option 'lava'.*expansions"),
    ],
)
def test_bad_arguments_name_the_cause_and_the_remedy(arguments, message):
    with pytest.raises(ValueError, match=message):
        generate(**{"seed": 1, "players": 2} | arguments)
