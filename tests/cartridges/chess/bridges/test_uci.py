"""The bridge, first in this process with an engine that is a script, and then in real matches."""

import json
import shutil
import sys

import chess
import pytest

from leitai import Game, Match
from leitai_runner.diagnosis.causes import overrun_of
from tests.support.command import PATIENT, the_match
from uci import Uci

ENGINE = r"""#!/bin/sh
while read -r line; do
  echo "$line" >> heard
  case "$line" in
    uci) printf '\357\273\277option name Hash type spin default 1 min 1 max 9\r\n%sreally?\nuciok\r\n' "$MORE";;
    isready) echo readyok;;
    go*) SEARCH;;
    quit) exit;;
  esac
done
"""  # noqa: E501
CHESS960 = "option name UCI_Chess960 type check default false\n"


@pytest.fixture
def seat(tmp_path, monkeypatch):
    """Start the bridge on an engine whose search is a line of shell. Gives a function to move."""
    monkeypatch.chdir(tmp_path)
    bot = Uci()

    def start(*words, search="echo bestmove e2e4", turn_ms=60_000, more=""):
        (tmp_path / "fake").write_text(ENGINE.replace("SEARCH", search))
        monkeypatch.setenv("MORE", more)
        monkeypatch.setattr(sys, "argv", ["uci.py", "sh", "fake", *words])
        g = Game(Match(game="chess", me=1, players=2, max_turns=9, turn_ms=turn_ms, bot_seed=0))
        bot.on_start(g)

        def move(view=(), **clock):
            g.observe(0, {"start": chess.STARTING_FEN, "moves": [], "chess960": False} | dict(view))
            vars(g).update(clock)
            bot.on_tick(g)
            return g

        return move

    yield start
    bot._engine.quit()


def heard():
    with open("heard") as file:  # noqa: PTH123
        return file.read().splitlines()


def test_the_handshake_comes_in_start_up_and_a_move_has_the_games_history(seat):
    move = seat("nodes=7", "option.hash=9")
    start_up = ["uci", "setoption name Hash value 9", "isready", "ucinewgame", "isready"]
    assert heard() == start_up
    assert move({"moves": ["g1f3", "g8f6"]}).action == "e2e4"
    assert heard()[5:] == ["position startpos moves g1f3 g8f6", "isready", "go nodes 7"]


CLOCK = {"deadline_ms": 0, "bank_ms": 20, "banks_ms": [9000, 20], "increment_ms": 100}


@pytest.mark.parametrize(
    ("words", "turn_ms", "clock", "go"),
    [
        ([], 1000, {}, "go movetime 900"),
        ([], 100, {}, "go movetime 75"),
        ([], 1000, {"deadline_ms": 0}, "go movetime 1"),
        ([], 0, CLOCK, "go wtime 8975 btime 1 winc 100 binc 100"),
        (["depth=3"], 0, CLOCK, "go wtime 8975 btime 1 winc 100 binc 100 depth 3"),
        (["st=0.01"], 0, CLOCK, "go movetime 10"),
    ],
)
def test_the_search_is_limited_by_the_matchs_clock(seat, words, turn_ms, clock, go):
    seat(*words, turn_ms=turn_ms)(**clock)
    assert heard()[-1] == go


def test_chess960_is_turned_on_once(seat):
    fen = chess.Board.from_chess960_pos(1).shredder_fen()
    move = seat(more=CHESS960)
    for _ in range(2):
        move({"start": fen, "chess960": True})
    assert heard()[4:6] == ["setoption name UCI_Chess960 value true", f"position fen {fen}"]
    assert sum("UCI_Chess960" in line for line in heard()) == 1


def test_an_engine_without_chess960_says_so(seat):
    with pytest.raises(SystemExit, match="has no option UCI_Chess960"):
        seat()({"chess960": True})


def test_the_played_moves_score_and_variation_become_a_note_and_arrows(seat):
    lines = [
        "info depth 9 multipv 1 score cp -32 nodes 12345 pv e2e4 c7c5 g1f3",
        "info depth 9 multipv 2 score mate -3 nodes 12345 pv f2f3 e7e5",
        "info string score cp 999",
        "bestmove e2e4 ponder c7c5",
    ]
    g = seat(search="printf '%s\\r\\n' " + " ".join(f"'{line}'" for line in lines))()
    notes = json.loads(g._notes.as_json())
    assert notes["note"].startswith("score -0.32, depth 9, 12,345 nodes, ")
    assert notes["note"].endswith(" ms\npv e2e4 c7c5 g1f3")
    arrows = [(mark["at"], mark["to"]) for mark in notes["marks"]]
    assert arrows == [([6, 4], [4, 4]), ([1, 2], [3, 2])]


