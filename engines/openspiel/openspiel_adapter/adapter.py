"""Describes OpenSpiel's games to Leitai, and plays a match of one."""

import importlib.metadata
import sys
from typing import Any

from leitai_adapter import Adapter, Description, RefusedError, Result
from openspiel_adapter import games
from openspiel_adapter.leaks import remove_leaks, ticks_a_turn
from openspiel_adapter.names import GameName, parse
from openspiel_position import Position, Rules, plain

REVISION = 1
"""Raise it whenever the same moves could give other views, frames or results."""
_TURN_MS = 1000
_TIME_BANK_MS = 5000
_MAX_NAME = 300
_MAX_TICKS = 1_000_000


class OpenSpielAdapter(Adapter):
    _name: GameName
    _position: Position

    def describe(self, game: str) -> Description:
        if not game:
            return Description(games=games.playable_names(), version=_version())
        name = self._name = parse(game)
        games.check_playable(name)
        if len(str(name)) > _MAX_NAME:
            raise RefusedError(f"A game's name may have {_MAX_NAME} characters. Give fewer.")
        if name.parameters or not name.kind.default_loadable:
            # Imported late, since most games are played as they come.
            from openspiel_adapter.trial import check_parameters

            check_parameters(name)
        rules = games.load(name, 0)
        # C++ libraries differ in how they turn random bits into numbers.
        system = f", on {sys.platform}" if games.has_own_generator(name) else ""
        return Description(
            game=str(name),
            version=_version() + system,
            deterministic=True,
            manifest=_manifest(rules, ticks_a_turn(name, rules.game)),
            boards=[_board(rules)],
        )

    def start(
        self, seed: int, board: dict[str, Any], max_turns: int, seat_options: list[dict[str, Any]]
    ) -> None:
        rules = games.load(self._name, seed)
        if board["players"] != (seats := rules.game.num_players()) or any(seat_options):
            raise RefusedError(
                f"{self._name} has {seats} seats, which take no options. Some games have a "
                "parameter for more, as in kuhn_poker(players=3)."
            )
        self._position = Position(rules, rules.game.new_initial_state(), seed, log=[])
        self._position.settle()
        self._turn_ticks = ticks_a_turn(self._name, rules.game)
        self._tick = self._resume_at = 0

    def observe(self, seat: int) -> Any:
        if self._tick < self._resume_at or seat not in self._position.to_move:
            return None
        return remove_leaks(self._name, self._position.view(seat))

    def frame(self) -> Any:
        position = self._position
        return {
            "text": plain(str(position.state)),
            "moves": position.log,
            "scores": position.standing()[1],
        }

    def step(self, actions: dict[int, Any]) -> bool:
        self._position.log = []
        self._tick += 1
        if self._tick > self._resume_at:
            movers = set(self._position.to_move)
            self._position.step(actions)
            if set(self._position.to_move) != movers:
                self._resume_at = self._tick + -self._tick % self._turn_ticks
        return bool(self._position.reason)

    def finish(self) -> Result:
        ranks, scores = self._position.standing()
        return Result(scores, self._position.reason, ranks)


def _version() -> str:
    return f"OpenSpiel {importlib.metadata.version('open-spiel')}, adapter {REVISION}"


def _board(rules: Rules) -> dict[str, Any]:
    board = {"id": "standard", "players": rules.game.num_players()}
    if rules.game.get_type().chance_mode.name == "SAMPLED_STOCHASTIC":
        # Such a game deals from a seed of 31 bits. A bot could try them all, to find the one that
        # gives its own hand. No ladder takes a scenario.
        board["scenario"] = True
    return board


def _manifest(rules: Rules, turn_ticks: int) -> dict[str, Any]:
    game = rules.game
    manifest: dict[str, Any] = {
        "about": {"tagline": f"{game.get_type().long_name}, from the OpenSpiel library."},
        "limits": {
            # Twice the stated length, which some games count in moves and not in actions.
            "max_turns": min(2 * game.max_game_length() * turn_ticks, _MAX_TICKS),
            "turn_ms": _TURN_MS,
            "time_bank_ms": _TIME_BANK_MS,
            "boards": {"players": [game.num_players()] * 2},
        },
        "chance": game.get_type().chance_mode.name != "DETERMINISTIC",
        "legal_moves": True,
        "illegal_move_loses": True,
        "action_schema": {"type": "integer"},
    }
    if rules.hides_nothing:
        manifest["forward_model"] = {"perfect_information": True, "source": "model"}
    else:
        why = "This game hides part of its state, so no bot can rebuild that from its views."
        manifest["about"]["no_forward_model"] = why
    return manifest
