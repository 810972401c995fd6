"""Chess as arrays, against python-chess's reading of the same positions."""

import random

import chess
import numpy as np
import pytest

from leitai_chess.encoding import CHOICES, PLANES, Encoding, choice_of

PROMOTING = "r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 0 1"


def encoded(board, memory):
    view = {"fen": board.fen(), "legal": [move.uci() for move in board.legal_moves]}
    arrays, decode = Encoding().encode([view], [memory])
    return dict(zip(PLANES, arrays["observation"][0], strict=True)), arrays, decode


def squares(plane, board):
    rows, cols = plane.nonzero()
    return set(map(chess.square, cols.tolist(), (7 - rows if board.turn else rows).tolist()))


@pytest.mark.parametrize("seed", range(8))
def test_the_planes_show_the_position_and_the_mask_decodes_to_the_legal_moves(seed):
    luck, space = random.Random(seed), Encoding().spaces()["observation"]
    start = chess.Board.from_chess960_pos(luck.randrange(960))
    board = start if seed % 2 else chess.Board(PROMOTING)
    while board.ply() < 60 and not board.is_game_over():
        planes, arrays, decode = encoded(board, {})
        assert space.contains(arrays["observation"][0])
        for number, name in enumerate(PLANES[:12]):
            pieces = board.pieces(number % 6 + 1, board.turn == name.startswith("my"))
            assert squares(planes[name], board) == set(pieces)
        assert squares(planes["castling_rooks"], board) == set(
            chess.SquareSet(board.castling_rights)
        )
        passed = {board.ep_square} if board.has_legal_en_passant() else set()
        assert squares(planes["en_passant"], board) == passed
        assert (planes["black"] != board.turn).all()
        assert (planes["halfmoves"] == board.halfmove_clock).all()
        moves = [decode([choice])[0] for choice in np.flatnonzero(arrays["action_mask"][0])]
        assert sorted(moves) == sorted(move.uci() for move in board.legal_moves)
        board.push_uci(luck.choice(moves))


def test_both_colours_number_their_moves_alike():
    assert choice_of("e2e4", False) == choice_of("e7e5", True) == 1 * 64 + 6 * 8 + 4
    assert choice_of("a7b8r", False) == choice_of("a2b1r", True) == CHOICES - 64 + 8


def test_a_position_is_a_repetition_only_when_the_match_comes_back_to_it():
    board, memory, counts = chess.Board(), {}, []
    for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * 2:
        if board.turn:
            encoded(board, memory)
            counts.append(encoded(board, memory)[0]["repetitions"].max())
        board.push_uci(move)
    assert counts == [0, 0, 1, 1]
