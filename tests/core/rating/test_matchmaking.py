from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.pairing import at_random, by_the_scheduler, games_needed
from leitai_core.rating.matchmaking import Candidate, choose_entries, choose_field, rotations


def settled(number, mu=25, team=None):
    return Candidate(number, team, mu, 2, 100, 0)


def play(field, rounds, seats=2):
    rng = Random(1)
    for now in range(1, rounds + 1):
        chosen = choose_entries(field, seats, now, 0, rng)
        for each in chosen:
            each.paired_at = now
        yield [each.entry for each in chosen]


@given(st.lists(st.tuples(st.floats(-500, 500), st.integers(1, 3)), min_size=2), st.data())
def test_a_pairing_has_an_entry_of_its_own_for_each_seat(specs, data):
    field = [settled(n, mu, team) for n, (mu, team) in enumerate(specs)]
    seats = data.draw(st.integers(2, len(field)))
    [chosen] = play(field, 1, seats)
    assert len(set(chosen)) == seats
    assert len({field[n].team for n in chosen}) == min(seats, len({team for _, team in specs}))
    games = rotations(chosen)
    assert all({game[seat] for game in games} == set(chosen) for seat in range(seats))


def test_the_uncertain_play_more_and_an_outlier_does_not_starve():
    field = [*(settled(n) for n in range(20)), settled(20, mu=500)]
    field[0].sigma = 8
    games = Counter(entry for pairing in play(field, 1000) for entry in pairing)
    assert games[0] > 3 * games[1]
    assert min(games[n] for n in range(21)) > 20


def test_opponents_are_near_in_strength():
    gaps = [abs(a - b) for a, b in play([settled(n, mu=n) for n in range(50)], 500)]
    assert sum(gaps) / len(gaps) < 5


def test_a_runaway_leader_meets_more_than_the_runner_up():
    field = [settled(n, mu) for n, mu in enumerate([55, 29, 26, 24])]
    met = Counter(other for first, other in play(field, 1000) if first == 0)
    assert met[1] < 0.6 * met.total()


def test_only_the_settled_rest():
    field = [settled(0), settled(1)]
    assert choose_entries(field, 2, 59, 60, Random(1)) == []
    assert len(choose_entries(field, 2, 60, 60, Random(1))) == 2
    field[1].sigma = 3.1
    assert choose_entries(field, 2, 1, 60, Random(1)) == field[::-1]
    field[1].sigma, field[1].games = 2, 39
    assert choose_entries(field, 2, 1, 60, Random(1)) == field[::-1]
    field[1].sigma, field[1].games = 8, 200
    assert choose_entries(field, 2, 1, 60, Random(1)) == []


@pytest.mark.slow
def test_it_orders_a_field_in_fewer_games_than_chance():
    ours, chance = (
        sum(games_needed(pair, 200, seed) for seed in range(3))
        for pair in (by_the_scheduler, at_random)
    )
    assert ours < 0.9 * chance


def test_neither_a_new_class_nor_a_large_open_field_starves_the_other():
    everyone = [Candidate(n, n, 25, 2, 100, 0) for n in range(50)]
    in_class = [Candidate(n, n, 25, 8, 0, 0) for n in range(2)]
    settled = [Candidate(n, n, 25, 2, 100, 0) for n in range(2, 4)]
    fields, rng, pairings = [everyone, in_class, settled], Random(1), Counter()
    for now in range(1, 1001):
        index = choose_field(fields, now, 0)
        pairings[index] += 1
        for each in choose_entries(fields[index], 2, now, 0, rng):
            each.paired_at = now
    assert pairings[0] > pairings[1] > pairings[2] > 10
    assert choose_field([everyone, settled], 1001, 3600) is None
    assert choose_field(fields, 1001, 3600) == 1
