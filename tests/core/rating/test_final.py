import math
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.rating.final import Result, fixtures, placings
from leitai_core.rating.matchmaking import rotations


@given(st.integers(2, 30), st.integers(1, 80), st.data())
def test_all_play_equally_often_on_every_board(finalists, least, data):
    boards = data.draw(st.lists(st.integers(2, min(8, finalists)), min_size=1, max_size=4))
    games = Counter()
    for board, players in fixtures(finalists, boards, least, Random(1)):
        assert len(set(players)) == boards[board]
        games.update((board, player) for player in players for _ in players)
    each = [{games[board, player] for player in range(finalists)} for board in range(len(boards))]
    assert all(len(counts) == 1 and 0 not in counts for counts in each)
    assert sum(counts.pop() for counts in each) >= least


@pytest.mark.parametrize("finalists", [2, 3, 4, 7, 10, 11, 21])
def test_a_small_field_plays_whole_round_robins(finalists):
    met = Counter(frozenset(pair) for _, pair in fixtures(finalists, [2], 40, Random(1)))
    assert len({met[frozenset(pair)] for pair in combinations(range(finalists), 2)}) == 1


def test_boards_of_unlike_size_get_about_as_many_games():
    games = Counter()
    for board, players in fixtures(20, [2, 4], 96, Random(1)):
        games[board] += len(players) * (0 in players)
    assert games == {0: 48, 1: 48}


def simulated(strengths, least, rng):
    results = []
    for board, pair in fixtures(len(strengths), [2] * (least // 4), least, rng):
        for one, other in rotations(pair):
            won = rng.random() < 1 / (1 + math.exp(strengths[other] - strengths[one]))
            results.append(Result([(one, 2 - won), (other, 1 + won)], board, len(results)))
    return results


def test_the_order_of_playing_does_not_count():
    results = simulated([0, 1, 2, 3, 4], 40, Random(1))
    assert placings(5, results) == placings(5, results[::-1])


def test_the_intervals_hold_the_true_rank_and_narrow_with_games():
    rng, held, widths = Random(1), [], Counter()
    for least in [40] * 10 + [400] * 10:
        strengths = sorted((rng.gauss(0, 1) for _ in range(12)), reverse=True)
        for each in placings(12, simulated(strengths, least, rng)):
            held.append(each.rank_best <= each.finalist + 1 <= each.rank_worst)
            widths[least] += each.rank_worst - each.rank_best
    assert sum(held) / len(held) > 0.93
    assert widths[400] < widths[40] / 2


def test_equal_results_share_a_rank():
    table = placings(3, [Result([(0, 1), (1, 1), (2, 3)], n, n) for n in range(50)])
    assert [(each.rank, each.rank_best, each.rank_worst) for each in table] == [
        (1, 1, 2),
        (1, 1, 2),
        (3, 3, 3),
    ]
    assert table[0].rating == table[1].rating
    assert (table[0].games, vars(table[0].record)) == (50, {"wins": 50, "draws": 50, "losses": 0})
