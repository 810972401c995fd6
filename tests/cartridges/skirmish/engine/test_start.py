"""The seed places the starting workers, alike for every seat."""

from cmath import rect
from collections import Counter
from itertools import combinations
from math import tau

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_skirmish import RULES
from tests.cartridges.skirmish.engine.playing import Match, basic_board, gap, order, place
from tests.cartridges.skirmish.engine.scenes import HOME, field, turned


def _offsets(match, seat=0):
    """Of the seat's workers from its hall, as complex numbers, which turn by multiplying."""
    hall = complex(*place(match.one("hall", seat)))
    return [complex(*place(worker)) - hall for worker in match.own("worker", seat)]


@pytest.mark.parametrize("name", ["small-2p", "round-3p", "large-4p"])
@settings(max_examples=15)
@given(seed=st.integers(0, 2**53))
def test_every_seat_has_the_same_places_turned_and_on_clear_ground(name, seed):
    match = Match(basic_board(name), seed=seed)
    seats = len(match.views)
    rounding = 5 if seats == 3 else 1e-6
    for seat in range(seats):
        offsets, turn = _offsets(match, seat), rect(1, tau * seat / seats)
        assert offsets == pytest.approx([it * turn for it in _offsets(match)], abs=rounding)
        assert len(offsets) == RULES.start_workers
        assert all(abs(one - other) > RULES.spacing for one, other in combinations(offsets, 2))
        for worker in match.own("worker", seat):
            assert 0 < gap(worker, match.one("hall", seat)) < RULES.cell


def test_each_seed_has_its_own_start_and_workers_stand_on_every_side():
    starts = {tuple(_offsets(Match(field(), seed=seed))) for seed in range(100)}
    assert len(starts) == 100
    sides = Counter((first.real > 0, first.imag > 0) for first, *_ in starts)
    assert len(sides) == 4
    assert min(sides.values()) >= 15


def test_seat_options_do_not_move_the_workers():
    options = {"race": "random"}, {"race": "orc", "handicap": 50}
    assert _offsets(Match(field(), *options)) == _offsets(Match(field()))


def _race_to_build(seed, *sides):
    """Each seat starts one farm, on the given side of its hall. Gives the ranks soon after."""
    match = Match(field(), seed=seed)
    sites = [
        turned((HOME[0] + side * 768, HOME[1] - side * 768), n) for n, side in enumerate(sides)
    ]
    match.give(
        *(order("build", match.one("worker", n), at, code="hhou") for n, at in enumerate(sites))
    )
    match.wait(40)
    return tuple(match.result()["ranks"])


def test_the_seed_decides_between_equal_plans_and_one_plan_draws_with_itself():
    assert {_race_to_build(seed, 1, -1) for seed in range(8)} >= {(1, 2), (2, 1)}
    assert {_race_to_build(seed, 1, 1) for seed in range(4)} == {(1, 1)}
