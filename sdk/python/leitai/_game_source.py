"""Simulates a game that is written in Python, by running its own source in the bot's process."""

import builtins
import contextlib
import functools
import importlib
import io
import json
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from leitai._history import History
from leitai._neighbours import redirect_imports
from leitai._simulation import Simulation, SimulationError, as_json
from leitai._values import Match, Result
from leitai_kit import Error, Game
from leitai_kit._cartridge import exported
from leitai_kit._forward_model import Knowledge
from leitai_kit._match import Match as Position

_PLAIN = {int, str, bool, type(None)}
"""The types that JSON leaves as they are."""


@functools.cache
def load_rules(folder: Path) -> type[Game[Any]]:
    """Import `game.py` and its neighbours in a package, so that they clash with no bot's module."""
    name = f"__game_{load_rules.cache_info().misses}__"
    own, usual = {each.removesuffix(".py") for each in os.listdir(folder)}, builtins.__import__  # noqa: PTH208

    def is_own(importer: Mapping[str, Any], wanted: str) -> bool:
        return wanted in own and importer.get("__name__", "").startswith(name)

    # An engine's imports are all at the top of its modules, so none comes later.
    redirect_imports(name, folder, is_own)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            game = importlib.import_module(f"{name}.game")
    finally:
        builtins.__import__ = usual
    # As in the engine. A search would otherwise fill the bot's log with the game's prints.
    for module in [it for key, it in sys.modules.items() if key.startswith(name)]:
        vars(module).setdefault("print", lambda *values, **options: None)
    return exported(game)


class SourceSimulator:
    def __init__(self, release: Path, declared: Mapping[str, Any], match: Match) -> None:
        """`declared` is `forward_model` from the release's cartridge.json."""
        self._folder, self._match = release / declared["source"], match
        self._history = History(keeps_earlier=not declared.get("perfect_information"))
        self.see = self._history.add

    def load(self) -> None:
        load_rules(self._folder)

    @functools.cached_property
    def _known(self) -> Knowledge:
        match = self._match
        return Knowledge(load_rules(self._folder), match.me, match.players, match.max_turns)

    def simulate(self, tick: int, seed: int, guesses_json: str) -> Simulation:
        for batch, _ in self._history.batches():
            views = json.loads(batch)
            self._known.remember(views)
        try:
            return _OfSource(self._known.determinize(views[-1], seed, json.loads(guesses_json)))
        except Error as error:
            raise SimulationError(error.message) from None


class _OfSource(Simulation):
    __slots__ = ("_position",)

    def __init__(self, position: Position) -> None:
        self._position, self._players, self._tick = position, len(position.seats), position.turn
        self._to_move = None if position.done else tuple(position.asked())

    @property
    def standing(self) -> Result:
        now = self._position.standing()
        return Result(ranks=list(now.ranks), scores=list(now.scores), reason=now.reason or "")

    def _step(self, by_seat: list[Any]) -> Simulation:
        return _OfSource(self._position.after(_as_if_sent(by_seat)))

    def _view_json(self, seat: int) -> str:
        return as_json(self._position.game.observe(self._position.context, seat))

    def _legal(self, seat: int) -> list[Any]:
        return _as_if_sent(self._position.game.list_legal(self._position.context, seat))


def _as_if_sent(values: Sequence[Any]) -> list[Any]:
    """Return a copy as JSON would carry it, with lists for tuples, and so on."""
    if _PLAIN.issuperset(map(type, values)):
        return list(values)
    return list(json.loads(as_json(values)))
