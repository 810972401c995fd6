import pytest

from leitai_cli.local_services import local_services
from leitai_core.local.catalogue import find_game
from tests.support.zeroad import Match

_FAULTS = "ERROR", "WARNING", "Assertion failed", "Function call failed"


@pytest.fixture(scope="session")
def zeroad():
    return find_game("0ad")


@pytest.fixture
async def local(zeroad):
    async with local_services(zeroad.release) as services:
        yield services


@pytest.fixture
def start(capfd):
    """Starts a `Match`. The test fails if the game logs an error, which it would else survive."""
    matches = []

    def started(*arguments, **options):
        matches.append(Match(*arguments, **options))
        return matches[-1]

    yield started
    for match in matches:
        match.adapter.game.close()
    log = "".join(capfd.readouterr())
    assert "RL interface listening" in log
    assert [line for line in log.splitlines() if line.startswith(_FAULTS)] == []
