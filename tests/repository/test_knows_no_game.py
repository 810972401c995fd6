import re

import pytest

from leitai_core.local.catalogue import all_adapters, game_names
from tests.support.command import ROOT


def mentions(game, text):
    """Finds the name in prose, snake_case and CamelCase, but not inside a word such as `wants`."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)
    return game in {word.lower() for word in [*words, *re.findall(r"[0-9a-zA-Z]+", text)]}


@pytest.mark.parametrize(
    "text", ["tb.ants.step", "leitai_ants", "AntsHelper", "isAnts", "ANTS_MAX"]
)
def test_a_name_is_found_however_it_is_written(text):
    assert mentions("ants", text)
    assert not mentions("ants", text.lower().replace("ants", "wants"))


@pytest.mark.parametrize("folder", ["core", "services", "authoring", "cli", "env", "protos", "sdk"])
def test_the_platform_names_no_game(folder):
    games = [*game_names(), *(each.name for each in all_adapters())]
    files = [
        path for path in (ROOT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"
    ]
    assert games
    assert files
    found = [(path, game) for path in files for game in games if mentions(game, path.read_text())]
    assert found == []
