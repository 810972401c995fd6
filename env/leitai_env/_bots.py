"""A built-in bot in this process, told what a referee would tell it."""

import json
import pkgutil
import sys
from pathlib import Path

from leitai import Bot, Game, Result
from leitai._loading import load_bot
from leitai._stream import _match, _refusals, _think
from leitai_cli import catalogue
from leitai_env._setup import importing_from_release
from leitai_referee.delivery import Question
from leitai_referee.orders import Refused
from leitai_referee.terms import Terms


class BuiltInBot:
    """For one seat of one match. It has no deadline, and is told that all its time is left."""

    def __init__(self, game: catalogue.Game, name: str, terms: Terms, seat: int) -> None:
        extras = game.release.cartridge.extras
        with importing_from_release():
            helper = pkgutil.resolve_name(extras.helper) if extras.helper else Game
            self._bot = _load(game.folder / extras.bots[name])
        self._settings = terms.settings
        self._g: Game = helper(_match(terms.start_message(seat)))
        self._bot.on_start(self._g)

    def answer(self, tick: int, view: str, refused: Refused | None) -> str:
        """Its action as JSON, or nothing."""
        g, settings = self._g, self._settings
        told = Question(tick, 0, "", 0, 0, refused).message(0).observation.refused
        g.deadline_ms, g.bank_ms = settings.turn_ms, settings.time_bank_ms
        g.refused, g.refused_counts = _refusals(told), dict(told.counts)
        g.observe(tick, json.loads(view))
        return _think(self._bot, g)

    def end(self, result: Result) -> None:
        self._bot.on_end(self._g, result)


def _load(path: Path) -> Bot:
    """The file is run afresh, as it is for each match, and hides no module of the user's."""
    was_imported = path.stem in sys.modules
    try:
        return load_bot(path)
    finally:
        if not was_imported:
            sys.modules.pop(path.stem, None)
