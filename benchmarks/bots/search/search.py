"""A bot that runs a fixed number of breadth-first searches each tick: its first argument.

search.cpp and search.go do the same work, and so note the same checksums.
"""

import sys

from leitai import Bot, Game

SIDE = 64
CELLS = SIDE * SIDE
WALLS = [(cell * cell // 7 + cell) % 5 == 0 for cell in range(CELLS)]


def search(start: int) -> int:
    """Return the sum of the distances from `start` to each cell that it reaches. The grid wraps."""
    distances = [-1] * CELLS
    distances[start] = 0
    queue = [start]
    total = 0
    for cell in queue:
        row, distance = cell - cell % SIDE, distances[cell]
        total += distance
        for near in (
            (cell + SIDE) % CELLS,
            (cell + CELLS - SIDE) % CELLS,
            row + (cell + 1) % SIDE,
            row + (cell + SIDE - 1) % SIDE,
        ):
            if distances[near] < 0 and not WALLS[near]:
                distances[near] = distance + 1
                queue.append(near)
    return total


class Search(Bot):
    def on_tick(self, g: Game) -> None:
        starts = ((g.tick * 131 + each * 17) % CELLS for each in range(int(sys.argv[1])))
        g.note(sum(map(search, starts)))
