import pytest

from leitai_cli.series.tournament.page import Axis


@pytest.mark.parametrize(
    ("elos", "ticks"),
    [
        ([-668, 303], [-800, -600, -400, -200, 0, 200, 400]),
        ([-103, 103], [-150, -100, -50, 0, 50, 100, 150]),
        ([0, 0], [-10, 0, 10]),
    ],
)
def test_the_axis_holds_every_rating_between_round_ticks(elos, ticks):
    axis = Axis.around(elos)
    assert list(axis.ticks) == ticks
    assert (axis.place(ticks[0]), axis.place(ticks[-1])) == ("0.00%", "100.00%")
