import random

import chess
import chess.pgn
import pytest

from leitai_chess_boards import import_epd, import_pgn
from tests.cartridges.chess.playing import Game

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq"
RUY_LOPEZ = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 e1g1"


def lines_of(pgn):
    return [" ".join(Game(board).view["moves"]) for board in import_pgn(pgn, "book")]


@pytest.mark.parametrize(
    ("rest", "counters"),
    [
        ("-", "0 1"),
        ("e3 0 1", "0 1"),
        ("\u2013 0 1", "0 1"),
        ("-\t3   17;", "3 17"),
        ("-;D1 20 ;D2 600", "0 1"),
        ('- bm e5; c0 "x; hmvc 9"; hmvc 4; fmvn 12; id "Réti";', "4 12"),
    ],
)
def test_an_epd_line_gives_its_position_and_counters(rest, counters):
    [board] = import_epd(f"# A comment\r\n\r\n  {AFTER_E4} {rest} \r\n", "book")
    assert (board["id"], Game(board).view["fen"]) == ("book", f"{AFTER_E4} - {counters}")


def test_chess960_is_told_by_the_castling_rights():
    starts = [chess.Board.from_chess960_pos(number) for number in range(960)]
    boards = import_epd("\n".join(start.epd() for start in starts), "frc")
    for start, board in zip(starts, boards, strict=True):
        assert board.get("chess960", False) == start.has_chess960_castling_rights()
    assert boards[-1]["id"] == "frc-960"
    assert import_epd(chess.Board().shredder_fen(), "frc")[0]["chess960"]
    # A king that has moved, with rights that were left in by mistake.
    assert "chess960" not in import_epd("r3k2r/8/8/8/8/8/8/R2K3R w KQkq -", "slip")[0]


@pytest.mark.parametrize(
    "pgn",
    [
        "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.0-0",
        "e4 e5 Nf3 Nc6 Bb5 a6 O-O 1/2-1/2",
        "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Bf1-b5 a7-a6 4. o-o ½-½",
        "1. e2e4 e7e5 2. g1f3 b8c6 3. f1b5 a7a6 4. e1g1 *",
        "1. e4 1... e5 2. ♘f3 2… ♞c6 3. ♗b5!? +/= a6?! $14 4. O-O N ± 1-0",
        '% skipped\r[Event "A \\"B\\" [C] {"]\r[Variant "Standard"]\r\r'
        "1. e4 {a ( 1-0\r\r[%clk 0:01]} 1. ... e5"
        "\r2. Nf3 (2. f4 {)} exf4 (2... d5 3. --)) Nc6 ; 3. Bc4 {\r3. Bb5 a6 4. O-O *",
    ],
)
def test_a_game_is_read_however_it_was_typed(pgn):
    assert lines_of(pgn) == [RUY_LOPEZ]


def test_games_need_no_tags_results_or_blank_lines_between_them():
    pgn = '1. e4 e5\n1. d4 d5 *\n[Event "?"]\n1. c4\n\ufeff[Event "?"]\n1. Nf3\n'
    assert lines_of(pgn) == ["e2e4 e7e5", "d2d4 d7d5", "c2c4", "g1f3"]


def test_what_python_chess_writes_is_read_back():
    rng, games = random.Random(1), []
    for number in range(12):
        start = chess.Board.from_chess960_pos(70 * number) if number % 2 else chess.Board()
        node = game = chess.pgn.Game.from_board(start)
        while start.ply() < 150:
            move, aside = rng.choices(list(start.legal_moves), k=2)
            start.push(move)
            if start.is_game_over():
                break
            main = node.add_variation(move, comment="so (they say)", nags=[rng.randrange(20)])
            node.add_variation(aside)
            node = main
        games.append(game)
    expected = [" ".join(move.uci() for move in game.mainline_moves()) for game in games]
    assert lines_of("\n\n".join(map(str, games))) == expected


@pytest.mark.parametrize(
    ("importer", "text", "fault"),
    [
        (import_epd, f"{AFTER_E4} -\n\n{AFTER_E4}", "line 3"),
        (import_epd, "My openings", "Begin a comment"),
        (import_pgn, "1. e4 e5\n2. Sf3", "line 2, 'Sf3'"),
        (import_pgn, "1. e4 {never closed\n", "line 1, '{never'"),
        (import_pgn, '1. e4 (1. d4\n\n[Event "?"]\n1. c4 )', "line 1, '\\(' begins a variation"),
        (import_pgn, "1. e4 -- 2. d4", "'--'"),
        (import_pgn, '[Variant "Atomic"]\n1. e4', "game 1 is of the variant 'Atomic'"),
    ],
)
def test_what_cannot_be_read_is_named(importer, text, fault):
    with pytest.raises(ValueError, match=fault):
        importer(text, "book")
