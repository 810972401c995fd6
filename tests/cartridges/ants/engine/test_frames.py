"""`replay-decode` against the match that was played."""

from functools import cache
from itertools import pairwise
from unittest.mock import ANY

import pytest

from tests.cartridges.ants.engine.playing import (
    VECTORS,
    basic_board,
    call,
    cells_of,
    distance2,
    make_board,
    play,
    refusal,
    roamer,
)

MATCHES = ["roaming", "017", "032", "049"]


@cache
def _played(name):
    """Roaming has new food. The vectors have many battles and razes."""
    if name == "roaming":
        return play(basic_board("medium-4p"), roamer(1), max_turns=120)
    vector = VECTORS[name]
    moves = (list(letters) for turn in vector["turns"] for letters in turn["actions"])
    return play(vector["board"], lambda seat, view: next(moves), max_turns=vector["max_turns"])


def _ants(frame):
    return {
        id_: (seat, [r, c]) for seat, own in enumerate(frame["seats"]) for r, c, id_ in own["ants"]
    }


@pytest.mark.parametrize("name", MATCHES)
def test_frames_show_the_match_that_was_played(name):
    played = _played(name)
    frames, cols = played.frames(), played.replay["map"]["cols"]
    assert [frame["turn"] for frame in frames] == [each["turns"] for each in played.standings]
    for frame, standing in zip(frames, played.standings, strict=True):
        assert [seat["score"] for seat in frame["seats"]] == standing["scores"]
    for seat in range(played.replay["map"]["players"]):
        explored = set()
        for frame, views in zip(frames, played.views, strict=False):
            shown, view = frame["seats"][seat], views[seat]
            assert [ant[:2] for ant in shown["ants"]] == view["mine"]
            assert shown["vis"] == view["vis"]["rle"]
            sight = cells_of(shown["vis"], cols)
            assert cells_of(shown["discovered"], cols) == sight - explored
            explored |= sight
            assert cells_of(shown["explored"], cols) == explored


@pytest.mark.parametrize("name", MATCHES)
def test_a_frame_is_the_same_by_turn_by_range_and_by_checkpoint(name):
    replay, frames = _played(name).replay, _played(name).frames()
    for turn in [*range(0, len(frames), 9), len(frames) - 1]:
        answer = call("replay-decode", payload=replay, turn=turn)
        assert answer == {"frame": frames[turn], "wave_state": ANY}
    checkpoint = None
    for start in range(0, len(frames), 7):
        payload = replay | {"deltas": replay["deltas"][start : start + 7]}
        span = {"from": start, "to": start + 7}
        page = call("replay-decode", payload=payload, checkpoint=checkpoint, **span)
        assert page["frames"] == frames[start : start + 8]
        checkpoint = page["checkpoint"]


@pytest.mark.parametrize("name", MATCHES)
def test_events_account_for_every_change_between_frames(name):
    board, frames = _played(name).replay["map"], _played(name).frames()
    ever = set(_ants(frames[0]))
    for before, frame in pairwise(frames):
        old, new = _ants(before), _ants(frame)
        dead = {
            death["ant"]["id"]: (death["ant"]["seat"], death["at"]) for death in frame["deaths"]
        }
        assert dead.keys() == old.keys() - new.keys()
        moved = new | dead
        for id_, (seat, cell) in old.items():
            assert moved[id_][0] == seat
            assert distance2(board, cell, moved[id_][1]) <= 1
        for death in frame["deaths"]:
            assert death["by"]
            for killer in death["by"]:
                gap = distance2(board, death["at"], moved[killer["id"]][1])
                assert gap == 0 if death["cause"] == "collision" else 0 < gap <= 5
                assert killer["seat"] == moved[killer["id"]][0]

        razed = [[*raze["at"], raze["owner"]] for raze in frame["razes"]]
        assert razed == [hill for hill in before["hills"] if hill not in frame["hills"]]
        for raze in frame["razes"]:
            assert new[raze["by"]["id"]] == (raze["by"]["seat"], raze["at"])

        born = new.keys() - old.keys()
        assert not born & ever
        ever |= born
        for seat, (was, now) in enumerate(zip(before["seats"], frame["seats"], strict=True)):
            hatched = sum(new[id_][0] == seat for id_ in born)
            gathered = sum(taker == seat for _, _, taker in frame["gathered"])
            assert now["hive"] == was["hive"] - hatched + gathered


def test_the_matches_above_have_every_kind_of_event():
    frames = [frame for name in MATCHES for frame in _played(name).frames()]
    assert {each["cause"] for frame in frames for each in frame["deaths"]} == {
        "battle",
        "collision",
    }
    assert any(frame["razes"] for frame in frames)
    assert any(frame["gathered"] for frame in frames)


@pytest.mark.parametrize("moves", [["N"], ["N", ""], ["N", "NN"], ["N", "x"], "NN"])
def test_a_delta_of_another_match_is_refused(moves):
    replay = {"seed": 1, "map": make_board(), "deltas": [{"m": 0, "t": 0, "a": moves}]}
    assert refusal("replay-decode", payload=replay, turn=1).code == "REPLAY_CORRUPT"


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "players"), [(250, 10), (256, 8)])
def test_the_largest_boards_play_and_decode_within_the_ceilings(rows, players):
    band = rows // players
    hills = [(r, c) for r in range(2, band, 3) for c in range(2, 256, 5)]
    water = [(r, c) for r in range(0, band, 3) for c in range(0, 256, 9)]
    board = make_board(size=(rows, 256), players=players, shift=(band, 0), hills=hills, water=water)
    played = play(board, roamer(1), max_turns=40)
    assert sum(len(view["mine"]) for view in played.views[0]) > 4000
    frames = played.frames()
    assert [frame["turn"] for frame in frames] == list(range(41))
    assert call("replay-decode", payload=played.replay, **{"from": 0, "to": 40})["to"] < 40
    assert call("replay-decode", payload=played.replay, turn=40)["frame"] == frames[40]
