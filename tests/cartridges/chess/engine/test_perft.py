"""Counts the move paths from the Chess Programming Wiki's perft positions.

CHESS_SWEEP=N in the environment counts N times as far, as it plays N times as many random games.
"""

import os

import pytest

from tests.cartridges.chess.playing import board_of, call

MOST_NODES = 100_000 * int(os.environ.get("CHESS_SWEEP", 1))
STANDARD = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1": [20, 400, 8902, 197281, 4865609],
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -": [48, 2039, 97862, 4085603],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": [14, 191, 2812, 43238, 674624],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": [6, 264, 9467, 422333],
    "r2q1rk1/pP1p2pp/Q4n2/bbp1p3/Np6/1B3NBn/pPPP1PPP/R3K2R b KQ - 0 1": [6, 264, 9467, 422333],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [44, 1486, 62379, 2103487],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": [
        46,
        2079,
        89890,
        3894594,
    ],
}
CHESS960 = {
    "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9": [21, 528, 12189, 326672],
    "2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9": [21, 807, 18002, 667366],
    "b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9": [20, 479, 10471, 273318],
    "qbbnnrkr/2pp2pp/p7/1p2pp2/8/P3PP2/1PPP1KPP/QBBNNR1R w hf - 0 9": [22, 593, 13440, 382958],
    "1nbbnrkr/p1p1ppp1/3p4/1p3P1p/3Pq2P/8/PPP1P1P1/QNBBNRKR w HFhf - 0 9": [
        28,
        1120,
        31058,
        1171749,
    ],
}


def perft(board, depth):
    """Return the count at each depth, by the referee's functions. Many paths make one wave."""
    counts, paths = [], [[]]
    for ply in range(depth):
        waves = [paths[start : start + 200] for start in range(0, len(paths), 200)]
        options = [each for wave in waves for each in legal_after(board, wave)]
        counts.append(sum(len(legal) for _, legal in options))
        if ply + 1 < depth:
            paths = [[*path, move] for path, legal in options for move in legal]
    return counts


def legal_after(board, paths):
    state = call("worldgen", seeds=[1] * len(paths), map=board)["wave_state"]
    for moves in zip(*paths, strict=True):
        state = call("step", wave_state=state, actions=moves)["wave_state"]
    views = call("observe", wave_state=state)["views"]
    return [(paths[each["m"]], each["view"]["legal"]) for each in views]


@pytest.mark.parametrize("fen", [*STANDARD, *CHESS960])
def test_the_published_counts_hold(fen):
    published = [count for count in (STANDARD | CHESS960)[fen] if count <= MOST_NODES]
    assert len(published) >= 3
    assert perft(board_of(fen, chess960=fen in CHESS960), len(published)) == published
