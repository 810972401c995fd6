"""One running ladder meets every fault in turn, while Prometheus watches.

It is one test, since starting the processes costs more than any fault does.
"""

import contextlib
from collections import Counter, defaultdict

import pytest

from leitai_ladder import tables
from tests.faults import faults, watching
from tests.faults.fleet import Fleet, until
from tests.support.ladder import PASSWORD
from tests.support.prometheus import prometheus_server
from tests.support.storage import postgres_server

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(900)]
FAULTS = [
    faults.kill_the_active_ladder,
    faults.freeze_the_active_ladder,
    faults.drain_the_active_ladder,
    faults.restart_the_ladders,
    faults.kill_a_host,
    faults.restart_the_registries,
    faults.restart_postgresql,
    faults.take_s3_away,
    faults.partition_a_runner,
    faults.partition_a_runner_from_its_referee,
    faults.kill_a_runner_and_the_other_ones_referee,
]


@pytest.fixture
def fleet(leitai, s3_server):
    with contextlib.ExitStack() as stack:
        # A server of its own, since it is going to be stopped.
        yield Fleet(leitai, stack.enter_context(postgres_server()), s3_server, stack)


@pytest.fixture
def prometheus(fleet, tmp_path):
    targets = defaultdict(list)
    for each in fleet.replicas:
        targets[f"leitai-{each.service}"].append(each.metrics)
    with prometheus_server(tmp_path / "prometheus", targets) as ask:
        yield ask


def test_no_fault_loses_a_result_doubles_one_or_blames_a_bot(fleet, prometheus, ants, subtests):
    fleet.start()
    enter_two_bots(fleet, ants)
    for fault in FAULTS:
        watching.visit_the_site(fleet)
        fault(fleet)
    watching.play_in_real_time(fleet)
    play_to_the_end(fleet)

    for check in (every_match_is_rated_once, the_better_bot_leads, logs_follow_a_match):
        with subtests.test(check.__name__):
            check(fleet)
    for check in watching.CHECKS:
        with subtests.test(check.__name__):
            check(fleet, prometheus)


def enter_two_bots(fleet, ants):
    # It opens once it is set up, so that no large or long match is paired.
    settings = {"opens_at": "2999-01-01T00:00Z", "max_turns": 20, "rest_minutes": 0}
    fleet.call("CreateSeason", fleet.admin, game="ants", settings=settings | faults.PATIENT)
    for board in fleet.call("GetSeason", season_id=1).boards[1:]:
        fleet.call("UpdateBoard", fleet.admin, board_id=board.id, state="shelved")
    for entry_id in (1, 2, 3):
        fleet.call("UpdateEntry", fleet.admin, entry_id=entry_id, retired=True)
    fleet.call("MoveSeason", fleet.admin, season_id=1, state="open")
    # Its matches last long enough to be caught in the middle.
    asleep = fleet.leitai.folder / fleet.leitai.bot(
        "asleep.py", "time.sleep(0.04 if g.tick < 20 else 0)"
    )
    for name, file in {"sharp": ants.folder / "bots/greedy.py", "asleep": asleep}.items():
        session = fleet.call("SignUp", name=name, password=PASSWORD).session
        fleet.call("Submit", session, season_id=1, file_name="bot.py", data=file.read_bytes())
    until(lambda: len(fleet.rows(tables.versions.select().filter_by(state="active"))) == 5)


def play_to_the_end(fleet):
    """It takes longer matches for either bot to win one."""
    fleet.set_season(max_turns=100)
    until(lambda: fleet.rows(tables.entries.select().where(tables.entries.c.wins > 0)))
    fleet.call("UpdateEntry", fleet.admin, entry_id=4, retired=True)
    until(lambda: not fleet.rows(tables.jobs.select()))


def every_match_is_rated_once(fleet):
    wanted = tables.matches, tables.seats, tables.entries, tables.versions, tables.seasons
    matches, seats, entries, versions, [season] = (fleet.rows(each.select()) for each in wanted)
    assert {each.state for each in matches} == {"played"}
    assert {(seat.strikes, seat.forfeit) for seat in seats} == {(0, "")}
    rated = {each.id for each in matches if each.kind == "ladder"}
    events = [each.event for each in [*matches, *versions] if each.event]
    assert sorted(events) == list(range(1, len(rated) + len(versions) + 1))
    assert season.matches == len(rated)
    games = Counter(seat.entry_id for seat in seats if seat.match_id in rated)
    assert Counter({entry.id: entry.games for entry in entries}) == games
    rebuilt = fleet.call("RebuildRatings", fleet.admin, season_id=1)
    assert (rebuilt.matches, rebuilt.differing_entry_ids) == (len(rated), [])

    # Every replay is there, and the last is checked.
    for match_id in sorted(rated):
        pieces = fleet.call("Download", kind="replay", id=match_id)
    (fleet.leitai.folder / "replay.json.gz").write_bytes(b"".join(each.data for each in pieces))
    assert "is sound" in fleet.leitai("verify", "replay.json.gz").stdout


def the_better_bot_leads(fleet):
    entries = {each.name: each for each in fleet.rows(tables.entries.select())}
    sharp, asleep = entries["sharp"], entries["asleep"]
    assert sharp.mu > asleep.mu
    assert (sharp.wins > 0, asleep.wins) == (True, 0)


def logs_follow_a_match(fleet):
    def match_ids(replicas, words=""):
        lines = (line for each in replicas for line in each.logged())
        return {
            line["match_id"] for line in lines if "match_id" in line and words in line["message"]
        }

    for each in fleet.replicas:
        assert {line["service"] for line in each.logged()} <= {each.service}
    last = max(each.id for each in fleet.rows(tables.matches.select()))
    [match_id] = match_ids(fleet.ladders, f"stored match {last} ")
    assert match_id in match_ids(fleet.referees) & match_ids(fleet.runners)
