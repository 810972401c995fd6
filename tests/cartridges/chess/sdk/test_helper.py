import json
import random
import re

import chess
import pytest

from leitai import Match
from leitai_chess import VALUES, Chess, Position
from tests.cartridges.chess.playing import CHESS, Game, board_of, oracle_of

PAGE = (CHESS / "rules.md").read_text(encoding="utf-8")
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q2/1PPBBPpP/R3K2R b KQkq a3"


def helper_on(game):
    [(seat, view)] = game.asked.items()
    g = Chess(Match(game="chess", me=seat, players=2, max_turns=9, turn_ms=9, bot_seed=1))
    g.observe(0, view)
    return g


def material(oracle, side):
    pieces = oracle.piece_map().values()
    return sum(VALUES[it.symbol().lower()] * (1 if it.color == side else -1) for it in pieces)


@pytest.mark.parametrize("chess960", [False, True])
def test_a_position_agrees_with_python_chess(chess960):
    board, rng = board_of(KIWIPETE, chess960=chess960), random.Random(1)
    game, oracle = Game(board), oracle_of(board)
    for _ in range(12):
        position, side = Position(game.view), oracle.turn
        pieces = {chess.square_name(at): it.symbol() for at, it in oracle.piece_map().items()}
        assert (position.pieces, position.white_to_move) == (pieces, side)
        assert position.material == material(oracle, side)
        for move in position.legal:
            oracle.push_uci(move)
            assert position.gain(move) == material(oracle, side) - position.material
            oracle.pop()
        game.step(oracle.push_uci(rng.choice(position.legal)).uci())


def test_the_helper_follows_the_views_and_takes_only_a_legal_move():
    game = Game(board_of(moves="e4"))
    g = helper_on(game)
    assert (g.is_white, g.moves, g.position.pieces["e7"]) == (False, ["e2e4"], "p")
    with pytest.raises(ValueError, match=r"'e5' is not a legal move .* e7e5 "):
        g.move("e5")
    g.move(chess.Move.from_uci("e7e5"))
    assert g.action == "e7e5"
    g.observe(2, game.play("e7e5 g1f3").view)
    assert (g.fen, "e7" in g.position.pieces) == (game.view["fen"], False)


def test_the_pages_view_and_board_are_real():
    shown, board = map(json.loads, re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL))
    view = Game(board_of(moves=" ".join(shown["moves"]))).view
    assert view | {"legal": set(view["legal"])} == shown | {"legal": set(shown["legal"])}
    assert len(Game(board).view["moves"]) == 5
