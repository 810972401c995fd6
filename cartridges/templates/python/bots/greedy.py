"""Wins if it can, blocks if it must, and otherwise makes its longest line."""

from itertools import count, takewhile

from leitai import Bot, Game

MINE, THEIRS = 0, 1


def line_through(columns: list[list[int]], col: int, owner: int) -> int:
    """The longest that a disc of that owner's would make, dropped there."""
    own = {(x, y) for x, column in enumerate(columns) for y, it in enumerate(column) if it == owner}

    def run(across: int, up: int) -> int:
        cells = ((col + across * n, len(columns[col]) + up * n) for n in count(1))
        return len(list(takewhile(own.__contains__, cells)))

    return max(1 + run(x, y) + run(-x, -y) for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)))


class Greedy(Bot):
    def on_tick(self, g: Game) -> None:
        columns, line = g.view["columns"], g.view["line"]

        def merit(col: int) -> tuple[float, ...]:
            mine, theirs = (line_through(columns, col, owner) for owner in (MINE, THEIRS))
            return mine >= line, theirs >= line, mine, g.random.random()

        g.act(max(g.view["legal"], key=merit))
