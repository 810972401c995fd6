import pytest

from leitai_common.storage.location import Storage
from tests.services.web.visiting import open_site
from tests.support.ladder import new_ladder


@pytest.fixture
async def arena(tmp_path):
    async with new_ladder(Storage(tmp_path)) as opened:
        yield opened


@pytest.fixture
async def site(arena):
    async with open_site(arena) as opened:
        yield opened
