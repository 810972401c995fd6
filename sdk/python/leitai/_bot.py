"""The SDK's public classes: `Bot`, which an author subclasses, and `Game`, its `g`."""

import operator
import random
from collections.abc import Mapping
from typing import Any

from leitai._notes import Notes
from leitai._simulation import Simulation, SimulationError, Simulator, as_json
from leitai._values import Match, Refusal, Result

RETURN_IGNORED = "The value that on_tick returns is ignored. Give the action to g.act()."


class Game:
    """The `g` of `on_tick`: one seat's view of a match, and the way to act in it.

    One instance lasts the whole match. A game's typed helper is a subclass.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self.random = random.Random(match.bot_seed)
        """A seeded random generator. If the bot uses only this one, `--seed` repeats the match."""
        self.tick = 0
        self.deadline_ms = match.turn_ms
        self.bank_ms = 0
        self.banks_ms: list[int] = []
        """Every seat's bank. Empty unless the game hides nothing and the match has a bank."""
        self.increment_ms = match.increment_ms
        """Under a time control, what the bank gains after each of this seat's turns."""
        self.budget_ms = match.turn_ms
        """The time to spend: `deadline_ms`, or under a time control a share of the bank."""
        self.refused: list[Refusal] = []
        """The first 32 of the last action's orders that the referee dropped."""
        self.refused_counts: dict[str, int] = {}
        """How many of those orders the referee dropped in all, by reason."""
        self.view: Any = None
        """What this seat sees, as plain JSON."""
        self.action: Any = None
        """What is sent when `on_tick` returns. None does nothing."""
        self._notes = Notes()
        self._simulator: Simulator | None = None
        self._simulations = 0

    def act(self, action: Any) -> None:
        """Answer this tick with any JSON value, in place of whatever was given before."""
        self.action = action

    def note(self, *values: object) -> None:
        """Add a line for the viewer to show at this tick. Notes and marks are private."""
        self._notes.add_line(" ".join(map(str, values)))

    def mark(
        self,
        at: Any,
        text: object = None,
        *,
        color: str | None = None,
        to: Any = None,
        radius: float | None = None,
    ) -> None:
        """Have the viewer draw a ring on the board at this tick, or an arrow `to` another place.

        A place is a pair of the game's coordinates, or has `x` and `y`. None draws nothing.
        """
        self._notes.add_mark(at, text, color, to, radius)

    def simulate(
        self, seed: int | None = None, guesses: Mapping[str, Any] | None = None
    ) -> Simulation:
        """Return an imagined match that agrees with all that this seat has seen.

        What is hidden comes from `guesses`, which the game's rules describe, or else is drawn from
        `seed`. With no seed, each call imagines another world, and `--seed` repeats them all.
        """
        if self._simulator is None:
            raise SimulationError(
                f"{self.match.game} has no forward model. Ask its author for one."
            )
        if seed is None:
            self._simulations += 1
            seed = self.match.bot_seed + self._simulations
        elif not hasattr(seed, "__index__"):
            raise SimulationError("The seed must be a whole number. Give guesses as guesses={...}.")
        try:
            guessed = as_json({} if guesses is None else guesses)
        except SimulationError as error:
            raise SimulationError(
                f"{error} The game's rules give the form of each guess."
            ) from None
        return self._simulator.simulate(self.tick, operator.index(seed) % 2**64, guessed)

    def observe(self, tick: int, view: Any) -> None:
        """Take in a new view. A helper extends this to parse it and to remember things."""
        self.tick = tick
        self.view = view
        self.action = None


class Bot:
    """Subclass this and write `on_tick`. `g` is the game's helper, a `Game`."""

    def on_start(self, g: Any) -> None:
        """Prepare, within the start-up allowance. `g.match` is known; there is no view yet."""

    def on_tick(self, g: Any) -> None:
        """Look at `g` and act through it, before the deadline. What it returns is ignored."""
        raise NotImplementedError(f"{type(self).__name__} needs a method on_tick(self, g)")

    def on_end(self, g: Any, result: Result) -> None:
        """See how the match ended. The process is stopped soon after."""


class Idle(Bot):
    def on_tick(self, g: Game) -> None:
        """Do nothing, which every game allows."""
