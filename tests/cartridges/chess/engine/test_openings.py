import pytest

from tests.cartridges.chess.playing import Game, board_of, refusal


@pytest.mark.parametrize(
    ("fen", "fault"),
    [
        ("", "0 fields"),
        ("4k3/8/8/8/8/8/4K2R w - -", "7 ranks"),
        ("4k3/8/8/8/8/8/8/4K3R w - -", "rank 1 does not have 8"),
        ("4k3/8/8/8/8/8/8/4K2é w - -", "'é' is neither"),
        ("8/8/8/8/8/8/8/4K2R w - -", "Black has 0 kings"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "more than 8 pawns"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on a8"),
        ("4k3/8/8/8/8/8/8/4K2R white - -", "side to move"),
        ("4k2R/8/8/8/8/8/8/4K3 w - -", "not to move is in check"),
        ("8/8/8/8/8/8/4k3/4K2R w - -", "next to each other"),
        ("R3k2R/8/8/8/8/8/8/4K3 b - -", "all the checks"),
        ("4k3/8/8/8/8/8/8/4K2R w Q -", "castling right 'Q'"),
        ("4k3/8/8/8/8/8/8/4K1R1 w K -", "only Chess960"),
        ("4k3/8/8/8/8/8/8/4K2R w KH -", "two castling rights"),
        ("4k3/8/8/8/8/8/8/4K2R w - e6", "en passant"),
        ("4k3/8/8/8/8/8/8/4K2R w - - -1 1", "counters"),
    ],
)
def test_an_illegal_position_is_refused_with_its_fault(fen, fault):
    error = refusal(board_of(fen))
    assert error.code == "POSITION_ILLEGAL"
    assert fault in error.message


@pytest.mark.parametrize(
    ("board", "code", "words"),
    [
        (board_of(moves="f3 e5 g4 Qh4#"), "POSITION_FINISHED", "by checkmate"),
        (board_of(moves="e4 e5 Ke3"), "MOVE_ILLEGAL", 'White\'s move 2, "Ke3"'),
        (board_of(moves="d4 d5 Nf3 e6 Nd2"), "MOVE_ILLEGAL", "ambiguous"),
        (board_of(moves="e4 " * 1001), "MAP_INVALID", "1000"),
        (board_of() | {"players": 3}, "MAP_INVALID", "2 `players`"),
        (board_of() | {"FEN": "typed in capitals"}, "MAP_INVALID", "FEN"),
    ],
)
def test_a_bad_opening_is_refused(board, code, words):
    error = refusal(board)
    assert error.code == code
    assert words in error.message


def test_an_opening_in_either_notation_reaches_the_view_and_the_first_frame():
    game = Game(board_of(moves="e4 e7e5 Nf3 Nc6 Bb5 a6 O-O"))
    assert list(game.asked) == [1]
    assert " ".join(game.view["moves"]) == "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 e1g1"
    [frame] = game.frames()
    assert " ".join(frame["opening"]) == "e4 e5 Nf3 Nc6 Bb5 a6 O-O"
    assert (frame["start"], frame["fen"]) == (game.view["start"], game.view["fen"])


def test_chess960_names_an_inner_rook_by_its_file_and_castles_onto_it():
    game = Game(board_of("4k3/8/8/8/8/8/8/RRK5 w B -", chess960=True))
    assert game.view["fen"] == "4k3/8/8/8/8/8/8/RRK5 w B - 0 1"
    assert game.play("c1b1").view["fen"] == "4k3/8/8/8/8/8/8/R1KR4 b - - 1 1"
