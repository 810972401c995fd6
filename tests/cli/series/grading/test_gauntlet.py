from collections import Counter
from itertools import count, takewhile

import pytest

from leitai_cli.series.grading.grades import Grades
from leitai_cli.series.grading.pairings import Gauntlet
from leitai_cli.series.records import BotResult, GameRecord, Submission
from leitai_cli.series.settings import NamedBoard
from leitai_core.rating.records import Record

BOARDS = [NamedBoard("duel", 2, "{}"), NamedBoard("melee", 4, "{}")]


def test_thousands_of_submissions_each_meet_every_baseline_on_every_start():
    gauntlet, met, start = Gauntlet(2, 3000, BOARDS, 20), Counter(), 0
    for planned in takewhile(bool, map(gauntlet.round, count())):
        start += not planned.shares_start
        submission, *others = planned.bots
        assert submission >= 2
        assert others in ([0] * (planned.board.seats - 1), [1] * (planned.board.seats - 1))
        met[start, planned.board.name] += 1
    assert [board for _, board in met] == ["duel"] * 5 + ["melee"] * 3
    assert set(met.values()) == {6000}
    assert gauntlet.total == 6000 * 22


def test_with_no_submission_that_can_play_it_is_over_at_once():
    gauntlet = Gauntlet(1, 0, BOARDS, 20)
    assert (gauntlet.is_over, gauntlet.round(0)) == (True, None)


def graded(*results):
    game = GameRecord(0, "b", "b", "b", "digest", len(results), list(results))
    return Grades(["easy", "hard"], [Submission("own", "own.py", 2)], [game])


@pytest.mark.parametrize(
    ("ranks", "record"),
    [((1, 2, 3), Record(wins=1)), ((1, 3, 1), Record(draws=1)), ((2, 3, 1), Record(losses=1))],
)
def test_a_game_of_several_seats_counts_once_against_the_best_copy(ranks, record):
    [row] = graded(*map(BotResult, (2, 1, 1), range(3), ranks)).rows
    assert row.against == [Record(), record]


def test_a_baselines_forfeit_is_told_and_is_not_the_submissions():
    grades = graded(BotResult(2, 0, 1), BotResult(1, 1, 2, "exited", cause="It crashed."))
    [row], [warning] = grades.rows, grades.warnings
    assert (row.status, row.cause, row.baseline_forfeits) == ("ok", "", 1)
    assert warning.startswith("The baseline hard forfeited 1 game")
