"""Connects all the land of a generated board, without breaking its symmetry."""

from collections import deque

from ._grid import Grid

_SMALLEST_ROOM = 12


def join_land(grid: Grid, water: set[int], hill: int) -> set[int]:
    """Fill the pockets too small to matter, and dig from every other piece to `hill`."""
    water = set(water)
    # Counterparts are dug together, so once two seats are joined, all are.
    cut_off = [grid.orbit(hill)[1]]
    for piece in _pieces(grid, water):
        if len(piece) < _SMALLEST_ROOM:
            water.update(other for cell in piece for other in grid.orbit(cell))
        else:
            cut_off.append(piece[0])

    towards_hill = _driest_routes(grid, water, hill)
    dug: set[int] = set()
    for cell in cut_off:
        while cell != hill:
            if cell in water:
                # Wider than one cell, or a single ant could hold the passage.
                dug.update([cell, *grid.neighbours(cell)])
            cell = towards_hill[cell]
    return water - {other for cell in dug for other in grid.orbit(cell)}


def _pieces(grid: Grid, water: set[int]) -> list[list[int]]:
    """The pieces of land, leaving out those that are another's counterpart."""
    pieces = []
    seen = set(water)
    for start in grid.share:
        if start not in seen:
            piece = list(grid.walk(start, water))
            pieces.append(piece)
            seen.update(other for cell in piece for other in grid.orbit(cell))
    return pieces


def _driest_routes(grid: Grid, water: set[int], goal: int) -> dict[int, int]:
    """Each cell's next step on a route to `goal` that crosses the least water."""
    next_step = {goal: goal}
    queue = deque([goal])
    while queue:
        cell = queue.popleft()
        for neighbour in grid.neighbours(cell):
            if neighbour not in next_step:
                next_step[neighbour] = cell
                if neighbour in water:
                    queue.append(neighbour)
                else:
                    queue.appendleft(neighbour)
    return next_step
