"""The forward model of an OpenSpiel game that hides nothing. It runs in the bot's own process.

It rebuilds the state from the `history` in the seat's view. Later chance has a seed of its own.
"""

import functools
from dataclasses import dataclass
from typing import Any, NoReturn, Self

from leitai_kit import Context, Error, Game, Random, Standing, Viewpoint
from openspiel_position import Position, Rules

try:
    # Importing it registers the games that are written in Python.
    import open_spiel.python.games  # noqa: F401
    import pyspiel
except ImportError:
    pyspiel = None


@dataclass(frozen=True)
class Seats:
    id: str
    players: int


class OpenSpiel(Game[Seats]):
    NAME = "leitai.openspiel"
    PERFECT_INFORMATION = True

    def __init__(self, position: Position) -> None:
        self.position = position

    @classmethod
    def determinize(
        cls,
        at: Viewpoint,
        view: Any,
        known: dict[str, Any],
        guesses: dict[str, Any],
        random: Random,
    ) -> tuple[Seats, Self]:
        if pyspiel is None:
            raise Error(
                "EXTRA_MISSING",
                "Simulating this game needs the package pyspiel, which this bot cannot import. "
                "A metered bot never can, since it is native code: play on the wall clock. "
                "Otherwise install Leitai's `openspiel` extra where the bot runs.",
            )
        if guesses:
            raise Error("GUESSES_INVALID", "This game hides nothing, so it takes no guesses.")
        name, seed = view["game"], random.below(2**53)
        state = _state_after(name, tuple(view["history"])).clone()
        position = Position(_rules(name), state, seed, tuple(view["forfeited"]))
        position.settle()
        return Seats("standard", at.players), cls(position)

    def asks(self, at: Context[Seats], seat: int) -> bool:
        return seat in self.position.to_move

    def observe(self, at: Context[Seats], seat: int) -> Any:
        return self.position.view(seat)

    def list_legal(self, at: Context[Seats], seat: int) -> list[int]:
        return self.position.to_move[seat]

    def step(self, at: Context[Seats], actions: list[Any]) -> dict[str, Any]:
        self.position.step(dict(enumerate(actions)))
        return {}

    def finish(self, at: Context[Seats]) -> Standing:
        return Standing(*self.position.standing(), self.position.reason or None)

    def __deepcopy__(self, memo: object) -> Self:
        return type(self)(self.position.copy())

    def __getstate__(self) -> tuple[Any, ...]:
        """Pickle the history, since not every OpenSpiel game can pickle its own state."""
        it = self.position
        return it.rules.name, tuple(it.state.history()), it.seed, it.forfeited, it.draws

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        name, history, *rest = saved
        self.position = Position(_rules(name), _state_after(name, history).clone(), *rest)
        self.position.settle()

    @classmethod
    def _only_simulates(cls, *arguments: Any) -> NoReturn:
        raise Error("UNKNOWN_FUNCTION", "This only simulates. The adapter plays real matches.")

    read_board = worldgen = replay = frame = _only_simulates  # type: ignore[assignment]


@functools.cache
def _rules(name: str) -> Rules:
    return Rules(name, pyspiel.load_game(name), hides_nothing=True)


@functools.lru_cache(maxsize=16)
def _state_after(name: str, history: tuple[int, ...]) -> Any:
    """Return a state that callers share, and so must clone."""
    state, done = _rules(name).game.new_initial_state(), 0
    while done < len(history):
        if state.is_simultaneous_node():
            state.apply_actions(list(history[done : (done := done + state.num_players())]))
        else:
            state.apply_action(history[done])
            done += 1
    return state
