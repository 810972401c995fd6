import json
import re

import pytest

from leitai.v1 import seat_pb2 as pb
from leitai_core.local.bots import start_bot
from tests.cartridges.chess.playing import CHESS, DIST, Game, board_of

MATE_IN_ONE = "6k1/5ppp/8/7q/6P1/8/6K1/R7 w - -"
EXAMPLES = re.findall(r"```python\n(.*?)```", (CHESS / "rules.md").read_text("utf-8"), re.DOTALL)


def answer(file, board, ms=60_000):
    [(seat, view)] = Game(board).asked.items()
    start = pb.Start(game="chess", seat=seat, players=2, max_turns=99, turn_ms=ms, bot_seed=1)
    driver = start_bot(DIST, str(file), start)
    driver.observe(pb.Observation(tick=0, deadline_ms=ms, view_json=json.dumps(view)))
    return json.loads(driver.act())


@pytest.mark.parametrize(
    "file", ["bots/chess_greedy.py", "bots/chess_searcher.py", "starters/bot.py"]
)
def test_a_mate_in_one_comes_before_a_free_queen(file):
    assert answer(file, board_of(MATE_IN_ONE)) == "a1a8"


def test_greedy_leaves_a_defended_pawn_and_takes_a_free_one():
    assert answer("bots/chess_greedy.py", board_of("6k1/8/4p3/p2p4/8/8/3Q4/6K1 w - -")) == "d2a5"


def test_the_searcher_gives_up_its_queen_to_mate_in_two():
    fen = "5r1k/6pp/7N/3Q4/8/8/8/6K1 w - -"
    assert answer("bots/chess_searcher.py", board_of(fen)) == "d5g8"


def test_the_searcher_takes_a_repetition_when_it_is_losing():
    board = board_of("6k1/8/8/8/8/8/qr6/6NK b - -", "Kg7 Nf3 Kg8 Ng1 Kg7 Nf3 Kg8")
    assert answer("bots/chess_searcher.py", board) == "f3g1"


def test_the_searcher_has_a_move_with_no_time_at_all():
    assert answer("bots/chess_searcher.py", board_of(), ms=1) in Game(board_of()).view["legal"]


@pytest.mark.parametrize("source", EXAMPLES[:2], ids=["Grabber", "Negamax"])
def test_each_bot_on_the_rules_page_takes_a_free_queen(source, tmp_path):
    (tmp_path / "example.py").write_text(source, encoding="utf-8")
    assert answer(tmp_path / "example.py", board_of(moves="e4 e6 Nf3 Qh4")) == "f3h4"
