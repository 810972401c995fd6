"""A book of boards in `board`, `play`, `compare` and `tournament`."""

import json
from collections import Counter

import pytest

from tests.support.command import PATIENT

FIRST_MOVES = ["e4", "d4", "c4", "Nf3", "g3", "b3"]
BOOK = "".join(f'[White "Réti"]\r\n\r\n1. {move} {{à la mode}} *\r\n\r\n' for move in FIRST_MOVES)
SHORT = "--max-turns", 2, "--seed", 1, *PATIENT


@pytest.fixture
def book(leitai):
    (leitai.folder / "six.PGN").write_bytes(BOOK.encode("latin-1"))
    return "six.PGN"


def test_a_book_is_imported_to_json_lines_and_one_of_its_boards_is_played(leitai, book):
    assert "Wrote 6 boards" in leitai("board", "import", "chess", book, "-o", "six.jsonl").stderr
    boards = map(json.loads, (leitai.folder / "six.jsonl").read_text().splitlines())
    assert [board["moves"] for board in boards] == [[move] for move in FIRST_MOVES]
    play = "play", "chess", "random", "random", *SHORT, "--board"
    assert leitai.replay(leitai.json(*play, "six.jsonl#3"))["map"]["id"] == "six-3"
    assert "#1 to #6" in leitai(*play, "six.jsonl#7", code=2).stderr


def test_a_bad_book_is_refused_with_the_place_of_its_fault(leitai):
    one, four = (json.dumps({"id": "a", "players": seats}) for seats in (2, 4))
    files = {
        "late.pgn": b"1. e4 *\n" * 700 + b"1. e5 *\n",
        "cut.jsonl": f"{one}\n\n{one[:-1]}\n".encode(),
        "mixed.jsonl": f"{one}\n{four}\n".encode(),
        "empty.epd": b"# nothing\n",
        "wide.pgn": BOOK.encode("utf-16"),
    }
    for name, data in files.items():
        (leitai.folder / name).write_bytes(data)
    verdicts = leitai.json("board", "check", "chess", *files, code=1)
    faults = "Board #701: White's move 1", "line 3 of", "differ in their seats", "0 boards", "UTF-8"
    for verdict, fault in zip(verdicts, faults, strict=True):
        assert fault in verdict["message"]


def test_a_comparison_plays_each_board_with_both_colours_before_any_again(leitai, book):
    report = leitai.json(
        "compare", "chess", "random", "random", "--board", book, "--games", 12, *SHORT
    )
    games = Counter({it["id"]: it["wins"] + it["draws"] + it["losses"] for it in report["boards"]})
    assert games == {f"six-{number}": 2 for number in range(1, 7)}


def test_a_tournament_takes_only_as_many_of_a_books_boards_as_it_needs(leitai):
    leitai("board", "generate", "chess", "--count", 500, "--seed", 1, "-o", "many.jsonl")
    terms = "--board", "many.jsonl", "--games", 4, *SHORT
    report = leitai.json("tournament", "chess", "random", "random", *terms)
    assert (report["games"], len(report["boards"])) == (4, 2)
