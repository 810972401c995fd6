"""No seat gains by its number: with each seat's orders passed to the next, the match turns."""

import copy
from functools import cache
from operator import itemgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cartridges.skirmish.engine.chaos import chaos
from tests.cartridges.skirmish.engine.playing import Match, basic_board, order, place, trees
from tests.cartridges.skirmish.engine.scenes import CAMP, CELL, HOME, armies, field, turned


def _ids_by_place(match):
    frame = match.frame()
    return {place(it): it["id"] for it in frame["units"] + frame["sources"] + trees(match.board)}


def _in_order(view):
    """Without the board, which does not turn."""
    lists = {key: sorted(view[key], key=itemgetter("id")) for key in ("visibleEnemies", "neutrals")}
    return view | lists | {"terrain": None, "starts": None}


class Twins:
    """A match, and one that is turned by a seat. Each tick checks that their views agree."""

    def __init__(self, played):
        board, seed, options = (played.replay[key] for key in ("map", "seed", "seat_options"))
        self._seats = board["players"]
        self.match = Match(board, *options, seed=seed)
        self._twin = Match(board, *options[-1:], *options[:-1], seed=seed)
        own, twins = _ids_by_place(self.match), _ids_by_place(self._twin)
        self._ids = {id_: twins[turned(at, 1, self._seats)] for at, id_ in own.items()}
        for delta in played.replay["deltas"]:
            if any(delta["orders"]):
                self._compare()
            self._advance(dict(enumerate(delta["orders"])))
        self._compare()

    def fork(self):
        fork = copy.copy(self)
        fork.match, fork._twin, fork._ids = self.match.fork(), self._twin.fork(), dict(self._ids)
        return fork

    def step(self, actions):
        self._advance(actions)
        self._compare()

    def _advance(self, actions):
        self.match.step(actions)
        self._twin.step(self._passed_on(actions))

    def _passed_on(self, actions):
        return {(seat + 1) % self._seats: self._turned(it) for seat, it in actions.items()}

    def _compare(self):
        views, twins = self.match.views, self._twin.views
        for seat, view in views.items():
            pairs = zip(view["units"], twins[(seat + 1) % self._seats]["units"], strict=True)
            self._ids |= {unit["id"]: twin["id"] for unit, twin in pairs}
        expected = self._passed_on(views)
        assert expected.keys() == twins.keys()
        for seat, view in expected.items():
            assert _in_order(view) == _in_order(twins[seat]), f"Tick {self.match.tick} differs."

    def _turned(self, json):
        if isinstance(json, list):
            return [self._turned(it) if isinstance(it, dict) else it for it in json]
        new = {k: self._turned(it) if isinstance(it, dict | list) else it for k, it in json.items()}
        for key in new.keys() & {"id", "unit", "target"}:
            new[key] = self._ids.get(new[key], new[key])
        if "x" in new:
            new["x"], new["y"] = turned(place(new), 1, self._seats)
        if "owner" in new:
            new["owner"] = (new["owner"] + 1) % self._seats
        return new

    def play(self, players, ticks):
        for _ in range(ticks):
            self.step({seat: players[seat](view) for seat, view in self.match.views.items()})


@cache
def _armed(seats):
    return Twins(armies(seats))


@pytest.mark.parametrize("seats", [2, 4])
@settings(max_examples=3)
@given(seed=st.integers(0, 2**32))
def test_a_melee_turns(seats, seed):
    haunts = [[(0, 0)] * 3 + [turned(it, n, seats) for it in (CAMP, HOME)] for n in range(seats)]
    players = [chaos(seed + seat, haunts[seat], spread=300) for seat in range(seats)]
    _armed(seats).fork().play(players, 250)


@pytest.mark.parametrize("name", ["medium-2p", "large-4p"])
def test_an_opening_on_a_basic_board_turns(name):
    board = basic_board(name)
    haunts = board["starts"] + board["camps"]
    players = [chaos(seat, haunts, spread=1000) for seat in range(board["players"])]
    Twins(Match(board)).play(players, 300)


@pytest.mark.parametrize("seed", range(6))
def test_the_choice_between_two_foes_on_one_point_turns(seed):
    """A site boxed in on three sides puts all who stand on it out at one door."""
    x, y = -704, -704
    walls = [(x + a * CELL, y + b * CELL) for a in range(-1, 3) for b in range(-1, 3)]
    walls = [(a, b) for a, b in walls if not (a in (x, x + CELL) and b in (y, y + CELL))]
    walls.remove((x + 2 * CELL, y))
    match = Match(field(water=walls), seed=seed)
    builder, *bystanders = match.own("worker")[:4]
    match.walk((match.one("worker", 1), (x + 400, y)))
    site = (x + CELL // 2, y + CELL // 2)
    match.walk(*((it, site) for it in [builder, *bystanders]))
    match.post((match.one("worker", 1), (x + 2 * CELL + 85, y)))
    match.until(lambda: match.one("worker", 1).get("cooldown", 0) <= 2)
    twins = Twins(match)
    twins.step({0: [order("build", builder, site, code="hhou")]})
    assert len({place(twins.match.now(it)) for it in [builder, *bystanders]}) == 1
    for _ in range(20):
        twins.step({})
