import contextlib
from types import SimpleNamespace

import pytest

from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_common.storage.location import Storage
from leitai_core.keys import SigningKey, TrustFile
from leitai_registry.service import serve_registry


@pytest.fixture
def registry_storage(tmp_path):
    return Storage(tmp_path / "100% registry")


@pytest.fixture
async def registry(tmp_path, registry_storage):
    """An empty registry on a socket, with a key that it trusts."""
    key, trusted = SigningKey.generate(), TrustFile(tmp_path / "trusted.txt")
    trusted.add(key.public)
    async with contextlib.AsyncExitStack() as stack:
        address = await stack.enter_async_context(
            serve_registry(
                bind="127.0.0.1", port=0, token="t", storage=registry_storage, trusted=trusted
            )
        )
        client = RegistryClient(await stack.enter_async_context(Peer("registry", address, "t")))

        async def publish(release):
            await client.publish(release, release.sign(key))
            await client.activate(release.digest)
            return release

        yield SimpleNamespace(
            client=client,
            publish=publish,
            key=key,
            trusted=trusted,
            folder=registry_storage.folder,
            address=address,
        )
