"""The helper, the built-in bots and the starter, on the real game. Run by scripts/test-0ad."""

import json
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from leitai import Match
from leitai_0ad import Point, ZeroAD
from leitai_core.match.recording import Reader
from tests.support.command import PATIENT

pytestmark = pytest.mark.timeout(1200)

STARTER = Path(__file__).parents[3] / "engines/0ad/starters/bot.py"


def play(leitai, *arguments):
    leitai("play", "0ad", *arguments, "--seed", 1, "--replay", "played.json")
    replay = json.loads((leitai.folder / "played.json").read_bytes())
    assert {(seat["forfeit"], seat["strikes"]) for seat in replay["seats"]} == {(None, 0)}
    return replay


def ticks_of(replay):
    """Yield each tick's frame, and its views by seat."""
    reader = Reader()
    for piece in [replay["outside"]["start"], *replay["deltas"]]:
        read = reader.read(msgspec.Raw(msgspec.json.encode(piece)))
        views = {seat: msgspec.json.decode(view) for seat, view in read.views.items()}
        yield msgspec.json.decode(read.frame), views


def actions_of(replay, seat):
    return [(tick[seat] or {}).get("action") or [] for tick in replay["ticks"]]


def assert_few_refusals(replay):
    refused = Counter()
    for _, views in ticks_of(replay):
        refused.update({seat: len(view["errors"]) for seat, view in views.items()})
    for seat in range(len(replay["seats"])):
        assert refused[seat] < sum(map(len, actions_of(replay, seat))) / 50


def test_normal_razes_random_and_the_helper_believes_nothing_false(leitai):
    replay = play(leitai, "normal", "random", *PATIENT)
    assert (replay["ranks"], replay["reason"]) == ([1, 2], "last_standing")
    assert_few_refusals(replay)

    g = ZeroAD(Match(game="0ad", me=0, players=2, max_turns=6000, turn_ms=180, bot_seed=1))
    for tick, (frame, views) in enumerate(ticks_of(replay)):
        if 0 in views:
            g.observe(tick, views[0])
            hidden = [it for it in frame["units"] if 0 not in it["seenBy"]]
            assert [it for it in hidden if g.can_see(Point(it["x"], it["y"]))] == []
            if tick % 100 == 0:
                known = {each.id for each in g.known_resources()}
                left = {id_ for id_, _, x, y, *_ in frame["resources"] if g.is_land(Point(x, y))}
                assert left <= known
    assert len(known) < len(next(ticks_of(replay))[1][0]["resources"])


def test_the_starter_and_the_bots_grow_on_a_continent(leitai):
    replay = play(leitai, STARTER, "normal", "random", "--max-turns", 700, *PATIENT)
    assert_few_refusals(replay)
    *_, (last, _) = ticks_of(replay)
    houses = {unit["owner"] for unit in last["units"] if unit["type"] == "house"}
    assert houses >= {0, 1}
    assert all(seat["res"]["pop"][0] > 9 for seat in last["seats"])


def test_the_bots_play_the_same_again_on_the_metered_clock(leitai):
    match = "normal", "random", "--max-turns", 300
    plain, metered = play(leitai, *match, *PATIENT), play(leitai, *match, "--metered")
    for seat in (0, 1):
        assert any(actions_of(plain, seat))
        assert actions_of(plain, seat) == actions_of(metered, seat)


def test_a_new_bot_passes_the_check_and_one_that_fails_in_a_fight_does_not(leitai):
    leitai("new", "bot", "0ad", "mine")
    assert "passes" in leitai("check", "0ad", "mine").stdout
    timid = leitai.bot("timid.py", "assert not g.enemies")
    failed = leitai("check", "0ad", timid, code=1)
    assert "AssertionError" in failed.stdout + failed.stderr
