import random
from itertools import combinations

import pytest

from leitai_cli.series.records import BotResult, GameRecord
from leitai_cli.series.tournament.formatting import limit_flags
from leitai_cli.series.tournament.standings import Standings
from leitai_core.game.time_control import TimeControl


def game(number, seat, ranks):
    results = [BotResult(bot, (seat + n) % len(ranks), ranks[bot]) for n, bot in enumerate(ranks)]
    return GameRecord(number, "b", "b", str(number), f"{number} {seat}", len(ranks), results)


def league(elos, rounds, rng):
    games = []
    for number, (one, other) in enumerate(list(combinations(range(len(elos)), 2)) * rounds):
        for seat in (0, 1):
            won = rng.random() < 1 / (1 + 10 ** ((elos[other] - elos[one]) / 400))
            games.append(game(number, seat, {one: 2 - won, other: 1 + won}))
    return games


def test_the_intervals_hold_the_true_ratings_about_as_often_as_stated():
    elos, rng = [150, 50, -200], random.Random(1)
    rows = [row for _ in range(150) for row in Standings("abc", league(elos, 10, rng)).rows]
    held = [row.elo_interval[0] < elos[row.bot] < row.elo_interval[1] for row in rows]
    assert 0.92 < sum(held) / len(held) < 0.99


def test_three_wins_in_four_are_191_elo():
    games = [game(n // 2, n % 2, {0: 1 + (n % 4 == 0), 1: 2 - (n % 4 == 0)}) for n in range(2000)]
    first, second = Standings("ab", games).rows
    assert (first.name, first.elo - second.elo) == ("a", pytest.approx(190.8, abs=0.5))


def test_the_order_in_which_games_end_changes_nothing():
    rng = random.Random(2)
    games = league([100, 0, 0, -100], 10, rng)
    assert Standings("abcd", games).rows == Standings("abcd", rng.sample(games, len(games))).rows


@pytest.mark.parametrize(
    ("count", "verdict", "ranks", "conclusion"),
    [(19, "too_few", None, "No winner"), (20, "stronger", (1, 1), "a is stronger")],
)
def test_nothing_is_concluded_from_fewer_than_twenty_games(count, verdict, ranks, conclusion):
    standings = Standings("ab", [game(*divmod(n, 2), {0: 1, 1: 2}) for n in range(count)])
    assert (standings.verdicts[0, 1], standings.rows[0].rank_interval) == (verdict, ranks)
    assert standings.conclusion.startswith(conclusion)


@pytest.mark.parametrize("boards", [2, 5, 6])
def test_too_few_boards_are_named_as_the_reason_for_no_winner(boards):
    games = [game(n % boards, n, {0: 1, 1: 2}) for n in range(40)]
    wanted = f"{boards} boards are too few" if boards < 6 else "a is stronger"
    assert wanted in Standings("ab", games).conclusion


def test_a_time_control_is_shown_as_it_was_given():
    limits = {"max_turns": 40, **TimeControl.parse("20+0.2").limits()}
    assert limit_flags(limits) == ["max-turns 40", "time-control 20+0.2"]


@pytest.mark.parametrize(("level", "named"), [(2, "b"), (3, "b or c"), (4, "3 of the others")])
def test_a_leader_who_is_not_clear_is_told_with_its_rivals(level, named):
    ranks = {bot: 1 if bot < level else 5 for bot in range(5)}
    standings = Standings("abcde", [game(n, 0, ranks) for n in range(20)])
    assert standings.conclusion == f"No clear winner: a is not shown to be stronger than {named}."


def test_equals_are_seldom_told_apart_though_a_rounds_games_all_go_one_way():
    rng, verdicts = random.Random(3), []
    for _ in range(150):
        orders = [dict(enumerate(rng.sample([1, 2, 3, 4], 4))) for _ in range(10)]
        games = [game(n, seat, ranks) for n, ranks in enumerate(orders) for seat in range(4)]
        verdicts += Standings("abcd", games).verdicts.values()
    assert 0.94 < verdicts.count("undecided") / len(verdicts) < 1


def test_a_large_field_of_equals_seldom_has_any_verdict():
    rng = random.Random(4)
    fields = [Standings("abcdefgh", league([0] * 8, 10, rng)) for _ in range(40)]
    assert sum(set(each.verdicts.values()) != {"undecided"} for each in fields) <= 3


@pytest.mark.parametrize(("beaten", "verdict"), [(7, "stronger"), (6, "undecided")])
def test_narrow_leads_count_if_they_are_over_every_other_bot(beaten, verdict):
    games = []
    for pair, (one, other) in enumerate(combinations(range(8), 2)):
        wins = 15 if one == 0 and other <= beaten else 10
        for n in range(20):
            games.append(game(20 * pair + n, 0, {one: 1 + (n >= wins), other: 1 + (n < wins)}))
    standings = Standings("abcdefgh", games)
    assert standings.verdicts[0, 1] == verdict
    assert standings.conclusion.startswith("a is stronger") == (verdict == "stronger")
