import pytest

from leitai_common.storage.location import Storage
from tests.services.web.oidc.provider import run_provider
from tests.services.web.visiting import open_site
from tests.support.ladder import open_ladder


@pytest.fixture
async def arena(tmp_path):
    """With no game, since it opens sooner."""
    async with open_ladder(Storage(tmp_path), games=()) as opened:
        yield opened


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    with run_provider(tmp_path_factory.mktemp("provider")) as running:
        yield running


@pytest.fixture
async def site(arena, provider):
    async with open_site(arena, oidc=provider.settings()) as opened:
        yield opened
