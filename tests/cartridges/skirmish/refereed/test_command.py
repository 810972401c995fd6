import pytest

from tests.support.command import PATIENT

pytestmark = pytest.mark.slow

GATHERER = """
    from leitai import Bot

    class MyBot(Bot):
        def on_tick(self, g):
            for worker in g.idle_workers():
                g.gather(worker, g.nearest(g.gold_mines(), worker))
"""


def test_the_flags_reach_the_game_the_bot_and_the_replay(leitai):
    gatherer = leitai.write("gatherer.py", GATHERER)
    teller = leitai.bot(
        "teller.py",
        """
        print(g.tick, g.race, g.units[0].hp, g.match.apm, g.refused_counts, g.refused)
        g.act([{"unit": 0}])
        """,
    )
    options = "--seat-option", "1:race=orc", "--seat-option", "1: handicap = 50"
    limits = "--tick-ms", 1000, "--apm", 60, "--max-turns", 100, "--logs", "."
    report = leitai.json("play", "skirmish", gatherer, teller, *options, *limits, *PATIENT)
    assert (leitai.folder / "seat-1.log").read_text().splitlines()[:2] == [
        "0 orc 750 60 {} []",
        "5 orc 750 60 {'NOT_YOURS': 1} [Refusal(index=0, reason='NOT_YOURS', order={'unit': 0})]",
    ]
    replay = leitai.replay(report)
    assert replay["seat_options"] == [{}, {"race": "orc", "handicap": 50}]
    assert [each["do"] for each in replay["ticks"][0][0]["action"]] == ["gather"] * 5
    assert leitai.json("verify", report["replay"])["ok"]


def test_the_report_says_what_was_refused(leitai):
    bot = leitai.bot("thief.py", 'g.act([{"unit": 0}] * 2)')
    done = leitai("play", "skirmish", "idle", bot, "--max-turns", 3, *PATIENT)
    assert "Seat 1 (thief) had 6 orders refused: 6 NOT_YOURS." in done.stderr


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--seat-option", "race=orc"], "is not SEAT:KEY=VALUE"),
        (["--seat-option", "2:race=orc"], "numbered 0 to 1"),
        (["--seat-option", "0:rase=orc"], "`race`"),
        (["--tick-ms", 300], "multiple"),
    ],
)
def test_a_bad_flag_names_its_remedy(leitai, flags, why):
    assert why in leitai("play", "skirmish", "idle", "idle", *flags, code=2).stderr
