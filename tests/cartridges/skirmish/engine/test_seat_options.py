import pytest

from leitai_skirmish import UNITS
from tests.cartridges.skirmish.engine.playing import Match, order, refusal
from tests.cartridges.skirmish.engine.scenes import SITE, build, field


def _races(match):
    return tuple(view["race"] for view in match.views.values())


def test_a_seat_is_human_unless_it_asks():
    assert _races(Match(field())) == ("human", "human")
    assert _races(Match(field(), {}, {"race": "orc"})) == ("human", "orc")


def test_each_random_race_is_drawn_from_the_seed():
    def draws():
        return [_races(Match(field(), *[{"race": "random"}] * 2, seed=n)) for n in range(24)]

    assert len(set(draws())) == 4
    assert draws() == draws()


@pytest.mark.parametrize("percent", [10, 55, 200])
def test_a_handicap_scales_the_hit_points_of_all_that_the_seat_has_or_makes(percent):
    match = Match(field(), {"handicap": percent}, {})
    match.give(order("train", match.one("hall"), code="hpea"))
    build(match, "food", SITE)
    for seat, share in enumerate([percent, 100]):
        for unit in match.views[seat]["units"]:
            assert unit["hp"] == unit["hpMax"] == UNITS[unit["type"]].hp * share // 100


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"race": "elf"}, "human, orc or random"),
        ({"race": 1}, "race"),
        ({"handicap": 9}, "10 to 200"),
        ({"handicap": 201}, "10 to 200"),
        ({"handicap": 50.5}, "handicap"),
        ({"handicap": "50"}, "handicap"),
        ({"colour": "red"}, "colour"),
        ("orc", "object"),
    ],
)
def test_a_bad_option_is_refused_by_seat_and_name(options, named):
    error = refusal("worldgen", seeds=[1], map=field(), seat_options=[{}, options])
    assert error.code == "SEAT_OPTIONS_INVALID"
    assert "Seat 1" in error.message
    assert named in error.message
