"""Finds shortest paths over the cells that are not known to be water."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

from ._grid import DIRECTIONS, Direction, Grid


def rings(grid: Grid, water: bytes, sources: Iterable[int]) -> Iterator[list[int]]:
    """The sources, then the cells one step from the nearest of them, then two, and so on."""
    adjacent = grid.adjacent
    closed = bytearray(water)
    # Sorted, so that the order in which a bot lists its sources cannot change a match.
    ring = sorted({cell for cell in sources if not water[cell]})
    for cell in ring:
        closed[cell] = 1
    while ring:
        yield ring
        inner, ring = ring, []
        for cell in inner:
            for neighbour in adjacent[cell]:
                if not closed[neighbour]:
                    closed[neighbour] = 1
                    ring.append(neighbour)


def shortest_path(grid: Grid, water: bytes, start: int, goal: int) -> list[Direction] | None:
    """A*, from the goal backwards, so that a goal shut in by water is found out at once."""
    if water[start] or water[goal]:
        return None
    rows, cols, adjacent = grid.rows, grid.cols, grid.adjacent
    row_gaps = _gaps_to(start // cols, rows)
    col_gaps = _gaps_to(start % cols, cols)
    steps = {goal: 0}
    # Among equal estimates the cell nearest the start goes first: open land costs only the path.
    queue = [(0, 0, goal)]
    while queue:
        cell = heappop(queue)[2]
        if cell == start:
            return _descend(grid, steps, start)
        walked = steps[cell] + 1
        for neighbour in adjacent[cell]:
            if not water[neighbour] and walked < steps.get(neighbour, grid.size):
                steps[neighbour] = walked
                left = row_gaps[neighbour // cols] + col_gaps[neighbour % cols]
                heappush(queue, (walked + left, left, neighbour))
    return None


def _gaps_to(line: int, count: int) -> list[int]:
    gaps = [*range(count // 2 + 1), *range((count - 1) // 2, 0, -1)]
    return gaps[-line:] + gaps[:-line]


def _descend(grid: Grid, steps: dict[int, int], cell: int) -> list[Direction]:
    path: list[Direction] = []
    for left in reversed(range(steps[cell])):
        for direction, neighbour in zip(DIRECTIONS, grid.adjacent[cell], strict=True):
            if steps.get(neighbour) == left:
                path.append(direction)
                cell = neighbour
                break
    return path
