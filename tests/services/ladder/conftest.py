import pytest

from leitai_common.storage.location import Storage
from tests.support.ladder import new_ladder


@pytest.fixture
async def arena(storage):
    """On each kind of storage."""
    async with new_ladder(storage) as opened:
        yield opened


@pytest.fixture
async def small_arena(tmp_path):
    """On SQLite alone, for rules that no database has a say in."""
    async with new_ladder(Storage(tmp_path)) as opened:
        yield opened
