import pytest

from leitai_cli.catalogue import find_game
from leitai_cli.local import local_services


@pytest.fixture(scope="session")
def skirmish():
    return find_game("skirmish")


@pytest.fixture
async def local(skirmish):
    async with local_services(skirmish.release) as services:
        yield services
