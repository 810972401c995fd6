import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.rating.ratings import Rating, rate
from leitai_core.rating.records import Record, verdicts

ratings = st.builds(Rating, st.floats(-20, 70), st.floats(0.5, 25 / 3))


def test_a_first_game_is_worth_what_weng_and_lin_say():
    # By hand: v = (25/3)^2 + (25/300)^2, c = sqrt(2v + 2 (25/6)^2), and mu moves by v / 2c.
    winner, loser = rate([Rating(), Rating()], [1, 2])
    assert (winner.mu, loser.mu) == pytest.approx((27.6354, 22.3646), abs=1e-4)
    assert winner.sigma == loser.sigma == pytest.approx(8.0659, abs=1e-4)


def test_a_draw_draws_two_ratings_together():
    weak, strong = rate([Rating(20, 3), Rating(30, 3)], [1, 1])
    assert 20 < weak.mu < strong.mu < 30


def test_a_rating_never_freezes():
    pair = [Rating(), Rating()]
    for game in range(2000):
        pair = rate(pair, [1 + game % 2, 2 - game % 2])
    assert pair[0].sigma > 1


@given(st.lists(st.tuples(ratings, st.integers(1, 4)), min_size=2, max_size=8), st.randoms())
def test_the_seat_makes_no_difference(seats, rng):
    order = rng.sample(range(len(seats)), len(seats))
    after = rate(*zip(*seats, strict=True))
    shuffled = rate(*zip(*(seats[n] for n in order), strict=True))
    for seat, rating in zip(order, shuffled, strict=True):
        assert (rating.mu, rating.sigma) == pytest.approx((after[seat].mu, after[seat].sigma))


@pytest.mark.parametrize(
    ("record", "verdict"),
    [
        (Record(19, 0, 0), "too_few"),
        (Record(20, 0, 0), "stronger"),
        (Record(15, 0, 5), "stronger"),
        (Record(14, 0, 6), "undecided"),
        (Record(0, 500, 0), "undecided"),
        (Record(0, 4, 16), "weaker"),
    ],
)
def test_a_verdict_needs_twenty_games_and_a_clear_interval(record, verdict):
    assert verdicts([record]) == [verdict]


@pytest.mark.parametrize(
    ("others", "verdict"),
    [
        ([Record(10, 0, 10)] * 9, "undecided"),
        ([Record(0, 0, 20)] * 5 + [Record(10, 0, 10)] * 4, "stronger"),
        ([Record(5, 0, 5)] * 9, "stronger"),
    ],
    ids=["among equals", "among real differences", "among records too short to judge"],
)
def test_a_narrow_lead_is_judged_with_the_records_beside_it(others, verdict):
    assert verdicts([Record(15, 0, 5), *others])[0] == verdict


@given(st.lists(st.builds(Record, st.integers(1, 40), st.integers(0, 5), st.integers(0, 40))))
def test_no_verdict_goes_against_its_interval_or_depends_on_the_side(records):
    judged = verdicts(records)
    for record, verdict in zip(records, judged, strict=True):
        low, high = record.interval
        assert {"stronger": low > 0.5, "weaker": high < 0.5}.get(verdict, True)
    mirrored = [Record(each.losses, each.draws, each.wins) for each in records]
    assert verdicts(records + mirrored)[: len(records)] == judged


def test_the_interval_is_wilsons():
    assert Record(81, 0, 182).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
