"""Walks to the nearest coin that it knows of, or else to the nearest cell that it has not seen."""

from itertools import product

from leitai import Bot, Game

MOVES = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
SIGHT = range(-2, 3)


class Greedy(Bot):
    def on_start(self, g: Game) -> None:
        self.seen: set[tuple[int, int]] = set()
        self.walls: set[tuple[int, int]] = set()
        self.coins: set[tuple[int, int]] = set()

    def on_tick(self, g: Game) -> None:
        row, col = g.view["at"]
        in_sight = {(row + dr, col + dc) for dr, dc in product(SIGHT, SIGHT)}
        self.seen |= in_sight
        self.walls |= set(map(tuple, g.view["walls"]))
        self.coins = (self.coins - in_sight) | set(map(tuple, g.view["coins"]))
        floor = set(product(*map(range, g.view["size"]))) - self.walls
        goals = self.coins or floor - self.seen

        first_moves, queue = {(row, col): "-"}, [(row, col)]
        for cell in queue:
            if cell in goals:
                g.mark(cell, "goal")
                return g.act(first_moves[cell])
            for move, (dr, dc) in g.random.sample(list(MOVES.items()), len(MOVES)):
                to = (cell[0] + dr, cell[1] + dc)
                if to in floor and to not in first_moves:
                    first_moves[to] = move if cell == (row, col) else first_moves[cell]
                    queue.append(to)
        return None
