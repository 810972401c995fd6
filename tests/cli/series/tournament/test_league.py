import pytest

from leitai_cli.series.records import BotResult, GameRecord
from leitai_cli.series.settings import NamedBoard
from leitai_cli.series.tournament.league import League, schedule
from leitai_cli.series.tournament.standings import Standings


@pytest.mark.parametrize(
    ("crashing", "repeats", "stopped"),
    [(range(6), False, "forfeits"), (range(5), False, None), ((), True, "repeats")],
)
def test_it_stops_early_only_if_no_bot_can_show_more(crashing, repeats, stopped):
    league = League(schedule(6, [NamedBoard("b", 2, "{}")], 20, seed=1))
    while not league.is_over:
        number = league.counted.count
        bots = league.round(number).bots
        for seat in (0, 1):
            results = [
                BotResult(bot, (seat + n) % 2, 1, "exited" if bot in crashing else None)
                for n, bot in enumerate(bots)
            ]
            digest = str(sorted(bots) if repeats else (number, seat))
            league.add(GameRecord(number, "b", "b", str(number), digest, 2, results))
    assert league.stopped == stopped
    assert (len(league.counted.games) < league.total / 2) == bool(stopped)
    assert Standings("abcdef", league.counted.games).fewest_games > 0
