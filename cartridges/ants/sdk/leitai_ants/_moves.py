"""Collects one tick's moves, and keeps two of the seat's ants from ending in one cell."""

from typing import Any

from ._grid import Direction, Grid


class Moves:
    def __init__(self, grid: Grid, water: bytes, view: Any) -> None:
        self._grid = grid
        self._water = water
        self._food = {row * grid.cols + col for row, col in view["food"]}
        self._slots = {row * grid.cols + col: slot for slot, (row, col) in enumerate(view["mine"])}
        self._destinations: dict[int, int] = {}
        # An ant holds its own cell until it is given a move, as it may never be given one.
        self._taken = set(self._slots)
        self.action: list[Direction] = ["-"] * len(self._slots)

    def unmoved(self) -> list[int]:
        return [ant for ant in self._slots if ant not in self._destinations]

    def has_ant(self, cell: int) -> bool:
        return cell in self._slots

    def allows(self, ant: int, direction: Direction) -> bool:
        target = self._grid.step(ant, direction)
        if target == self._destinations.get(ant, ant):
            return True
        return not (self._water[target] or target in self._food or target in self._taken)

    def give(self, ant: int, direction: Direction) -> None:
        target = self._grid.step(ant, direction)
        self._taken.remove(self._destinations.get(ant, ant))
        self._taken.add(target)
        self._destinations[ant] = target
        self.action[self._slots[ant]] = direction
