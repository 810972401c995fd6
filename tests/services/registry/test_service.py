import random

import pytest

from leitai.v1.registry_pb2 import GetReleaseRequest, Signatures
from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.keys import SigningKey
from tests.support import releases


@pytest.fixture
def registry_storage(storage):
    return storage


async def test_a_release_is_served_as_it_was_published(registry):
    files = releases.files() | {"large": random.Random(1).randbytes(5 << 20), "empty": b""}
    release = await registry.publish(Release(files))
    [listed] = await registry.client.games()
    assert dict(listed.files) == release.digests
    assert listed.cartridge_json == files["cartridge.json"]
    for which in (
        {"game": "echo"},
        {"release_digest": release.digest},
        {"engine_digest": release.engine_digest},
    ):
        assert await registry.client.release(GetReleaseRequest(**which)) == listed
    for path, data in files.items():
        assert await registry.client.file(listed, path) == data


async def test_the_last_release_activated_is_active_and_older_ones_stay(registry):
    old = await registry.publish(releases.release())
    await registry.publish(releases.release(b"other", cartridge={"version": "2.0.0"}))
    assert [each.version for each in await registry.client.games()] == ["2.0.0"]
    stored = await registry.client.release(GetReleaseRequest(release_digest=old.digest))
    assert await registry.client.file(stored, "game.wasm") == old.files["game.wasm"]
    await registry.publish(old)
    assert [each.version for each in await registry.client.games()] == ["1.0.0"]


async def test_a_key_trusted_while_it_runs_adds_its_signatures(registry):
    release = await registry.publish(releases.release())
    second = SigningKey.generate()
    with pytest.raises(LeitaiError, match="SIGNATURE_UNTRUSTED"):
        await registry.client.publish(release, release.sign(second))
    registry.trusted.add(second.public)
    stored = await registry.client.publish(release, release.sign(second))
    assert {each.key for each in stored.signatures} == {registry.key.public, second.public}


@pytest.mark.parametrize("wrong", ["engine", "release"])
async def test_both_signatures_are_checked_and_nothing_is_stored(registry, storage, wrong):
    release = releases.release()
    signatures = release.sign(registry.key)
    setattr(signatures, wrong, registry.key.sign(b"something else"))
    with pytest.raises(LeitaiError, match=f"The {wrong}'s signature.*SIGNATURE_INVALID"):
        await registry.client.publish(release, signatures)
    assert await registry.client.games() == []
    assert list(storage.open_blobs("registry").paths()) == []


async def test_an_unsigned_release_is_refused(registry):
    with pytest.raises(LeitaiError, match="signed by: nobody"):
        await registry.client.publish(releases.release(), Signatures())


@pytest.mark.parametrize(
    ("changed", "code"),
    [
        ({"plugin.json": b"{}"}, "BAD_MANIFEST"),
        ({"../escape": b""}, "BAD_RELEASE"),
        ({f"file{number}": b"" for number in range(2500)}, "RELEASE_TOO_LARGE"),
    ],
)
async def test_the_registry_does_its_own_checking(registry, changed, code):
    release = releases.release()
    release.files = release.files | changed
    with pytest.raises(LeitaiError, match=code):
        await registry.client.publish(release, release.sign(registry.key))


async def test_what_is_missing_is_named(registry):
    await registry.publish(releases.release())
    [release] = await registry.client.games()
    with pytest.raises(LeitaiError, match=r"no game draughts.*GAME_UNKNOWN"):
        await registry.client.release(GetReleaseRequest(game="draughts"))
    with pytest.raises(LeitaiError, match="GAME_UNKNOWN"):
        await registry.client.release(GetReleaseRequest(game="😀" * 100_000))
    with pytest.raises(LeitaiError, match="GAME_UNKNOWN"):
        await registry.client.release(GetReleaseRequest(game="echo\0"))
    with pytest.raises(LeitaiError, match="FILE_UNKNOWN"):
        await registry.client.file(release, "../registry.db")


async def test_the_wrong_token_is_refused(registry):
    release = releases.release()
    async with Peer("registry", registry.address, "wrong") as peer:
        with pytest.raises(LeitaiError, match="TOKEN_REFUSED"):
            await RegistryClient(peer).publish(release, release.sign(registry.key))
