import json
import shlex
import sys

import pytest

from tests.support.command import PATIENT

pytestmark = pytest.mark.slow

BOARD = {
    "id": "three",
    "players": 3,
    "rows": 3,
    "cols": 60,
    "symmetry": {"dr": 0, "dc": 20},
    "water": [0, 1, *[1, 1, 0, 19] * 2, 1, 1, 0, 138],
    "hills": [[1, 10], [1, 30], [1, 50]],
    "food": [[2, 14], [2, 34], [2, 54]],
    "food_target": 3,
    "food_respawn": False,
}


def play(leitai, answer, *flags, others=("idle", "idle")):
    """The bot is in seat 1, and writes `answer` before each `go`. Gives the blocks it heard."""
    source = f"""
        import sys
        with open("heard", "w", buffering=1) as heard:
            for line in sys.stdin:
                heard.write(line)
                if line.startswith("a ") and line.endswith(" 0\\n"):
                    _, row, col, _ = line.split()
                elif line == "ready\\n":
                    print("go", flush=True)
                elif line == "go\\n":
                    {answer}
                    print("GO", end="\\r\\n", flush=True)
    """
    bot = f"classic:{shlex.quote(sys.executable)} {leitai.write('old.py', source)}"
    board = leitai.write("board.json", json.dumps(BOARD))
    report = leitai.json(
        "play", "ants", others[0], bot, others[1], "--board", board, "--logs", ".", *flags, *PATIENT
    )
    heard = (leitai.folder / "heard").read_text().replace("ready\n", "go\n")
    return leitai.replay(report), [block.splitlines() for block in heard.split("go\n")[:-1]]


def test_a_classic_bot_hears_the_blocks_of_2011(leitai):
    replay, blocks = play(leitai, 'print("o", row, col, "w")', "--max-turns", 14)
    assert blocks[0] == [
        *("turn 0", "loadtime 120000", "turntime 60000", "rows 3", "cols 60", "turns 14"),
        *("viewradius2 77", "attackradius2 5", "spawnradius2 1"),
        f"player_seed {replay['seats'][1]['seed'] % 2**31}",
    ]
    assert blocks[1] == ["turn 1", "h 1 30 0", "a 1 30 0", "f 2 34"]
    assert blocks[2] == ["turn 2", "w 0 21", "h 1 30 0", "a 1 29 0", "f 2 34"]
    assert sum(line.startswith("w ") for block in blocks for line in block) == 1
    # Seat 0 is owner 2 in the view, but it is the first enemy that this bot has seen.
    assert blocks[13] == ["turn 13", "h 1 10 1", "a 1 10 1", "a 1 18 0", "f 2 14"]
    assert blocks[-1] == ["end", "players 3", "score 1 1 1"]


def test_its_own_score_comes_first(leitai):
    leaver = leitai.bot("leaver.py", 'g.act(["W"])')
    replay, blocks = play(leitai, "pass", "--max-turns", 25, others=("idle", leaver))
    first, own, last = replay["scores"]
    assert blocks[-1][-1] == f"score {own} {last} {first}"


def test_only_an_ants_first_order_counts_and_the_rest_is_ignored(leitai):
    lines = ["thinking", "o 0 0 N", "o 1 30", "", "O 1  30 s", "o 1 30 N"]
    replay, _ = play(leitai, f"print(*{lines}, sep=chr(10))", "--max-turns", 1)
    assert (replay["ticks"][0][1]["action"], replay["seats"][1]["strikes"]) == (["S"], 0)
    assert "ignored: thinking\nignored: o 1 30\n" in (leitai.folder / "seat-1.log").read_text()


def test_a_classic_bot_that_crashes_forfeits_and_its_error_is_kept(leitai):
    replay, _ = play(leitai, "1 / 0", "--max-turns", 3)
    assert replay["seats"][1]["forfeit"] == "exited"
    assert "ZeroDivisionError" in (leitai.folder / "seat-1.log").read_text()
