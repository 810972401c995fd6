"""Turns one seat's view into table rows for the array encoding, in the seat's own coordinates."""

from math import cos, pi, sin
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leitai import Match

from ._numbers import RULES
from ._skirmish import Skirmish
from ._things import Mine, Placed, Point, Unit

MAX_UNITS = RULES.max_food + RULES.max_buildings
MAX_TARGETS = 32
MAX_MINES = 16
MAP_SIDE = 32

_ONE = 1 << 16
"""Sines and cosines are whole parts of this, so that the engine, which has no floats, agrees."""


class Frame:
    """The board, turned so that the seat starts where seat 0 does. One policy fits every seat."""

    def __init__(self, seat: int, players: int, terrain: list[str]) -> None:
        angle = 2 * pi * seat / players
        self._cos, self._sin = round(cos(angle) * _ONE), round(sin(angle) * _ONE)
        self._half = Point(len(terrain[0]) * RULES.cell // 2, len(terrain) * RULES.cell // 2)
        self._reach = max(self._half)
        self.land = self._land(terrain)

    def place(self, at: Placed) -> tuple[float, float]:
        """From -1 to 1 along the board's longer side."""
        x, y = self._turned(at)
        return x / (self._reach * _ONE), y / (self._reach * _ONE)

    def square(self, at: Placed) -> tuple[int, int]:
        """Its row and column in the map."""
        width = 2 * self._reach * _ONE // MAP_SIDE
        x, y = (min(MAP_SIDE - 1, max(0, it // width + MAP_SIDE // 2)) for it in self._turned(at))
        return y, x

    def shifted(self, at: Placed, right: int, down: int) -> Point | None:
        """None if that is off the board."""
        x, y = self._on_board(right, down)
        to = Point(round(at.x + x / _ONE), round(at.y + y / _ONE))
        return to if abs(to.x) < self._half.x and abs(to.y) < self._half.y else None

    def _turned(self, at: Placed) -> tuple[int, int]:
        x, y = int(at.x), int(at.y)
        return x * self._cos + y * self._sin, y * self._cos - x * self._sin

    def _on_board(self, x: Any, y: Any) -> tuple[Any, Any]:
        return x * self._cos - y * self._sin, x * self._sin + y * self._cos

    def _land(self, terrain: list[str]) -> NDArray[Any]:
        """The share of each square that is open, from 4 × 4 points in it."""
        is_open = np.pad(np.array([list(row) for row in terrain]) == ".", 1)
        line = np.arange(1 - 4 * MAP_SIDE, 4 * MAP_SIDE, 2) * self._reach // (4 * MAP_SIDE)
        x, y = (each // _ONE for each in self._on_board(*np.meshgrid(line, line)))
        rows = np.clip((y + self._half.y) // RULES.cell + 1, 0, is_open.shape[0] - 1)
        cols = np.clip((x + self._half.x) // RULES.cell + 1, 0, is_open.shape[1] - 1)
        points = is_open[rows, cols]
        return np.asarray(points.reshape(MAP_SIDE, 4, MAP_SIDE, 4).mean(axis=(1, 3)))


class Sighting:
    """It lasts the match, as the helper that it holds does."""

    def __init__(self, first_view: Any) -> None:
        if "terrain" not in first_view:
            raise ValueError(
                "Only the view of tick 0 has the terrain. Encode that one first, and give the "
                "same memory with each later view of that seat."
            )
        me, players = first_view["units"][0]["owner"], len(first_view["starts"])
        match = Match(game="skirmish", me=me, players=players, max_turns=0, turn_ms=0, bot_seed=0)
        g = self.g = Skirmish(match)
        g.observe(0, first_view)
        self.frame = Frame(me, players, g.terrain)
        self.starts = g.starts[me:] + g.starts[:me]
        mines = sorted(g.gold_mines(), key=lambda mine: self._rank(mine, [self.starts[0]]))
        self.every_mine_id = {mine.id for mine in mines}
        self._mine_ids = [mine.id for mine in mines[:MAX_MINES]]
        self.mines: list[Mine | None] = []
        """A mine keeps its row, which is None once it is seen to be empty."""
        self.targets: list[Unit] = []

    def observe(self, view: Any) -> None:
        g = self.g
        g.observe(g.tick + 1, view)
        mines = {mine.id: mine for mine in g.gold_mines()}
        self.mines = [mines.get(each) for each in self._mine_ids]
        known = {*g.enemies, *g.creeps, *g.known_enemy_buildings()}
        self.targets = sorted(known, key=lambda each: (self._rank(each, g.units), each.id))
        del self.targets[MAX_TARGETS:]

    def is_in_sight(self, target: Unit) -> bool:
        return self.g.unit(target.id) is not None

    def _rank(self, thing: Placed, near: list[Any]) -> tuple[float, tuple[float, float]]:
        """It compares squared distances, which tie exactly when the distances do."""
        x, y = thing.x, thing.y
        gap = min(((each.x - x) ** 2 + (each.y - y) ** 2 for each in near), default=0)
        return gap, self.frame.place(thing)
