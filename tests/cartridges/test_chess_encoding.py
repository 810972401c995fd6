"""Chess as arrays, against python-chess's reading of the same positions."""

import random
from collections import Counter

import chess
import numpy as np
import pytest

from leitai_chess import VALUES
from leitai_chess.encoding import CHOICES, PLANES, Encoding, choice_of
from leitai_env import vector_env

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


def test_the_picture_is_from_white_s_side_whoever_moves():
    def arrays(fen):
        return encoded(chess.Board(fen), {})[1]["observation"]

    placement = "kqrbnp2/8/8/8/8/8/8/KQRBNP2"
    views = np.concatenate([arrays(f"{placement} w"), arrays(f"{placement} b"), arrays(PROMOTING)])
    white, black, other = (Encoding().picture({"observation": views}, seat=n) for n in range(3))
    assert np.array_equal(white, black)
    assert not np.array_equal(white, other)
    side = len(white) // 8
    tiles = white.reshape(8, side, 8, side, 3).swapaxes(1, 2)
    assert tiles[7, :6].mean() > tiles[3, :6].mean() > tiles[0, :6].mean()
    assert len({tile.tobytes() for tile in tiles.reshape(64, -1)}) == 12 + 2


def test_an_environment_counts_captures_checks_and_material():
    env, luck, totals = vector_env("chess", 1), random.Random(1), Counter()
    board, (_, info) = chess.Board(), env.reset(seed=1)
    while board.ply() < 120 and not board.is_game_over():
        move, mover = luck.choice(list(board.legal_moves)), int(not board.turn)
        happened = {"captures": board.is_capture(move), "checks": board.gives_check(move)}
        *_, info = env.step(np.full(2, choice_of(move.uci(), bool(mover))))
        board.push(move)
        for name, count in happened.items():
            assert (info[name][mover], info[name][1 - mover]) == (count, 0)
        totals.update(happened)
        for seat, colour in enumerate([chess.WHITE, chess.BLACK]):
            own = [it for it in board.piece_map().values() if it.color == colour]
            assert info["material"][seat] == sum(VALUES[it.symbol().lower()] for it in own)
    assert min(totals.values()) > 1


def test_an_environment_counts_repetitions_and_takes_a_barred_choice_as_illegal(tmp_path):
    env, counts = vector_env("chess", 1), []
    env.reset(seed=1)
    there_and_back = ["g1f3", "g8f6", "f3g1", "f6g8"]
    for ply, move in enumerate(["e2e4", "e7e5", *there_and_back, *there_and_back[:3]]):
        arrays, *_ = env.step(np.full(2, choice_of(move, ply % 2 == 1)))
        counts.append(arrays["observation"][1 - ply % 2, PLANES.index("repetitions")].max())
    assert counts == [0, 0, 0, 0, 0, 1, 1, 1, 1]
    *_, info = env.step(np.full(2, 300))
    env.save_replay(tmp_path / "replay.json", 0)
    assert info["rank"].tolist() == [1, 2]
    assert '"choice 300"' in (tmp_path / "replay.json").read_text()
