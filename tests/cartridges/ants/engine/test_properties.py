"""What holds in every match."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cartridges.ants.engine.playing import (
    basic_board,
    call,
    cells_of,
    distance2,
    make_board,
    orbit,
    play,
    refusal,
    roamer,
    stand,
)

seeds = st.integers(0, 2**53)
ONE_HILL = st.sampled_from(["tiny-2p", "small-3p"]).map(basic_board)
ANY_HILLS = st.sampled_from(["tiny-2p", "small-3p", "medium-4p"]).map(basic_board)


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


@examples(20)
@given(seed=seeds, players=st.sampled_from([2, 3, 4]))
def test_food_appears_in_whole_orbits_at_a_rate_in_range(seed, players):
    board = make_board(players=players, shift=(24 // players,) * 2, water=[(1, 2), (9, 0)])
    frames = play(board, stand, seed=seed, max_turns=140).frames()
    barred = cells_of(board["water"], 24) | {tuple(hill) for hill in board["hills"]}
    lying, laid, orbits_by_turn = set(), set(), []
    for frame in frames:
        before = lying - {(r, c) for r, c, _ in frame["gathered"]}
        lying = {tuple(cell) for cell in frame["food"]}
        new = lying - before
        assert new == {image for cell in new for image in orbit(board, cell)}
        assert not new & (barred | laid)
        laid |= new
        orbits_by_turn.append(len(laid) // players)
    assert len(frames) == 141
    assert any(
        orbits_by_turn == [turn * food // period for turn in range(141)]
        for food in range(5, 12)
        for period in range(19, 38)
    )


def test_the_seed_picks_the_rate_and_the_places():
    def food(seed):
        return play(make_board(), stand, seed=seed, max_turns=60).frames()[-1]["food"]

    outcomes = [food(seed) for seed in range(8)]
    assert food(0) == outcomes[0]
    assert len({str(cells) for cells in outcomes}) == 8
    assert len({len(cells) for cells in outcomes}) > 3


def _shifted_view(board, view):
    def shift(things):
        return sorted([*orbit(board, thing)[1], *thing[2:]] for thing in things)

    return {key: shift(view[key]) for key in ("mine", "foes", "food", "hills")} | {
        key: shift(cells_of(view[key]["rle"], board["cols"])) for key in ("water", "vis")
    }


@examples(10)
@given(board=ONE_HILL, seed=seeds)
def test_shifting_the_seats_shifts_the_match(board, seed):
    first = play(board, roamer(seed), seed=seed)
    turns = iter(
        (views[seat - 1], actions[seat - 1])
        for views, actions in zip(first.views, first.actions, strict=True)
        for seat in range(board["players"])
    )
    unshifted = board | {"symmetry": {"dr": 0, "dc": 0}}

    def copy_the_seat_before(seat, view):
        model, moves = next(turns)
        assert _shifted_view(unshifted, view) == _shifted_view(board, model)
        by_cell = {orbit(board, ant)[1]: m for ant, m in zip(model["mine"], moves, strict=True)}
        return [by_cell[tuple(ant)] for ant in view["mine"]]

    result = first.standings[-1]
    shifted = play(board, copy_the_seat_before, seed=seed).standings[-1]
    rotated = {key: result[key][-1:] + result[key][:-1] for key in ("ranks", "scores")}
    assert shifted == result | rotated


@examples(6)
@given(board=ANY_HILLS, seed=seeds)
def test_a_view_holds_all_that_is_in_sight_and_nothing_else(board, seed):
    rows, cols, players = board["rows"], board["cols"], board["players"]
    disc = [
        (r, c) for r in range(rows) for c in range(cols) if distance2(board, (0, 0), (r, c)) <= 77
    ]
    water = cells_of(board["water"], cols)
    played = play(board, roamer(seed), seed=seed, max_turns=80)
    frames = played.frames()
    for seat in range(players):
        ever_seen = set()
        births = sorted({ant for frame in frames for _, _, ant in frame["seats"][seat]["ants"]})
        for views, frame in zip(played.views, frames, strict=False):
            ants = [[r, c, n] for n, own in enumerate(frame["seats"]) for r, c, _ in own["ants"]]
            mine = [[r, c] for r, c, owner in ants if owner == seat]
            sight = {((r + dr) % rows, (c + dc) % cols) for r, c in mine for dr, dc in disc}
            ever_seen |= sight
            foes, hills = (
                sorted([r, c, (owner - seat) % players] for r, c, owner in all_ if (r, c) in sight)
                for all_ in (ants, frame["hills"])
            )
            view = views[seat]
            assert view | {key: cells_of(view[key]["rle"], cols) for key in ("water", "vis")} == {
                "size": [rows, cols],
                "mine": mine,
                "ids": [births.index(ant) for _, _, ant in frame["seats"][seat]["ants"]],
                "foes": [foe for foe in foes if foe[2]],
                "food": [cell for cell in frame["food"] if tuple(cell) in sight],
                "hills": hills,
                "water": water & ever_seen,
                "vis": sight,
            }


@examples(8)
@given(seed=seeds, rival_hive=st.integers(3, 9), seat=st.integers(0, 1))
def test_ids_do_not_depend_on_what_a_rival_does_unseen(seed, rival_hive, seat):
    # The hills are 50 columns apart, so nobody comes into sight in 20 turns.
    board = make_board(size=(24, 100), shift=(0, 50), hills=[(5, 5), (15, 5)])
    board |= {"scenario": True, "food_respawn": False}

    def match(hive, rival):
        own = roamer(seed)
        hives = [6, hive] if seat == 0 else [hive, 6]
        played = play(
            board | {"hive": hives},
            lambda to, view: (own if to == seat else rival)(to, view),
            max_turns=20,
        )
        return [[views[each]["ids"] for views in played.views] for each in (seat, 1 - seat)]

    (quiet, idle_rival), (busy, busy_rival) = match(0, stand), match(rival_hive, roamer(seed + 1))
    assert busy == quiet
    assert busy_rival != idle_rival
    assert {ant for ids in busy for ant in ids} == set(range(8))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=2)
    | st.sampled_from(["N", "E", "S", "W", "-", "n", "NE", {"N": None}]),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=8,
)
THREE_ANTS = make_board(hills=[(2, 2), (2, 5), (2, 8)])


def _moves(action):
    state = call("worldgen", seeds=[1], map=THREE_ANTS)["wave_state"]
    addressed = call("step", wave_state=state, actions=[{"m": 0, "seat": 1, "action": action}])
    assert call("step", wave_state=state, actions=[None, action]) == addressed
    silent, sent = addressed["replay_delta"][0]["a"]
    assert silent == "---"
    return sent


@examples(200)
@given(action=JSON | st.lists(JSON, max_size=5))
def test_whatever_is_not_a_move_stays(action):
    entries = [*(action if isinstance(action, list) else []), None, None, None][:3]
    assert _moves(action) == "".join(e if e in ("N", "E", "S", "W") else "-" for e in entries)


def test_a_deep_or_huge_entry_spoils_only_its_own_move():
    deep = "N"
    for _ in range(200):
        deep = [deep]
    assert _moves(["E", deep, "W", *["S"] * 10_000]) == "E-W"


@pytest.mark.parametrize("label", ["observe", "step", "finish"])
def test_a_damaged_state_is_refused(label):
    packed = base64.b64decode(call("worldgen", seeds=[1], map=THREE_ANTS)["wave_state"])
    flipped = [
        packed[:at] + bytes([packed[at] ^ 1]) + packed[at + 1 :] for at in range(len(packed))
    ]
    damaged = [base64.b64encode(each).decode() for each in [*flipped, packed[:-1], packed + b"0"]]
    for state in [*damaged, "", "not base64 é"]:
        assert refusal(label, wave_state=state, actions=[]).code == "WAVE_STATE_CORRUPT"


@examples(5)
@given(board=ANY_HILLS, wave_seeds=st.lists(seeds, min_size=2, max_size=3))
def test_a_match_is_the_same_alone_and_packed_into_a_wave(board, wave_seeds):
    alone = [play(board, roamer(seed), seed=seed, max_turns=60) for seed in wave_seeds]
    state = call("worldgen", seeds=wave_seeds, map=board, max_turns=60)["wave_state"]
    for turn in range(60):
        live = [played for played in alone if turn < len(played.views)]
        views = [seen["view"] for seen in call("observe", wave_state=state)["views"]]
        assert views == [view for played in live for view in played.views[turn]]
        actions = [action for played in live for action in played.actions[turn]]
        state = call("step", wave_state=state, actions=actions)["wave_state"]
    results = call("finish", wave_state=state)["results"]
    assert results == [played.standings[-1] | {"m": m} for m, played in enumerate(alone)]
