import functools

import pytest

from tests.support.command import Leitai
from tests.support.languages import with_compilers


@pytest.fixture
def leitai(tmp_path):
    with Leitai(tmp_path, **with_compilers()) as command:
        yield command


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """Gives the folder of a new bot. Tests share it, so that it is built once."""

    @functools.cache
    def write(game, language):
        folder = tmp_path_factory.mktemp("a bot") / language
        with Leitai(folder.parent) as leitai:
            leitai("new", "bot", game, folder, "--language", language)
        return folder

    return write
