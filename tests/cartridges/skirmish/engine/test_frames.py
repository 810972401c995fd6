"""`replay-decode` against the match that was played."""

from itertools import pairwise
from unittest.mock import ANY

import pytest

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.melee import melee
from tests.cartridges.skirmish.engine.playing import Match, basic_board, call, gap, order, refusal
from tests.cartridges.skirmish.engine.scenes import CELL, opening


def _cells(runs):
    values = [value for value, run in zip(runs[::2], runs[1::2], strict=True) for _ in range(run)]
    return {index for index, value in enumerate(values) if value}


@pytest.mark.parametrize("seats", [2, 4])
def test_frames_show_the_match_that_was_played(seats):
    played = melee(seats)
    for views, frame in zip(played.views, played.frames, strict=True):
        for seat, view in views.items():
            own = [it for it in frame["units"] if it.get("owner") == seat]
            assert [{k: v for k, v in it.items() if k != "seenBy"} for it in own] == view["units"]
            shown = frame["seats"][seat]
            assert (shown["race"], shown["res"], shown["out"]) == (view["race"], view["res"], None)
    last = played.frames[-1]
    assert last["turn"] == played.match.tick
    assert [seat["score"] for seat in last["seats"]] == played.match.result()["scores"]


def test_frames_have_the_documented_keys():
    frames = melee(4).frames

    def keys(name):
        return {frozenset(it) - {"spell"} for frame in frames for it in frame[name]}

    assert frames[0].keys() == {"turn", "seats", "units", "sources", "hits", "casts", "deaths"}
    seat = ["race", "res", "score", "out", "vis", "discovered", "explored"]
    assert keys("seats") == {frozenset(seat)}
    assert keys("hits") == {frozenset(["by", "target", "damage"])}
    assert keys("casts") == {frozenset(["by", "at"])}
    assert keys("deaths") == {frozenset(["id", "type", "owner", "x", "y", "by"])}
    assert keys("sources") == {frozenset(["id", "type", "x", "y", it]) for it in ("gold", "lumber")}
    trees = [it for it in frames[-1]["sources"] if it["type"] == "tree"]
    assert max(it["lumber"] for it in trees) < RULES.tree_lumber


def test_events_account_for_every_loss_between_frames():
    for before, frame in pairwise(melee(4).frames):
        old, new = ({it["id"]: it for it in each["units"]} for each in (before, frame))
        assert {death["id"] for death in frame["deaths"]} == old.keys() - new.keys()
        for id_, unit in old.items():
            hits = [hit for hit in frame["hits"] if hit["target"] == id_]
            left = unit["hp"] - sum(hit["damage"] for hit in hits)
            if id_ in new:
                assert left <= new[id_]["hp"] <= unit["hpMax"]
            else:
                assert left <= 0 or "unfinished" in unit
                (death,) = (it for it in frame["deaths"] if it["id"] == id_)
                assert death["by"] == [hit["by"] for hit in hits]


def test_the_cells_seen_are_those_whose_centres_are_in_sight():
    match = opening()
    match.walk((match.one("worker"), (-300, -1500)))
    match.walk((match.one("worker"), (-1500, -1500)))
    frames, explored = match.frames(), set()
    for frame in frames:
        shown = frame["seats"][0]
        sight = _cells(shown["vis"])
        assert _cells(shown["discovered"]) == sight - explored
        explored |= sight
        assert _cells(shown["explored"]) == explored
    along = range(-47 * CELL // 2, 24 * CELL, CELL)
    assert explored > sight
    assert sight == {
        index
        for index, cell in enumerate((x, y) for y in along for x in along)
        if any(gap(eye, cell) <= UNITS[eye["type"]].sight for eye in match.views[0]["units"])
    }


def test_a_frame_is_the_same_by_turn_by_range_and_by_checkpoint():
    replay, frames = melee(2).match.replay, melee(2).frames
    for frame in frames[::100]:
        answer = call("replay-decode", payload=replay, turn=frame["turn"])
        assert answer == {"frame": frame, "wave_state": ANY}
    first = frames[0]["turn"]
    page = call("replay-decode", payload=replay, **{"from": first, "to": first})
    for start in range(first, first + len(frames), 37):
        payload = replay | {"deltas": replay["deltas"][start : start + 37]}
        span = {"from": start, "to": start + 37, "checkpoint": page["checkpoint"]}
        page = call("replay-decode", payload=payload, **span)
        assert page["frames"] == frames[start - first :][:38]


def test_a_long_range_on_the_largest_board_comes_in_pages():
    match = Match(basic_board("large-4p"))
    match.wait(200)
    assert call("replay-decode", payload=match.replay, **{"from": 0, "to": 200})["to"] < 200
    frames = match.frames()
    assert [frame["turn"] for frame in frames] == list(range(201))
    assert frames[-1] == match.frame()


@pytest.mark.parametrize(
    "damage",
    [
        lambda replay, orders: replay.update(seed=2),
        lambda replay, orders: replay.update(seat_options=[{"race": "orc"}, {}]),
        lambda replay, orders: replay["deltas"][0].update(t=1),
        lambda replay, orders: replay["deltas"][0].pop("orders"),
        lambda replay, orders: orders.reverse(),
        lambda replay, orders: orders.pop(),
        lambda replay, orders: orders[0].append(None),
        lambda replay, orders: orders[0][0].update(code="hfoo"),
    ],
)
def test_a_damaged_replay_is_refused(damage):
    match = opening()
    match.give(order("train", match.one("hall"), code="hpea"))
    replay = match.replay
    assert call("replay-decode", payload=replay, turn=1)
    damage(replay, replay["deltas"][0]["orders"])
    assert refusal("replay-decode", payload=replay, turn=1).code == "REPLAY_CORRUPT"


def test_a_checkpoint_that_is_damaged_or_of_another_match_is_refused():
    replay = opening().replay
    checkpoint = call("replay-decode", payload=replay, **{"from": 0, "to": 0})["checkpoint"]
    for payload, sent in [(replay, checkpoint[4:]), (replay | {"seed": 2}, checkpoint)]:
        error = refusal("replay-decode", payload=payload, turn=0, checkpoint=sent)
        assert error.code == "CHECKPOINT_CORRUPT"
