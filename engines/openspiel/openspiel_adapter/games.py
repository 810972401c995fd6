"""Decides which of OpenSpiel's games can be refereed fairly, and loads them."""

from typing import Any

from leitai_adapter import RefusedError
from openspiel_adapter.library import game_types, pyspiel
from openspiel_adapter.names import SEED_PARAMETERS, GameName
from openspiel_position import Rules, draw

_A_TOOL = "it is a tool for algorithms, and not a game"
_A_FILE = "it reads its rules from a file"
_REFUSED = {
    "add_noise": _A_TOOL,
    "cached_tree": _A_TOOL,
    "chat_game": "it needs a language model",
    "coop_to_1p": _A_TOOL,
    "crossword": "it does not list its legal moves",
    "efg_game": _A_FILE,
    "nfg_game": _A_FILE,
    "normal_form_extensive_game": _A_TOOL,
    "restricted_nash_response": _A_TOOL,
    "start_at": _A_TOOL,
}
_HIDING = {"python_hangman"}
"""Games that declare perfect information, and do not have it."""


def playable_names() -> list[str]:
    """Return the games that can be played with their default parameters."""
    kinds = game_types(with_python_games=True).values()
    return sorted(it.short_name for it in kinds if it.default_loadable and not _fault(it))


def check_playable(name: GameName) -> None:
    for part in name.parts():
        if fault := _fault(part.kind):
            raise RefusedError(f"Leitai does not play {part.short}, because {fault}.")


def load(name: GameName, seed: int) -> Rules:
    """Load a game for one match, seeding any generator that it has inside."""
    # OpenSpiel takes a signed 32-bit integer, and some games add to it.
    parameters = name.for_loading(1 + draw(seed, "game") % (2**31 - 1000))
    game = pyspiel().load_game(parameters.pop("name"), parameters)
    shorts = {part.short for part in name.parts()}
    hides = game.get_type().information.name == "IMPERFECT_INFORMATION" or shorts & _HIDING
    return Rules(str(name), game, not (hides or has_own_generator(name)))


def has_own_generator(name: GameName) -> bool:
    """Whether the game draws random numbers itself, so that its history does not record them."""
    parts = name.parts()
    return any(key in it.kind.parameter_specification for it in parts for key in SEED_PARAMETERS)


def _fault(kind: Any) -> str | None:
    if kind.dynamics.name == "MEAN_FIELD":
        return "a mean-field game has a population, and no seats"
    return _REFUSED.get(kind.short_name)
