"""The `Ants` helper class: the `g` through which a Python bot reads its view and moves."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from leitai import Game

from ._grid import DIRECTIONS, Cell, Direction, Grid, Pair, unpack
from ._memory import NEVER, Memory
from ._moves import Moves
from ._search import rings, shortest_path

# Cached properties that are worked out at most once a tick, and only if the bot asks.
_FOR_ONE_TICK = (
    *("ants", "ids", "foes", "food", "hills", "known_food", "my_hills", "enemy_hills"),
    *("_visible", "_moves"),
)


class Ants(Game):
    """One seat's view of an Ants match, its memory of earlier views, and its moves.

    An ant is the cell that it stands on. An owner is counted from this seat, so 0 is this seat.
    """

    def observe(self, tick: int, view: Any) -> None:
        super().observe(tick, view)
        for name in _FOR_ONE_TICK:
            self.__dict__.pop(name, None)
        self._memory.update(tick, view)

    def act(self, action: Any) -> None:
        """Send `action` unchecked, in place of all the moves given so far."""
        self.__dict__.pop("_moves", None)
        super().act(action)

    # In sight now. Everything is in row-major order.

    @cached_property
    def ants(self) -> list[Cell]:
        """This seat's ants."""
        return [Cell(row, col) for row, col in self._read("mine")]

    @cached_property
    def ids(self) -> dict[Cell, int]:
        """This seat's ants, each with the id that it keeps for life."""
        ants = [Cell(row, col) for row, col in self._read("mine")]
        if "ids" not in self.view:
            raise RuntimeError(
                "This view has no `ids`, since it comes from an earlier engine or was made by "
                "hand. Play a new match, or add `ids` to the view."
            )
        return dict(zip(ants, self.view["ids"], strict=True))

    @cached_property
    def foes(self) -> dict[Cell, int]:
        """The enemy ants in sight, each with its owner."""
        return {Cell(row, col): owner for row, col, owner in self._read("foes")}

    @cached_property
    def food(self) -> list[Cell]:
        """The food in sight."""
        return [Cell(row, col) for row, col in self._read("food")]

    @cached_property
    def hills(self) -> dict[Cell, int]:
        """The standing hills in sight, this seat's too, each with its owner."""
        return {Cell(row, col): owner for row, col, owner in self._read("hills")}

    def is_visible(self, cell: Pair) -> bool:
        return bool(self._visible[self._grid.index(cell)])

    # Remembered: each cell as it was when last seen.

    @cached_property
    def known_food(self) -> list[Cell]:
        """The food in sight, and that which was there when its cell was last seen."""
        return [self._grid.cell(index) for index in sorted(self._memory.food)]

    @cached_property
    def my_hills(self) -> list[Cell]:
        """This seat's hills, but for those seen to be razed."""
        hills = sorted(self._memory.hills.items())
        return [self._grid.cell(index) for index, owner in hills if owner == 0]

    @cached_property
    def enemy_hills(self) -> dict[Cell, int]:
        """The enemy hills ever seen, but for those seen to be razed, each with its owner."""
        hills = sorted(self._memory.hills.items())
        return {self._grid.cell(index): owner for index, owner in hills if owner != 0}

    def is_water(self, cell: Pair) -> bool:
        """False for a cell that has never been seen."""
        return bool(self._memory.water[self._grid.index(cell)])

    def is_explored(self, cell: Pair) -> bool:
        return self.last_seen(cell) is not None

    def last_seen(self, cell: Pair) -> int | None:
        """The latest tick at which the cell was in sight, or None."""
        tick = self._memory.last_seen[self._grid.index(cell)]
        return None if tick == NEVER else tick

    def unseen(self, *, since: int = 0) -> list[Cell]:
        """The cells, known water aside, that have not been in sight at tick `since` or later."""
        since = max(since, 0)
        cells = zip(self._grid.cells, self._memory.last_seen, self._memory.water, strict=True)
        return [cell for cell, seen, water in cells if seen < since and not water]

    # Geometry, across the wrap.

    @property
    def rows(self) -> int:
        return self._grid.rows

    @property
    def cols(self) -> int:
        return self._grid.cols

    def distance(self, a: Pair, b: Pair) -> int:
        """The steps from `a` to `b` if there were no water."""
        grid = self._grid
        dr, dc = grid.gaps(grid.index(a), grid.index(b))
        return dr + dc

    def distance2(self, a: Pair, b: Pair) -> int:
        """The squared distance, in which sight, attack and gathering are measured."""
        grid = self._grid
        dr, dc = grid.gaps(grid.index(a), grid.index(b))
        return dr * dr + dc * dc

    def nearest(self, cells: Iterable[Pair], to: Pair) -> Cell | None:
        """The first of `cells` at the least `distance` from `to`, or None if there are none."""
        grid = self._grid
        origin = grid.index(to)
        indices = map(grid.index, cells)
        best = min(indices, key=lambda index: sum(grid.gaps(origin, index)), default=None)
        return None if best is None else grid.cell(best)

    def step(self, cell: Pair, direction: Direction) -> Cell:
        """The next cell in that direction, whatever is on it."""
        grid = self._grid
        return grid.cell(grid.step(grid.index(cell), direction))

    def neighbours(self, cell: Pair) -> dict[Direction, Cell]:
        """The adjacent cells that are not known water, by direction."""
        grid, water = self._grid, self._memory.water
        adjacent = zip(DIRECTIONS, grid.adjacent[grid.index(cell)], strict=True)
        return {direction: grid.cells[index] for direction, index in adjacent if not water[index]}

    def within(self, cell: Pair, radius2: int) -> list[Cell]:
        """The cells at a `distance2` of at most `radius2`, water and the cell itself included."""
        if radius2 < 0:
            raise ValueError(f"radius2 is {radius2}. Give a squared distance, 0 or more.")
        grid = self._grid
        return [grid.cells[index] for index in grid.disc(grid.index(cell), radius2)]

    # Search. Only known water is in the way: not ants, not food, not the unexplored.

    def path(self, start: Pair, goal: Pair) -> list[Direction] | None:
        """The moves of a shortest walk, or None if there is no walk."""
        grid = self._grid
        return shortest_path(grid, self._memory.water, grid.index(start), grid.index(goal))

    def distances(self, sources: Iterable[Pair], *, limit: int | None = None) -> dict[Cell, int]:
        """Each cell's walk to the nearest of `sources`, in steps, the nearest cells first.

        Cells that cannot be reached in `limit` steps, or at all, are left out.
        """
        grid = self._grid
        cells = grid.cells
        found: dict[Cell, int] = {}
        for steps, ring in enumerate(rings(grid, self._memory.water, map(grid.index, sources))):
            if limit is not None and steps > limit:
                break
            for index in ring:
                found[cells[index]] = steps
        return found

    # Moves.

    def unmoved(self) -> list[Cell]:
        """The ants that have not been given a move this tick. "-" counts as one."""
        return [self._grid.cell(index) for index in self._moves.unmoved()]

    def can_move(self, ant: Pair, direction: Direction) -> bool:
        """Whether the way is free of water, of food, and of any own ant that will be there."""
        return self._moves.allows(self._ant_index(ant), direction)

    def move(self, ant: Pair, direction: Direction) -> bool:
        """Give the ant this move in place of any earlier one, if `can_move`. Says if it did."""
        index = self._ant_index(ant)
        if not self._moves.allows(index, direction):
            return False
        self._moves.give(index, direction)
        self.action = self._moves.action
        return True

    def move_towards(self, ant: Pair, goal: Pair) -> bool:
        """`move` by the first step of the `path` to `goal`. False if there is no step to take."""
        path = self.path(self._grid.cell(self._ant_index(ant)), goal)
        return self.move(ant, path[0]) if path else False

    def move_along(self, ant: Pair, distances: Mapping[Cell, int]) -> bool:
        """`move` to any free neighbour that is nearer in `distances`. False if there is none."""
        if not isinstance(distances, Mapping):
            raise TypeError(
                f"move_along was given a {type(distances).__name__}. "
                "Give it the result of g.distances(cells), or use move_towards for one cell."
            )
        here = distances.get(self._grid.cells[self._ant_index(ant)])
        if here is None:
            return False
        return any(
            distances.get(cell, here) < here and self.move(ant, direction)
            for direction, cell in self.neighbours(ant).items()
        )

    def _ant_index(self, ant: Pair) -> int:
        index = self._grid.index(ant)
        if not self._moves.has_ant(index):
            raise ValueError(
                f"This seat has no ant at {tuple(ant)} on tick {self.tick}. Take ants from "
                "g.ants on every tick: an ant is its cell, which changes when it moves."
            )
        return index

    def _read(self, key: str) -> Any:
        if self.view is None:
            raise RuntimeError(
                "The board is not known before the first view. "
                "Use it in on_tick; on_start has only g.match and g.random."
            )
        return self.view[key]

    @cached_property
    def _grid(self) -> Grid:
        return Grid(*self._read("size"))

    @cached_property
    def _memory(self) -> Memory:
        return Memory(self._grid)

    @cached_property
    def _visible(self) -> bytes:
        return unpack(self._read("vis")["rle"])

    @cached_property
    def _moves(self) -> Moves:
        return Moves(self._grid, self._memory.water, self.view)
