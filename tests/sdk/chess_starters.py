"""Checks a chess starter. Beating `idle` shows nothing there, as it loses by not moving."""

import chess


def assert_plays_chess(leitai, folder, *clock):
    """It plays Black against `random`, and captures whenever it can."""
    report = leitai.json("play", "chess", "random", folder, "--seed", 3, "--max-turns", 60, *clock)
    assert not any(seat["forfeit"] for seat in report["seats"])
    board, captures = chess.Board(), 0
    for delta in leitai.replay(report)["deltas"]:
        move = board.parse_uci(delta["move"])
        rivals = board.occupied_co[chess.WHITE]
        if board.turn == chess.BLACK and any(board.generate_legal_moves(to_mask=rivals)):
            assert board.is_capture(move) or move.promotion
            captures += 1
        board.push(move)
    assert captures > 3
