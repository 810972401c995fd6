import pytest

from leitai_chess_boards import generate
from tests.cartridges.chess.playing import call


@pytest.mark.parametrize(("options", "count"), [({}, 2000), ({"chess960": "true"}, 960)])
def test_seeds_in_a_row_give_playable_positions_that_all_differ(options, count):
    boards = [generate(seed, 2, None, None, options) for seed in range(5, 5 + count)]
    views = []
    for start in range(0, count, 80):
        state = call("worldgen", seeds=[1] * 80, maps=boards[start : start + 80])["wave_state"]
        views += [each["view"] for each in call("observe", wave_state=state)["views"]]
    assert len({view["fen"].rsplit(" ", 2)[0] for view in views}) == count
    assert len({board["id"] for board in boards}) == count
    assert len({view["start"] for view in views}) == (960 if options else 1)
    assert {view["chess960"] for view in views} == {bool(options)}


@pytest.mark.parametrize(
    ("players", "rows", "options", "remedy"),
    [
        (3, None, {}, "2 players"),
        (2, 10, {}, "8 rows"),
        (2, None, {"frc": "true"}, "chess960=true"),
        (2, None, {"chess960": "maybe"}, "true or false"),
    ],
)
def test_what_cannot_be_made_is_refused(players, rows, options, remedy):
    with pytest.raises(ValueError, match=remedy):
        generate(1, players, rows, None, options)
