import os
import signal

import pytest
from hypothesis import settings

from leitai_cli.catalogue import find_game
from leitai_cli.local import local_services
from tests.support.command import ROOT, Leitai

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell starts a background job with this ignored, and commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never see the developer's own keys or settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LEITAI_")]:
            if name != "LEITAI_TOOLS":
                patch.delenv(name)
        patch.setenv("LEITAI_TOOLS", os.environ.get("LEITAI_TOOLS", str(ROOT / ".tools")))
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("LEITAI_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def ants():
    return find_game("ants")


@pytest.fixture
async def local(ants):
    async with local_services(ants.release) as services:
        yield services


@pytest.fixture
async def referee(local):
    async with local.referee() as peer:
        yield peer


@pytest.fixture
def leitai(tmp_path):
    """The real command, run in an empty folder."""
    with Leitai(tmp_path) as command:
        yield command
