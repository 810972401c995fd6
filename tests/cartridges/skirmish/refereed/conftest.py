import pytest

from leitai_cli.local_services import local_services
from leitai_core.local.catalogue import find_game


@pytest.fixture(scope="session")
def skirmish():
    return find_game("skirmish")


@pytest.fixture
async def local(skirmish):
    async with local_services(skirmish.release) as services:
        yield services
