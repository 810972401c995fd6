import math
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_cli.series.compare.report import format_verdict
from leitai_cli.series.compare.tally import Tally
from leitai_cli.series.records import BotResult, GameRecord
from leitai_core.rating.sprt import MAX_ELO, Sprt, elo, elo_interval

COUNTS = st.lists(st.integers(0, 5000) | st.just(0), min_size=5, max_size=5).filter(any)


def game(pair, seat, points, cluster=None, digest=None):
    new, old = BotResult(0, seat, 1 + (points == 0)), BotResult(1, 1 - seat, 1 + (points == 1))
    return GameRecord(
        pair, "b", "b", cluster or str(pair), digest or f"{pair} {seat}", 2, [new, old]
    )


def simulate(tally, difference, rng):
    """A fifth of the games are drawn, and each pair's board favours one seat."""
    expected = 1 / (1 + 10 ** (-difference / 400))
    while not tally.is_over:
        pair, luck = len(tally.counted) // 2, rng.uniform(-0.15, 0.15)
        for seat, score in enumerate((expected + luck, expected - luck)):
            [points] = rng.choices([1, 0.5, 0], [score - 0.1, 0.2, 0.9 - score])
            tally.add(game(pair, seat, points))
    return tally


# The figures that fastchess is tested against.
@pytest.mark.parametrize(
    ("model", "counts", "elo0", "elo1", "llr"),
    [
        ("normalized", [365, 16618, 36229, 16974, 390], 0, 2, 2.25),
        ("normalized", [127, 4883, 10712, 5150, 104], -1.75, 0.25, 3.01),
        ("logistic", [223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ("logistic", [871, 26175, 55983, 26678, 821], 0, 2, -4.98),
    ],
)
def test_the_reference_ratios_are_met(model, counts, elo0, elo1, llr):
    assert Sprt(elo0, elo1, model=model).llr(counts) == pytest.approx(llr, rel=0.01)


@pytest.mark.parametrize(("truth", "mistake"), [(0, "elo1"), (80, "elo0")])
def test_mistakes_are_about_as_rare_as_stated(truth, mistake):
    rng = random.Random(1)
    runs = [simulate(Tally(Sprt(0, 80), 10_000), truth, rng) for _ in range(500)]
    assert 0.02 <= sum(each.accepted == mistake for each in runs) / len(runs) <= 0.07


def test_a_fixed_number_of_games_seldom_tells_equals_apart():
    rng = random.Random(1)
    verdicts = [simulate(Tally(None, 60), 0, rng).verdict for _ in range(200)]
    assert 0.9 <= verdicts.count("undecided") / len(verdicts) < 1


def test_the_interval_is_the_usual_one_once_there_are_many_games():
    counts = [100, 200, 400, 250, 150]
    scores = [outcome / 4 for outcome, count in enumerate(counts) for _ in range(count)]
    mean, margin = statistics.mean(scores), 1.96 * statistics.pstdev(scores) / len(scores) ** 0.5
    usual = [400 * math.log10(each / (1 - each)) for each in (mean, mean - margin, mean + margin)]
    assert [elo(counts), *elo_interval(counts)] == pytest.approx(usual, abs=0.1)


def test_a_clean_sweep_has_only_a_lower_bound():
    # Ten pairs in a row are won 14.65% of the time, the least that 95% allows, at a score of 0.825.
    assert elo_interval([0, 0, 0, 0, 10]) == pytest.approx((270, MAX_ELO), abs=5)


@given(COUNTS, st.sampled_from(["logistic", "normalized"]), st.integers(1, 200))
def test_changing_sides_mirrors_every_figure(counts, model, gain):
    (low, high), mirrored = elo_interval(counts), counts[::-1]
    assert low <= elo(counts) <= high
    assert elo_interval(mirrored) == pytest.approx((-high, -low), abs=0.01)
    llr = Sprt(0, gain, model=model).llr(counts)
    assert Sprt(-gain, 0, model=model).llr(mirrored) == pytest.approx(-llr, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("sprt", [None, Sprt(0, 200)])
@pytest.mark.parametrize(("points", "verdict"), [(1, "better"), (0, "worse")])
def test_there_is_no_verdict_before_twenty_games(sprt, points, verdict):
    tally = Tally(sprt, 20)
    for number in range(20):
        assert (tally.verdict, tally.is_over) == ("undecided", False)
        tally.add(game(*divmod(number, 2), points))
    assert (tally.verdict, tally.is_over) == (verdict, True)


def play_remaining(tally, make):
    while not tally.is_over:
        for seat in (0, 1):
            tally.add(make(len(tally.counted) // 2, seat))
    return tally


@pytest.mark.parametrize("sprt", [None, Sprt(0, 50)])
def test_a_run_that_can_only_repeat_itself_stops_and_says_so(sprt):
    tally = play_remaining(
        Tally(sprt, 2000), lambda pair, seat: game(pair, seat, 1, digest=f"{seat}")
    )
    assert (tally.verdict, tally.stopped, tally.rounds.distinct_games) == (
        "undecided",
        "repeats",
        2,
    )
    assert len(tally.counted) == 22
    assert "only repeat" in format_verdict(tally, "new", "old")


@pytest.mark.parametrize(("boards", "verdict"), [(2, "undecided"), (40, "better")])
def test_a_sweep_is_a_verdict_only_on_enough_boards(boards, verdict):
    tally = Tally(Sprt(0, 50), 2000, boards)
    play_remaining(tally, lambda pair, seat: game(pair, seat, 1, cluster=f"board {pair % boards}"))
    assert (tally.verdict, len(tally.counted) < 60) == (verdict, True)
    assert ("too few" in format_verdict(tally, "new", "old")) == (tally.stopped == "boards")


def test_passing_a_test_of_no_worse_is_not_being_better():
    tally = Tally(Sprt(-100, 0), 1000)
    for number in range(1000):
        tally.add(game(*divmod(number, 2), 0.5))
    assert (tally.accepted, tally.verdict) == ("elo1", "undecided")


def test_a_lead_that_the_test_did_not_settle_is_not_called_a_tie():
    tally = Tally(Sprt(0, 5), 2000)
    points = [each / 4 for each, pairs in enumerate([50, 220, 380, 280, 70]) for _ in range(pairs)]
    for pair, each in enumerate(random.Random(1).sample(points, len(points))):
        tally.add(game(pair, 0, math.ceil(2 * each) / 2))
        tally.add(game(pair, 1, math.floor(2 * each) / 2))
    assert (tally.accepted, tally.verdict) == (None, "undecided")
    assert "new leads old, but the test did not end" in format_verdict(tally, "new", "old")


def test_a_bot_that_is_its_opponents_equal_in_every_pair_is_never_better():
    for tally in (Tally(Sprt(0, 50), 2000), Tally(None, 2000)):
        for number in range(2000):
            tally.add(game(*divmod(number, 2), number % 2))
        assert (tally.is_over, tally.verdict) == (True, "undecided")


@given(st.randoms(use_true_random=True))
def test_the_order_in_which_games_end_changes_nothing(rng):
    games = [game(*divmod(number, 2), rng.choice([0, 0.5, 1, 1, 1])) for number in range(60)]
    tallies = [Tally(Sprt(0, 200), 60) for _ in range(2)]
    for tally, order in zip(tallies, (games, rng.sample(games, len(games))), strict=True):
        for each in order:
            tally.add(each)
    assert len({(len(each.counted), tuple(each.counts), each.verdict) for each in tallies}) == 1
