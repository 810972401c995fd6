import pytest

from tests.cartridges.chess.playing import Game, board_of, call

KNIGHTS = "g1f3 g8f6 f3g1 f6g8 "


def ending(fen, moves, opening=""):
    result = Game(board_of(fen, opening)).play(moves).result
    return result["reason"], result["ranks"], result["scores"]


@pytest.mark.parametrize(
    ("fen", "moves", "reason"),
    [
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", "f1f7", "stalemate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 99 90", "f1f2", "fifty_moves"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 98 90", "f1f2", None),
        ("7k/8/6K1/8/8/8/P7/5Q2 w - - 99 90", "a2a3", None),
        ("r3k3/8/8/8/8/8/8/4K2R w Kq - 99 90", "e1g1", "fifty_moves"),
        ("7k/8/8/8/8/8/r7/K5N1 w - -", "a1a2", "insufficient_material"),
        ("5b1k/8/8/8/8/8/r7/K1B5 w - -", "a1a2", "insufficient_material"),
        ("4b2k/8/8/8/8/8/r7/K1B5 w - -", "a1a2", None),
        ("7k/8/8/8/8/8/r7/K4NN1 w - -", "a1a2", None),
        ("6nk/8/8/8/8/8/r7/K5N1 w - -", "a1a2", None),
        (None, KNIGHTS * 2, "threefold_repetition"),
        (None, KNIGHTS + "g1f3 g8f6 f3g1", None),
        # The first of the three had castling rights.
        ("4k3/8/8/8/8/8/8/4K2R w K -", "h1h2 e8e7 h2h1 e7e8 " * 2, None),
        ("4k3/8/8/8/8/8/8/4K2R w K -", "h1h2 e8e7 h2h1 e7e8 " * 2 + "h1h2", "threefold_repetition"),
        # En passant is legal in the first of the three; then pinned; then open to a bishop only.
        ("4k3/8/8/8/3p4/8/4P3/K7 w - -", "e2e4 " + "e8e7 a1a2 e7e8 a2a1 " * 2, None),
        (
            "3k4/8/8/8/3p4/8/4P3/K2R4 w - -",
            "e2e4 " + "d8d7 a1a2 d7d8 a2a1 " * 2,
            "threefold_repetition",
        ),
        (
            "4k3/8/8/8/5b2/8/4P3/K7 w - -",
            "e2e4 " + "e8e7 a1a2 e7e8 a2a1 " * 2,
            "threefold_repetition",
        ),
        ("4k3/8/8/p2p2p1/P2P4/6P1/8/4K3 w - -", "g3g4", "dead_position"),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P2/7P/8/2B1K3 w - -", "h3h4", "dead_position"),
        # A gap for the kings; a bishop that can take a pawn; a spare pawn move; en passant.
        ("4k3/8/8/p2p1p2/P2P4/5P2/8/4K3 w - -", "f3f4", None),
        ("4kb2/8/8/p2p2p1/P2P4/6P1/8/2B1K3 w - -", "g3g4", None),
        ("4k3/8/8/p2p2p1/P2P4/6P1/P7/4K3 w - -", "g3g4", None),
        ("4k3/8/8/p2p2p1/P2P3p/7P/6P1/4K3 w - -", "g2g4 e8e7", "dead_position"),
        ("4k3/8/8/p2p2p1/P2P3p/7P/6P1/4K3 w - -", "g2g4", None),
    ],
)
def test_a_draw_comes_exactly_when_it_is_due(fen, moves, reason):
    assert ending(fen, moves) == (reason, [1, 1], [0, 0])


def test_mate_on_the_fiftieth_move_wins():
    assert ending("7k/8/6K1/8/8/8/8/5Q2 w - - 99 90", "f1f8") == ("checkmate", [1, 2], [1, 0])


def test_the_opening_counts_towards_a_repetition():
    assert ending(None, KNIGHTS, opening=KNIGHTS)[0] == "threefold_repetition"


@pytest.mark.parametrize(
    "action",
    [None, "", "e8e6", "a2a1", "a2a1k", "A2A1Q", " e8e7", "Ke7", "e8h8", "0000", 7, ["e8e7"]],
)
def test_anything_but_a_listed_move_loses(action):
    game = Game(board_of("4k2r/8/8/8/8/8/p7/4K3 b k -")).step(action)
    assert (game.result["reason"], game.result["ranks"]) == ("forfeit", [1, 2])
    last = game.frames()[-1]
    assert (last["move"], last["ending"]) == (None, "forfeit")


def test_the_turn_limit_is_a_draw():
    result = Game(board_of(), max_turns=3).play("e2e4 d7d5 e4d5").result
    assert (result["reason"], result["ranks"]) == ("turn_limit", [1, 1])


def test_an_imagined_game_remembers_repetitions():
    game = Game(board_of(moves=KNIGHTS)).play("g1f3 g8f6 f3g1")
    seen = [{"turn": 3, "view": game.view}]
    game.state = call("determinize", seat=1, players=2, max_turns=99, seed=1, views=seen)[
        "wave_state"
    ]
    assert game.play("f6g8").result["reason"] == "threefold_repetition"
