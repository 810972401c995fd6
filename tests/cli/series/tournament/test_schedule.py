import math
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_cli.play.bots import BotBuilder
from leitai_cli.series.settings import NamedBoard, unique_names
from leitai_cli.series.tournament.league import schedule
from leitai_cli.series.tournament.settings import boards_for, programs_for


def boards(*seat_counts):
    return [NamedBoard(f"board {n}", seats, "{}") for n, seats in enumerate(seat_counts)]


def meetings(rounds):
    met = Counter()
    for each in rounds:
        for pair in combinations(sorted(each.bots), 2):
            met[each.board.name, *pair] += each.board.seats
    return met


@given(
    st.integers(2, 12),
    st.lists(st.integers(2, 8), min_size=1, max_size=3),
    st.integers(1, 40),
    st.integers(0, 9),
)
def test_every_pair_has_its_share_of_games_on_every_board(bots, seat_counts, games, seed):
    rounds = schedule(bots, boards(*seat_counts), games, seed)
    met = meetings(rounds)
    assert len(met) == len(seat_counts) * math.comb(bots, 2)
    assert min(met.values()) * len(seat_counts) >= games
    assert all(len(set(each.bots)) == min(bots, each.board.seats) for each in rounds)
    assert rounds == schedule(bots, boards(*seat_counts), games, seed)


@pytest.mark.parametrize(
    ("bots", "seats", "games"), [(2, 2, 20), (7, 2, 20), (10, 2, 20), (4, 4, 20), (3, 8, 24)]
)
def test_no_round_is_played_that_is_not_needed(bots, seats, games):
    assert set(meetings(schedule(bots, boards(seats), 20, 1)).values()) == {games}


def test_bots_change_their_neighbours():
    rounds = schedule(3, boards(3), 60, 1)
    assert {each.bots[each.bots.index(0) - 1] for each in rounds} == {1, 2}


@pytest.mark.parametrize(("bots", "seats"), [(2, [2]), (5, [2, 3, 4]), (9, [2, 3, 4, 6, 8])])
def test_the_default_boards_are_those_that_the_bots_can_fill(ants, bots, seats):
    assert [each.seats for each in boards_for(ants, [], bots)] == seats


def test_bots_with_one_name_are_told_apart(ants, leitai, monkeypatch):
    monkeypatch.chdir(leitai.folder)
    bots = [leitai.bot("old/bot.py"), leitai.bot("new/bot.py"), leitai.bot("a/own.py")]
    programs = programs_for(BotBuilder(ants), [*bots, "idle", "idle"], boards(2))
    assert [it.name for it in programs] == ["old/bot.py", "new/bot.py", "own", "idle", "idle (2)"]


@given(st.lists(st.sampled_from(["a", "a (2)", "a (3)", "b"])))
def test_only_a_name_that_is_taken_is_changed(names):
    given = unique_names(names)
    assert len(set(given)) == len(names)
    assert all(given[names.index(name)] == name for name in names)
