"""The commands and downloads that take a newcomer from nothing to an entry in one game."""

import shlex
from dataclasses import dataclass

from leitai_web.api.routes import PREFIX
from leitai_web.games import Game
from leitai_web.visit import Visit


@dataclass(frozen=True)
class FirstSteps:
    login: str
    """The shell command, since the site's origin may need quotes."""
    game: Game
    archive: str
    """The release's address, or empty if it is quarantined."""
    starters: list[tuple[str, str]]
    """The language and the address of each starter bot."""


def first_steps(visit: Visit, game: Game) -> FirstSteps:
    login = shlex.join(["leitai", "login", visit.origin])
    if game.release.HasField("quarantine"):
        return FirstSteps(login, game, "", [])
    archive = f"{PREFIX}/releases/{game.release.release_digest}"
    starters = [(it, f"{archive}/starters/{it}") for it in visit.shared.handouts.languages]
    return FirstSteps(login, game, archive, starters)
