"""The rules, through the cartridge's own functions. `leitai cartridge check` tests the contract."""

import json

from board_generator import generate
from game import Discs

from leitai_kit import invoke

BOARD = {"id": "test", "players": 2, "rows": 3, "cols": 3, "line": 3}


def call(label, **request):
    return json.loads(invoke(Discs, f"{Discs.NAME}.{label}", json.dumps(request)))


def after(*moves, board=BOARD):
    state = call("worldgen", seeds=[1], map=board)["wave_state"]
    for move in moves:
        state = call("step", wave_state=state, actions=[move])["wave_state"]
    return state


def test_whoever_makes_a_line_first_wins():
    [first] = call("observe", wave_state=after())["views"]
    [result] = call("finish", wave_state=after(0, 1, 0, 1, 0))["results"]
    assert (result["reason"], result["ranks"][first["seat"]]) == ("line", 1)


def test_a_full_column_or_nonsense_loses_the_match():
    state = after(0, 0, 0)
    [seen] = call("observe", wave_state=state)["views"]
    assert seen["view"]["legal"] == [1, 2]
    for move in (0, "left", True, None):
        stepped = call("step", wave_state=state, actions=[move])
        [result] = call("finish", wave_state=stepped["wave_state"])["results"]
        assert (result["reason"], result["ranks"][seen["seat"]]) == ("forfeit", 2)


def test_an_opening_is_as_if_the_seats_had_played_it():
    board = generate(seed=1, players=2)
    played = after(*board["opening"], board=board | {"opening": []})
    assert call("observe", wave_state=after(board=board)) == call("observe", wave_state=played)
