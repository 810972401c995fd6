"""Plays the built chess component, and says what python-chess makes of a position."""

from functools import cache

import chess
import pytest

from leitai_core.errors import CartridgeError
from leitai_core.game.release import Release
from leitai_core.local.engines import load_engine
from tools.toolchain import ROOT

CHESS = ROOT / "cartridges/chess"
DIST = CHESS / "dist"


@cache
def _engine():
    release = Release.read(DIST)
    return load_engine(release.plugin, release.wasm)


def call(label, **request):
    return _engine().call(label, **request)


def board_of(fen=None, moves="", chess960=False):
    return {"id": "made", "players": 2, "fen": fen, "moves": moves.split(), "chess960": chess960}


def refusal(board):
    with pytest.raises(CartridgeError) as raised:
        call("worldgen", seeds=[1], map=board)
    assert raised.value.caller_input
    return raised.value


class Game:
    def __init__(self, board, **terms):
        self.replay = {"seed": 1, "map": board, "deltas": [], **terms}
        self.state = call("worldgen", seeds=[1], map=board, **terms)["wave_state"]

    @property
    def asked(self):
        """The views, by seat."""
        return {it["seat"]: it["view"] for it in call("observe", wave_state=self.state)["views"]}

    @property
    def view(self):
        [view] = self.asked.values()
        return view

    @property
    def result(self):
        return call("finish", wave_state=self.state)["results"][0]

    def step(self, action):
        stepped = call("step", wave_state=self.state, actions=[action])
        self.state = stepped["wave_state"]
        self.replay["deltas"] += stepped["replay_delta"]
        return self

    def play(self, moves):
        for move in moves.split():
            assert move in self.view["legal"]
            self.step(move)
        return self

    def frames(self):
        span = {"from": 0, "to": len(self.replay["deltas"])}
        return call("replay-decode", payload=self.replay, **span)["frames"]


def oracle_of(board):
    oracle = chess.Board(
        board.get("fen") or chess.STARTING_FEN, chess960=bool(board.get("chess960"))
    )
    for move in board.get("moves", []):
        oracle.push_uci(move)
    return oracle


def oracle_ending(oracle):
    """The ending by python-chess, if each draw is claimed once it stands on the board."""
    if outcome := oracle.outcome():
        return outcome.termination.name.lower()
    if oracle.is_fifty_moves():
        return "fifty_moves"
    return "threefold_repetition" if oracle.is_repetition(3) else None
