"""Plays an OpenSpiel game tick by tick. The adapter and the bots' forward model share this file.

It does not import pyspiel, because metered bots load it too, and cannot load native code.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

SCORE_SCALE = 1000
"""Scores are integers, and some games' returns are not."""
_NO_ACTION = 0
"""What OpenSpiel takes, at a simultaneous node, from a player who has no legal action."""
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class Rules:
    name: str
    game: Any
    """OpenSpiel's `Game`."""
    hides_nothing: bool
    """Whether a seat may be told the whole history, and can rebuild the state from it."""


@dataclass(slots=True)
class Position:
    """A state at which a seat is to move, or the end. Chance has always moved already."""

    rules: Rules
    state: Any
    seed: int
    forfeited: tuple[int, ...] = ()
    draws: int = 0
    to_move: dict[int, list[int]] = field(default_factory=dict)
    """The legal moves of each seat that is asked for one."""
    log: list[tuple[int, str]] | None = None
    """If it is a list, each move's player and name are added to it. Chance is player -1."""

    def copy(self) -> Self:
        state = self.state.clone()
        return type(self)(self.rules, state, self.seed, self.forfeited, self.draws, self.to_move)

    def settle(self) -> None:
        """Play chance's moves, and those of seats that have forfeited, until a seat is asked."""
        state, self.to_move = self.state, {}
        while not self.reason:
            if state.is_chance_node():
                self._apply({state.current_player(): self._pick(state.chance_outcomes())})
                continue
            legal = self._legal_by_seat()
            self.to_move = {seat: it for seat, it in legal.items() if seat not in self.forfeited}
            if self.to_move:
                return
            self._play({})

    def step(self, actions: Mapping[int, Any]) -> None:
        """Play the seats' moves. A seat that is asked, and gives no legal move, forfeits."""
        moves = {}
        for seat, legal in self.to_move.items():
            # As the referee compares them: 1.0 is 1, and true is not.
            if type(action := actions.get(seat)) in (int, float) and action in legal:
                moves[seat] = int(action)
            else:
                self.forfeited += (seat,)
        if not self._too_few_remain():
            self._play(moves)
        self.settle()

    @property
    def reason(self) -> str:
        """Why the game is over, or nothing if it is not."""
        if self._too_few_remain():
            return "forfeit"
        return "game_over" if self.state.is_terminal() else ""

    def standing(self) -> tuple[list[int], list[int]]:
        """Return the ranks and the scores. A seat that has forfeited gets the lowest return."""
        returns = list(self.state.returns())
        for seat in self.forfeited:
            returns[seat] = self.rules.game.min_utility()
        # Rounded, so that equal sums of fractions tie.
        merits = [(seat not in self.forfeited, round(it, 9)) for seat, it in enumerate(returns)]
        best_first = sorted(merits, reverse=True)
        ranks = [1 + best_first.index(own) for own in merits]
        return ranks, [round(each * SCORE_SCALE) for each in returns]

    def view(self, seat: int) -> dict[str, Any]:
        rules, state, legal = self.rules, self.state, self.to_move.get(seat, [])
        kind, text, known = rules.game.get_type(), None, None
        if kind.provides_observation_string:
            text = plain(state.observation_string(seat))
        elif rules.hides_nothing:
            text = plain(str(state))
        if kind.provides_information_state_string:
            known = plain(state.information_state_string(seat))
        tensor, shape = self._tensor(seat)
        view: dict[str, Any] = {
            "text": text,
            "information_state": known,
            "tensor": tensor,
            "shape": shape,
            "legal": legal,
            "legal_names": [plain(state.action_to_string(seat, move)) for move in legal],
        }
        if rules.hides_nothing:
            view |= {"game": rules.name, "history": state.history(), "forfeited": self.forfeited}
        return view

    def _tensor(self, seat: int) -> tuple[list[float] | None, list[int] | None]:
        game, state = self.rules.game, self.state
        if (kind := game.get_type()).provides_observation_tensor:
            values, shape = state.observation_tensor(seat), game.observation_tensor_shape()
        elif kind.provides_information_state_tensor:
            values = state.information_state_tensor(seat)
            shape = game.information_state_tensor_shape()
        else:
            return None, None
        # They are 32-bit floats, whose further digits are noise.
        return [int(it) if it.is_integer() else float(f"{it:.7g}") for it in values], list(shape)

    def _too_few_remain(self) -> bool:
        return bool(self.forfeited) and self.state.num_players() - len(self.forfeited) < 2

    def _legal_by_seat(self) -> dict[int, list[int]]:
        state = self.state
        if not state.is_simultaneous_node():
            return {state.current_player(): state.legal_actions()}
        return {
            seat: it for seat in range(state.num_players()) if (it := state.legal_actions(seat))
        }

    def _play(self, moves: dict[int, int]) -> None:
        """Apply the moves, and a random one for each seat that has forfeited."""
        if self.forfeited:
            for seat, legal in self._legal_by_seat().items():
                if seat not in moves:
                    moves[seat] = self._pick([(move, 1 / len(legal)) for move in legal])
        self._apply(moves)

    def _apply(self, moves: dict[int, int]) -> None:
        state = self.state
        if self.log is not None:
            self.log += [(seat, state.action_to_string(seat, it)) for seat, it in moves.items()]
        if state.is_simultaneous_node():
            state.apply_actions([moves.get(it, _NO_ACTION) for it in range(state.num_players())])
        else:
            state.apply_action(*moves.values())

    def _pick(self, outcomes: list[tuple[int, float]]) -> int:
        left = draw(self.seed, self.draws) / 2**64
        self.draws += 1
        for outcome, probability in outcomes:
            if (left := left - probability) < 0:
                return outcome
        # Rounding may leave the sum just under 1.
        return max(outcomes, key=lambda each: each[1])[0]


def draw(seed: int, label: object) -> int:
    """Return 64 random bits. They are a hash, so that no draw tells anything of another."""
    return int.from_bytes(hashlib.blake2b(f"{seed} {label}".encode(), digest_size=8).digest())


def plain(text: str) -> str:
    """Remove a terminal's colours."""
    return _COLOUR_CODE.sub("", text)
