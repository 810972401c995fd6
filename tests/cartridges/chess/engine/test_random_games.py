"""Holds seeded random games to python-chess. CHESS_SWEEP=N plays N times as many."""

import os
import random

import chess
import pytest

from tests.cartridges.chess.playing import Game, board_of, oracle_ending, oracle_of, refusal

SWEEP = int(os.environ.get("CHESS_SWEEP", 1))


def choose(oracle, rng):
    """Favour what uniform play seldom reaches: castling, en passant and repetition."""
    moves = list(oracle.legal_moves)
    rare = [it for it in moves if oracle.is_castling(it) or oracle.is_en_passant(it)]
    back = [(it.to_square, it.from_square) for it in oracle.move_stack[-2:-1]]
    rare += [it for it in moves if (it.from_square, it.to_square) in back and rng.random() < 0.3]
    return rng.choice(rare if rare and rng.random() < 0.6 else moves)


def start_of(seed, rng):
    if seed % 2 == 0:
        return board_of()
    start = chess.Board.from_chess960_pos(rng.randrange(960))
    if seed % 4 == 3:
        # With few pieces at home, castling is soon legal.
        for square in chess.SquareSet(start.knights | start.bishops | start.queens):
            start.remove_piece_at(square)
    return board_of(start.fen(), chess960=True)


@pytest.mark.parametrize("seed", range(8 * SWEEP))
def test_python_chess_agrees_on_every_view_frame_and_ending(seed, record_property):
    rng = random.Random(seed)
    board = start_of(seed, rng)
    game, oracle = Game(board), oracle_of(board)
    start, moves, frames = oracle.fen(), [], []
    while asked := game.asked:
        assert oracle_ending(oracle) is None
        view = asked[int(oracle.turn == chess.BLACK)]
        assert view | {"legal": sorted(view["legal"])} == {
            "fen": oracle.fen(),
            "moves": moves,
            "legal": sorted(it.uci() for it in oracle.legal_moves),
            "check": oracle.is_check(),
            "start": start,
            "chess960": oracle.chess960,
        }
        move = choose(oracle, rng)
        game.step(move.uci())
        moves.append(move.uci())
        frames.append((move.uci(), oracle.san_and_push(move), oracle.fen()))

    result = game.result
    record_property("ending", f"{result['reason']} {len(moves)}")
    # python-chess knows no locked positions.
    assert result["reason"] == (oracle_ending(oracle) or "dead_position")
    assert result["ranks"] == {"1-0": [1, 2], "0-1": [2, 1]}.get(oracle.result(), [1, 1])
    assert [(it["move"], it["san"], it["fen"]) for it in game.frames()[1:]] == frames


def scattered(rng):
    """Return a FEN of pieces set down at random, which is often illegal."""
    position = chess.Board.empty()
    for piece in "Kk" + "".join(rng.choices("PPPRRNBQppprrnbq", k=rng.randrange(10))):
        home = chess.SQUARES[:8] if piece.isupper() else chess.SQUARES[56:]
        square = rng.choice(home if piece in "KRkr" and rng.random() < 0.7 else chess.SQUARES)
        position.set_piece_at(square, chess.Piece.from_symbol(piece))
    rights = rng.choice(["-", "-", "-", "K", "Q", "k", "q", "Kq"])
    return f"{position.board_fen()} {rng.choice('wb')} {rights} - {rng.randrange(104)} 60"


def test_a_position_is_accepted_if_python_chess_finds_it_valid_and_unfinished():
    rng, verdicts = random.Random(1), set()
    for _ in range(600 * SWEEP):
        board = board_of(scattered(rng), chess960=rng.random() < 0.5)
        oracle = oracle_of(board)
        if oracle.is_valid() and not oracle_ending(oracle):
            assert Game(board).view["fen"] == oracle.fen()
            verdicts.add("accepted")
        else:
            code = "POSITION_FINISHED" if oracle.is_valid() else "POSITION_ILLEGAL"
            assert refusal(board).code == code, board
            verdicts.add(code)
    assert len(verdicts) == 3
