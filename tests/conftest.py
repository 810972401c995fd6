import contextlib
import functools
import gc
import os
import re
import secrets
import signal
import sys

import pytest
from hypothesis import settings
from nacl.pwhash import argon2id

from leitai_cli.local_services import local_services
from leitai_common.storage.location import Storage
from leitai_core.local.catalogue import find_game
from leitai_core.system import event_loop
from leitai_core.system.permissions import make_private_folder
from tests.support.command import ROOT, Leitai, share_compiled
from tests.support.shared_servers import shared, sharing

if sys.platform == "linux":
    from tests.support import storage as servers
    from tests.support.cluster import control_plane

PORTABLE = re.compile(
    r"tests/(authoring/bot|core(?!/local/test_site_)|env|systems|services/common/rpc)/"
    r"|tests/services/referee/(?!test_service|test_hostile)|tests/sdk/test_(call|notes)"
)
"""The tests that also run on macOS and Windows: those of what a bot's author uses."""
SYSTEMS = {"linux": ("linux",), "unix": ("linux", "darwin"), "windows": ("win32",)}
"""The markers for a single one of those that needs a certain system."""

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A background job or nohup ignores these, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform != "win32":
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
# As the command does. The default has the collector scan the heap all the time.
gc.set_threshold(50_000)
# Or else its threads spin for a while in every process that imports NumPy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never see the developer's own keys or settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("LEITAI_", "AWS_"))]:
            if name != "LEITAI_TOOLS":
                patch.delenv(name)
        patch.setenv("LEITAI_TOOLS", os.environ.get("LEITAI_TOOLS", str(ROOT / ".tools")))
        folder = tmp_path_factory.mktemp("home")
        # Each worker's folder is within that of the whole run.
        run = folder.parents[1 if "PYTEST_XDIST_WORKER" in os.environ else 0]
        make_private_folder(run / "compiled")
        share_compiled(run, folder)
        patch.setenv("LEITAI_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def cheap_passwords():
    """The same hash at its least cost. A ladder in a process of its own pays the full one."""
    least = {"opslimit": argon2id.OPSLIMIT_MIN, "memlimit": argon2id.MEMLIMIT_MIN}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(argon2id, "str", functools.partial(argon2id.str, **least))
        yield


@pytest.fixture(scope="session")
def ants():
    return find_game("ants")


@pytest.fixture
async def local(ants):
    async with local_services(ants.release) as services:
        yield services


@pytest.fixture
async def referee(local):
    async with local.referee(over_socket=True) as peer:
        yield peer


@pytest.fixture
def leitai(tmp_path):
    """The real command, run in an empty folder."""
    with Leitai(tmp_path) as command:
        yield command


@pytest.fixture(scope="session")
def postgres_server():
    return shared(servers.postgres_server)


@pytest.fixture(scope="session")
def s3_server():
    return shared(servers.s3_server)


@pytest.fixture(scope="session")
def cluster():
    """Other workers use it too, so a test keeps to namespaces of its own."""
    api = shared(control_plane)
    with api.http:
        yield api


@pytest.fixture
def hosted_storage(tmp_path, postgres_server, s3_server, monkeypatch):
    """An empty PostgreSQL database and S3 prefix. Child processes can reach them too."""
    for name, value in s3_server.items():
        monkeypatch.setenv(name, value)
    with postgres_server.database() as url:
        yield Storage(tmp_path / "data", url, f"s3://{servers.BUCKET}/{secrets.token_hex(6)}")


@pytest.fixture(params=["embedded", pytest.param("hosted", marks=pytest.mark.slow)])
def storage(request, tmp_path):
    """Empty, on each back end in turn."""
    if request.param == "hosted":
        return request.getfixturevalue("hosted_storage")
    return Storage(tmp_path / "100% data")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        stack = contextlib.ExitStack()
        config.add_cleanup(stack.close)
        stack.enter_context(sharing())


def pytest_ignore_collect(collection_path):
    """Linux runs all but tests/systems, which tests/cli outdoes. Others run what is portable."""
    if sys.platform == "linux":
        return collection_path == ROOT / "tests/systems" or None
    # A folder with no such test is left out whole, since its conftest.py may need Linux.
    files = [collection_path, *collection_path.rglob("test_*.py")]
    return not any(PORTABLE.match(it.relative_to(ROOT).as_posix()) for it in files) or None


if sys.platform == "win32":

    def pytest_asyncio_loop_factories():
        """The commands' own loop, since gRPC can hang after another has closed."""
        return {"loop": event_loop.Loop}


def pytest_runtest_setup(item):
    for marker, systems in SYSTEMS.items():
        if item.get_closest_marker(marker) and sys.platform not in systems:
            pytest.skip(f"only for {marker}")


def pytest_itemcollected(item):
    if {"hosted_storage", "cluster"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(items):
    # These fill two cores. At the head of the first worker's share they run in turn, since others
    # steal from its tail, and none is left to run alone at the end.
    first = "tests/faults/"
    items.sort(key=lambda item: not item.nodeid.startswith(first))


def pytest_collection_finish():
    # All that has been imported stays, so the collector need never look at it again.
    gc.freeze()
