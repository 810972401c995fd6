import ast
import contextlib
import json
import os
from itertools import count

import psutil
import pytest

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.series.batch import play_batch
from leitai_core.errors import LeitaiError
from leitai_core.rating.fixtures import seat_swapped
from leitai_runner.bots.program import find_program
from tests.support.command import PATIENT, the_match, wait_until

LIMITS = MatchSpec(max_turns=20, turn_ms=60_000, startup_ms=120_000)


def fixtures(game, names, seeds, board=None):
    cartridge = game.release.cartridge
    bots = [find_program(str(name), cartridge, game.folder) for name in names]
    board = board or game.release.board(cartridge.maps[0]).decode()
    return seat_swapped(bots, [board], seeds, LIMITS)


def test_a_batch_plays_the_matches_that_play_would_and_ranks_by_bot(ants, leitai):
    crash = leitai.folder / leitai.bot("crash.py", "assert g.tick < 10")
    outcomes = list(play_batch(ants, fixtures(ants, ["random", crash], [4, 5]), at_once=2))
    replays = {(each.fixture.round, *each.fixture.seats): each.played.replay for each in outcomes}
    assert sorted(replays) == [(0, 0, 1), (0, 1, 0), (1, 0, 1), (1, 1, 0)]
    assert [each.ranks for each in outcomes] == [[1, 2]] * 4
    alone = leitai.json("play", "ants", crash, "random", "--seed", 5, "--max-turns", 20, *PATIENT)
    assert the_match(json.loads(replays[1, 1, 0])) == the_match(leitai.replay(alone))


def test_matches_overlap_and_stopping_early_leaves_no_process(ants, leitai):
    """Each match goes on only once the other has begun, and one of them never ends."""
    bot = leitai.folder / leitai.bot(
        "meet.py",
        """
        here = pathlib.Path(__file__).parent
        (here / f"pid-{g.match.me}").write_text(str(os.getpid()))
        while g.match.me == 1 or not (here / "pid-1").exists():
            time.sleep(0.05)
        """,
    )
    with contextlib.closing(play_batch(ants, fixtures(ants, [bot, "idle"], count()), 2)) as batch:
        first = next(batch)
        stuck = psutil.Process(int((leitai.folder / "pid-1").read_text()))
    assert (first.fixture.seats, first.played.status.seats[0].strikes) == ([0, 1], 0)
    wait_until(lambda: not stuck.is_running())


def test_matches_that_can_share_the_cores_evenly_each_keep_to_their_own(ants, leitai):
    told = "pathlib.Path(__file__).with_name(str(g.match.me)).write_text(str(cores))"
    bot = leitai.folder / leitai.bot("bot.py", told, on_import="cores = os.sched_getaffinity(0)")
    every = os.sched_getaffinity(0)
    list(play_batch(ants, fixtures(ants, [bot, "idle"], [1]), 2))
    one, other = (ast.literal_eval((leitai.folder / seat).read_text()) for seat in "01")
    assert (one | other, one & other) == (every, every if len(every) % 2 else set())


def test_a_match_that_cannot_be_played_stops_the_batch_with_its_error(ants):
    board = '{"id": "bare", "players": 2}'
    with pytest.raises(LeitaiError, match="MAP_BAD_SHAPE"):
        list(play_batch(ants, fixtures(ants, ["idle", "idle"], [1], board), 1))
