"""An alpha-beta search with iterative deepening and quiescence, on the game's forward model."""

import functools
import time

from leitai import Bot, Simulation, param
from leitai_chess import VALUES, Chess, Position

MATE = 100_000
MAX_DEPTH = 20
TIME_SHARE = 0.6
"""The most of the turn's budget that is spent, if the nodes would take longer."""
ENDGAME = 2600
"""With less material than this on the board, the kings come out and the pawns run."""


class OutOfBudgetError(Exception):
    pass


class Searcher(Bot):
    nodes = param(1500, 100, 10_000_000, log=True)
    """The most positions to visit for one move. Unlike a time, this repeats exactly."""

    def on_tick(self, g: Chess) -> None:
        search = Search(self.nodes, time.perf_counter() + TIME_SHARE * g.budget_ms / 1000)
        root, me = g.simulate(), g.match.me
        moves = sorted(g.random.sample(g.legal, len(g.legal)), key=g.position.gain, reverse=True)
        summary = "no search"
        try:
            for depth in range(1, MAX_DEPTH if len(moves) > 1 else 1):
                alpha = -2 * MATE
                for move in list(moves):
                    score = -search.score(root.step({me: move}), depth - 1, -2 * MATE, -alpha)
                    if score > alpha:
                        # The best so far goes first, so an unfinished depth counts too.
                        moves.insert(0, moves.pop(moves.index(move)))
                        alpha, summary = score, f"depth {depth}, {score:+} centipawns"
                if abs(alpha) > MATE // 2:
                    break
        except OutOfBudgetError:
            pass
        g.note(f"{summary}, {self.nodes - search.nodes_left} nodes")
        g.move(moves[0])


class Search:
    def __init__(self, nodes: int, stop_at: float) -> None:
        self.nodes_left, self._stop_at = nodes, stop_at
        self._best_moves: dict[str, str] = {}
        """By FEN, from shallower searches."""
        self._cutoffs: dict[str, int] = {}
        """How often each move has refuted a line, weighted by depth: the history heuristic."""

    def score(self, sim: Simulation, depth: int, alpha: int, beta: int) -> int:
        """Return the worth for the side to move. From depth 0, only captures and evasions count."""
        if not self.nodes_left or time.perf_counter() > self._stop_at:
            raise OutOfBudgetError
        self.nodes_left -= 1
        if result := sim.result:
            # A later mate is less bad.
            return sim.tick - MATE if result.reason == "checkmate" else 0
        [seat] = sim.to_move
        position = Position(sim.view(seat))
        moves = position.legal
        if depth <= 0 and not position.in_check:
            standing = evaluate(position)
            if standing >= beta:
                return standing
            alpha = max(alpha, standing)
            needed = max(1, alpha - standing - VALUES["p"])
            moves = [move for move in moves if position.gain(move) >= needed]
        for move in sorted(moves, key=functools.partial(self._promise, position), reverse=True):
            score = -self.score(sim.step({seat: move}), depth - 1, -beta, -alpha)
            if score > alpha:
                alpha, self._best_moves[position.fen] = score, move
            if alpha >= beta:
                self._cutoffs[move] = self._cutoffs.get(move, 0) + max(0, depth) ** 2
                break
        return alpha

    def _promise(self, position: Position, move: str) -> tuple[bool, int, int]:
        """Order the moves: the earlier best, then large captures by small pieces, then history."""
        gain = position.gain(move)
        capture = gain and 10 * gain - VALUES[position.pieces[move[:2]].lower()]
        return move == self._best_moves.get(position.fen), capture, self._cutoffs.get(move, 0)


def evaluate(position: Position) -> int:
    """Return the material and the placement of the side to move, less those of the other."""
    pieces = position.pieces
    is_endgame = sum(VALUES[piece.lower()] for piece in pieces.values()) < ENDGAME
    lead = sum(worth(piece, square, is_endgame) for square, piece in pieces.items())
    if is_endgame and abs(lead) > VALUES["n"]:
        # A lone king is mated only with the other king's help.
        one, other = (square for square, piece in pieces.items() if piece in "Kk")
        gap = sum(abs(ord(a) - ord(b)) for a, b in zip(one, other, strict=True))
        lead += 6 * (14 - gap) * (1 if lead > 0 else -1)
    return lead if position.white_to_move else -lead


@functools.cache
def worth(piece: str, square: str, is_endgame: bool) -> int:
    """Return what a piece on a square is worth to White."""
    kind, file = piece.lower(), "abcdefgh".index(square[0])
    advance = int(square[1]) - 1 if piece.isupper() else 8 - int(square[1])
    from_side = min(file, 7 - file)
    centrality = from_side + min(advance, 7 - advance)
    if kind == "p":
        bonus = 3 * advance**2 if is_endgame else 4 * min(advance - 1, 2) * from_side
    elif kind == "k":
        bonus = 12 * centrality if is_endgame else -25 * advance + 20 * (file in (1, 2, 6))
    elif kind == "r":
        bonus = 3 * from_side + 15 * (advance == 6)
    else:
        bonus = centrality * {"n": 8, "b": 5, "q": 1}[kind]
    return (VALUES[kind] + bonus) * (1 if piece.isupper() else -1)
