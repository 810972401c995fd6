"""Equal bots that draw no random numbers are seldom told apart, wherever a verdict is given."""

from functools import partial

import pytest

from benchmarks import verdicts

JUDGES = {
    "compare": (partial(verdicts.compare, games=40), None),
    "tournament": (partial(verdicts.tournament, size=3), None),
    "head to head": (partial(verdicts.head_to_head, pairings=40), 25),
    "final": (verdicts.final, 10),
    "ratings": (partial(verdicts.ratings, size=2, pairings=30), 25),
}


@pytest.mark.parametrize("name", JUDGES)
def test_by_default_errors_come_at_about_the_stated_rate(name):
    false, missed = verdicts.error_rates(*JUDGES[name], runs=200)
    assert (false or 0) <= 0.08
    assert 0 < missed <= 0.08


@pytest.mark.heavy
def test_the_sequential_test_errs_at_about_the_stated_rate():
    false, missed = verdicts.error_rates(verdicts.compare, None, runs=200)
    assert 0 < false <= 0.09
    assert missed <= 0.09


@pytest.mark.parametrize("name", JUDGES)
@pytest.mark.parametrize("repeat", [False, True])
def test_two_boards_make_them_no_commoner(name, repeat):
    false, missed = verdicts.error_rates(JUDGES[name][0], 2, runs=40, repeat=repeat)
    assert max(false or 0, missed) <= 0.08
