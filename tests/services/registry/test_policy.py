import asyncio
import contextlib

import pytest
from prometheus_client import REGISTRY

from leitai_common.storage.location import Storage
from leitai_common.storage.outages import outage
from leitai_core.errors import LeitaiError
from leitai_core.keys import SigningKey
from leitai_core.local import home
from leitai_registry.metrics import keep_measuring
from leitai_registry.policy import ReleasePolicy
from leitai_registry.store import Store
from tests.support import releases


@pytest.fixture
def store(tmp_path):
    with contextlib.closing(Store(Storage(tmp_path))) as opened:
        yield opened


@pytest.fixture
def policy(store):
    return ReleasePolicy(store, home.trusted("publisher"))


def publish(policy, version):
    release = releases.release(cartridge={"version": version})
    policy.publish(release.files, release.sign(home.key("publisher")))
    return release


async def test_the_gauge_counts_what_is_stopped_and_what_no_key_vouches_for(store, policy):
    publish(policy, "1")
    active = policy.activate(publish(policy, "2").digest)
    policy.quarantine(active.release_digest, "It is slow.")
    for version in ("3", "4"):
        strangers = releases.release(cartridge={"version": version})
        store.add(strangers, strangers.sign(SigningKey.generate()))

    def shown():
        name = "leitai_registry_quarantined_releases"
        return [REGISTRY.get_sample_value(name, {"active": each}) for each in ("true", "false")]

    measuring = asyncio.create_task(keep_measuring(policy))
    async with asyncio.timeout(60):
        while shown() != [1, 2]:
            await asyncio.sleep(0.02)
    measuring.cancel()


def test_files_that_cannot_be_read_are_neither_activated_nor_quarantined(
    store, policy, monkeypatch
):
    release, read = publish(policy, "1"), store.blob

    def failing(digest):
        if digest == release.engine_digest:
            raise outage("BUCKET_UNREACHABLE", "It has just gone.")
        return read(digest)

    monkeypatch.setattr(store, "blob", failing)
    with pytest.raises(LeitaiError, match="BUCKET_UNREACHABLE"):
        policy.activate(release.digest)
    assert policy.games() == policy.quarantined() == []
