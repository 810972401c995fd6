"""Imports OpenSpiel on first use, so that its absence is a refusal and not a crash."""

import functools
import importlib
from typing import Any

from leitai_adapter import NotInstalledError


def pyspiel() -> Any:
    return _imported("pyspiel")


@functools.cache
def game_types(*, with_python_games: bool) -> dict[str, Any]:
    """Return each game's type, by its name. The games in Python are slow to import."""
    if with_python_games:
        _imported("open_spiel.python.games")
    return {each.short_name: each for each in pyspiel().registered_games()}


def _imported(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise NotInstalledError(
            "OpenSpiel is not installed. Install Leitai with its `openspiel` extra: "
            "pip install '.[openspiel]' in a clone."
        ) from None
