"""Remembers what an Ants bot has seen of the board on earlier ticks."""

from typing import Any

from ._grid import Grid, unpack

NEVER = -1


class Memory:
    """Takes in every view, asked or not, because what leaves sight is in no later one."""

    def __init__(self, grid: Grid) -> None:
        self._cols = grid.cols
        self._tick = NEVER
        self._water_runs: list[int] = []
        self._water: bytes | None = None
        self.last_seen = [NEVER] * grid.size
        self.food: set[int] = set()
        self.hills: dict[int, int] = {}
        """The owner of each."""

    def update(self, tick: int, view: Any) -> None:
        # A reconnection repeats the first view, which must not bring razed hills back.
        if tick <= self._tick:
            return
        self._tick = tick
        cols, last_seen = self._cols, self.last_seen

        start = 0
        runs = iter(view["vis"]["rle"])
        for visible, run in zip(runs, runs, strict=True):
            if visible:
                last_seen[start : start + run] = [tick] * run
            start += run

        self.food = {cell for cell in self.food if last_seen[cell] != tick}
        self.food.update([row * cols + col for row, col in view["food"]])
        self.hills = {cell: owner for cell, owner in self.hills.items() if last_seen[cell] != tick}
        self.hills.update({row * cols + col: owner for row, col, owner in view["hills"]})

        if view["water"]["rle"] != self._water_runs:
            self._water_runs = view["water"]["rle"]
            self._water = None

    @property
    def water(self) -> bytes:
        """Unpacked only on demand: a view holds all the water seen so far."""
        if self._water is None:
            self._water = unpack(self._water_runs)
        return self._water
