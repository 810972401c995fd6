"""The commands, on OpenSpiel's games through the real referee."""

import json
import re
from pathlib import Path

import pytest

from openspiel_adapter.games import playable_names
from openspiel_adapter.library import game_types
from tests.support.command import PATIENT
from tests.support.json_bots import json_bot

pytestmark = pytest.mark.slow
KEPT = sorted(Path(__file__).with_name("replays").glob("*.json.gz"))
QUICK_MCTS = "mcts playouts=20"


def play(leitai, game, *words):
    leitai("play", f"openspiel/{game}", *words, "--replay", "match.json", *PATIENT)
    return json.loads((leitai.folder / "match.json").read_bytes())


def is_proved(leitai, replay="match.json"):
    verdict = leitai.json("verify", replay)
    return verdict["ok"] and verdict["proved"]


@pytest.mark.parametrize(
    ("typed", "standard", "bot"),
    [
        ("MNK(n=3,m=3,k=3)", "mnk(k=3,m=3,n=3)", QUICK_MCTS),
        ("goofspiel", "goofspiel", "random"),
        ("tarok", "tarok", "random"),
    ],
)
def test_each_kind_of_game_plays_to_a_replay_that_is_proved(leitai, typed, standard, bot):
    replay = play(leitai, typed, bot, "--seed", 1)
    assert (replay["game"], replay["reason"]) == (f"openspiel/{standard}", "game_over")
    assert not any(seat["forfeit"] for seat in replay["seats"])
    assert is_proved(leitai)
    assert leitai.survivors() == []


@pytest.mark.parametrize("replay", KEPT, ids=lambda path: path.name)
def test_an_earlier_replay_is_still_proved(leitai, replay):
    """If the adapter was meant to change, raise its `REVISION`, and play these matches again."""
    assert is_proved(leitai, replay)


def test_a_new_bot_is_checked_debugged_and_exported(leitai):
    game = "openspiel/kuhn_poker"
    leitai("new", "bot", game, "mine")
    leitai("check", game, "mine", *PATIENT)
    replay = play(leitai, "kuhn_poker", "mine", "mine")
    assert [turn["action"] for tick in replay["ticks"] for turn in tick if turn] == [1, 1]
    assert "as seat 0 did" in leitai("debug", "match.json", "mine", "--seat", 0).stdout
    assert "2 rows" in leitai("export", "match.json", "-o", "rows.parquet").stdout
    assert "hides part of its state" in leitai("play", game, "mcts", code=2).stderr


def test_the_certifier_passes_it(leitai):
    report = leitai.json("cartridge", "check", "openspiel/kuhn_poker", "--games", 0)
    outcomes = {each["check"]: each["outcome"] for each in report["checks"]}
    assert {name for name, it in outcomes.items() if it != "passed"} <= {"seat-bias"}
    assert "same-seed" in outcomes


def test_without_openspiel_the_error_names_the_extra(leitai):
    leitai.write("hidden/pyspiel.py", "raise ModuleNotFoundError(name='pyspiel')")
    hidden = str(leitai.folder / "hidden")
    said = leitai("play", "openspiel/nim", code=2, PYTHONPATH=hidden).stderr
    assert "pip install '.[openspiel]'" in said


@pytest.mark.heavy
def test_among_three_a_forfeit_ranks_last_and_the_rest_finish(leitai):
    replay = play(leitai, "leduc_poker(players=3)", leitai.bot("rude.py", "g.act('Call')"))
    assert [seat["forfeit"] for seat in replay["seats"]] == ["illegal_move", None, None]
    assert (replay["reason"], replay["ranks"][0]) == ("game_over", 3)
    assert is_proved(leitai)


def loadable_games():
    kinds = game_types(with_python_games=True)
    return sorted(name for name, kind in kinds.items() if kind.default_loadable)


@pytest.mark.heavy
@pytest.mark.parametrize("game", loadable_games())
def test_every_game_plays_to_a_replay_that_is_proved_or_is_refused(leitai, game):
    if game not in playable_names():
        said = leitai("play", f"openspiel/{game}", code=2).stderr
        assert f"Leitai does not play {game}, because" in said
        assert re.match("mfg_|chat_game|crossword", game)
        return
    replay = play(leitai, game, "random", "--seed", 1)
    assert replay["reason"] == "game_over"
    assert not any(seat["forfeit"] for seat in replay["seats"])
    assert is_proved(leitai)


@pytest.mark.heavy
@pytest.mark.parametrize(
    "game",
    [
        "misere(game=tic_tac_toe)",
        "zerosum(game=matrix_pd)",
        "repeated_game(stage_game=matrix_rps,num_repetitions=5)",
        "python_iterated_prisoners_dilemma",
        "backgammon(hyper_backgammon=true)",
    ],
)
def test_mcts_plays_wrapped_games_and_those_in_python(leitai, game):
    assert play(leitai, game, QUICK_MCTS)["reason"] == "game_over"
    assert is_proved(leitai)


@pytest.mark.heavy
def test_mcts_plays_in_a_sandbox_and_says_why_it_cannot_be_metered(leitai):
    assert play(leitai, "nim", QUICK_MCTS, "random", "--sandbox")["reason"] == "game_over"
    assert play(leitai, "nim", "random", "random", "--metered")["reason"] == "game_over"
    said = leitai("play", "openspiel/nim", "mcts", "random", "--metered", *PATIENT)
    assert "A metered bot never can" in said.stdout + said.stderr


@pytest.mark.heavy
def test_a_bot_in_another_language_can_simulate(leitai):
    asking = """
        print(json.dumps({"t": "simulate", "id": 0}), flush=True)
        sys.stdin.readline()
        step = {"t": "step", "from": 0, "id": 1, "actions": [m["legal"][0]], "views": [1]}
        print(json.dumps(step), flush=True)
        act(json.loads(sys.stdin.readline())["views"]["1"]["history"][-1])
    """
    assert play(leitai, "nim", json_bot(leitai, asking))["reason"] == "game_over"


@pytest.mark.heavy
def test_bots_are_compared_and_play_a_tournament(leitai):
    game, first = "openspiel/tic_tac_toe", leitai.bot("first.py", "g.act(g.view['legal'][0])")
    compared = leitai.json("compare", game, "mcts playouts=200", "random", "--games", 10, *PATIENT)
    assert compared["wins"] > compared["losses"]
    table = leitai("tournament", game, QUICK_MCTS, "random", first, "--games", 2, *PATIENT)
    assert all(name in table.stdout for name in ("mcts", "random", "first"))