def test_a_flood_and_a_second_bestmove_change_nothing(seat, capsys):
    flood = r"seq 20000; printf '\377\376\n%016384dbestmove h2h4\n' 0"
    move = seat(search=f"{flood}; echo ' bestmove  A7A8Q'; echo bestmove h2h3")
    assert [move().action, move().action] == ["a7a8q", "a7a8q"]
    assert len(capsys.readouterr().out.splitlines()) == 200


@pytest.mark.parametrize(("said", "action"), [("'bestmove (none)'", "(none)"), ("bestmove", None)])
def test_what_is_no_move_is_left_to_the_referee(seat, said, action):
    assert seat(search=f"echo {said}")().action == action


@pytest.mark.parametrize(
    ("search", "how"), [("exit 3", "exited with code 3"), ("kill -9 $$", "was killed by signal 9")]
)
def test_an_engine_that_dies_is_named(seat, search, how):
    with pytest.raises(SystemExit, match=f"error: sh {how} before it said `bestmove`"):
        seat(search=search)()


def test_a_search_that_outlasts_the_turn_is_explained(seat, capsys):
    seat("depth=99", search="sleep 0.03; echo bestmove e2e4", turn_ms=20)()
    assert overrun_of(capsys.readouterr().err.splitlines()) == (
        "sh ran out of time after 20 ms of `go depth 99`. "
        "Lower its limit, or give a longer --turn-ms"
    )


@pytest.mark.slow
def test_a_wrong_option_is_an_error_before_any_game(leitai):
    said = leitai("compare", "chess", "uci:stockfish option.Hash=0", "random", code=2).stderr
    assert "option.Hash must be a whole number from 1 to " in said
    assert not (leitai.folder / "comparisons").exists()


@pytest.mark.slow
def test_an_engine_that_hangs_loses_on_time_and_the_report_says_why(leitai):
    leitai.write("fake", ENGINE.replace("SEARCH", "sleep 600"))
    limits = "--turn-ms", 200, "--time-bank-ms", 0, "--startup-ms", 120_000
    said = leitai("play", "chess", "uci:sh fake nodes=9", "random", *limits).stderr
    assert "of `go nodes 9`. Lower its limit, or give a longer --turn-ms" in said
    assert not leitai.survivors()


@pytest.mark.slow
def test_stockfish_and_ethereal_play_chess960_on_a_clock(leitai):
    # Both sides can castle at once, by moves that no standard game has.
    fen = "1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBhb - 0 1"
    board = {"id": "b", "players": 2, "fen": fen, "chess960": True, "moves": ["g1h1"]}
    leitai.write("b.json", json.dumps(board))
    bots = "uci:stockfish depth=4", "uci:ethereal-chess depth=4"
    flags = "--board", "b.json", "--time-control", "600+1", "--startup-ms", 120_000
    replay = leitai.replay(leitai.json("play", "chess", *bots, *flags, "--max-turns", 30))
    assert [seat["forfeit"] for seat in replay["seats"]] == [None, None]
    assert all("depth 4" in private["notes"].popitem()[1]["note"] for private in replay["private"])


@pytest.mark.slow
def test_an_engine_plays_the_same_game_in_a_sandbox(leitai):
    leitai.write("own/bot.toml", 'protocol = "uci"\nrun = "./engine depth=1 option.Hash=2"')
    shutil.copy("/usr/games/ethereal-chess", leitai.folder / "own/engine")
    bots = "own depth=5", "uci:ethereal-chess depth=3"
    play = "play", "chess", *bots, "--seed", 1, "--max-turns", 20, *PATIENT
    plain, boxed = (leitai.replay(leitai.json(*play, *flags)) for flags in ([], ["--sandbox"]))
    assert the_match(plain) == the_match(boxed)
    assert "depth 5" in boxed["private"][0]["notes"]["0"]["note"]
    assert "depth 3" in boxed["private"][1]["notes"]["1"]["note"]
