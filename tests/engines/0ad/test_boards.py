"""What `describe` and `start` refuse before they run the game."""

import pytest

from leitai_adapter import NotInstalledError, RefusedError
from tests.support.zeroad import scene, thing
from zeroad_adapter.adapter import ZeroAD
from zeroad_adapter.boards import BASIC_BOARDS, parse_board, parse_options

SMALL = BASIC_BOARDS[0]


def test_the_basic_boards_and_a_scene_are_taken():
    assert [parse_board(each).players for each in [*BASIC_BOARDS, scene()]] == [2, 2, 3, 4, 2]


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (SMALL | {"map": "../scenarios/x -autostart-ai=1:petra"}, "`map` must be one of"),
        (SMALL | {"map": "flat"}, "`map` must be one of"),
        (SMALL | {"rows": 130, "cols": 130}, "must be equal, and one of"),
        (SMALL | {"cols": 192}, "must be equal"),
        (SMALL | {"rows": "128"}, "rows"),
        (SMALL | {"players": 63}, "players"),
        (SMALL | {"players": 3}, "room for two"),
        (SMALL | {"civ": "brit"}, "civ"),
        (SMALL | {"res": [{}, {}]}, "scenario"),
        (scene() | {"map": "lake"}, "flat ground"),
        (scene() | {"res": [{}]}, "each seat"),
        (scene() | {"units": []}, "Seat 0 has no hall"),
        (scene(thing("units/athen/hero_pericles", 0, (256, 256))), "`type` must be"),
        (scene(thing("worker", 2, (256, 256))), "`owner`"),
        (scene(thing("tree", 0, (256, 256))), "no `owner`"),
        (scene(thing("worker", 0, (40, 40))), "must be within 224"),
    ],
)
def test_a_wrong_board_is_refused_with_its_cause(board, cause):
    with pytest.raises(RefusedError, match=cause):
        parse_board(board)


@pytest.mark.parametrize("options", [[{}], [{}, {"fog": "false"}], [{"race": "orc"}, {}]])
def test_wrong_options_are_refused(options):
    with pytest.raises(RefusedError, match="seat"):
        parse_options(options, parse_board(SMALL))


def test_without_the_game_it_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("LEITAI_0AD", str(tmp_path / "pyrogenesis"))
    with pytest.raises(NotInstalledError, match="apt-get install 0ad"):
        ZeroAD().describe("")
