import contextlib
from types import SimpleNamespace

import pytest

from leitai_common.keys import SigningKey, TrustFile
from leitai_common.registry_client import RegistryClient
from leitai_common.rpc import Peer
from leitai_common.storage import Storage
from leitai_registry.service import serve_registry


@pytest.fixture
async def registry(tmp_path):
    """An empty registry on a socket, with a key that it trusts."""
    key, trusted = SigningKey.generate(), TrustFile(tmp_path / "trusted.txt")
    trusted.add(key.public)
    folder = tmp_path / "100% registry"
    async with contextlib.AsyncExitStack() as stack:
        address = await stack.enter_async_context(
            serve_registry(
                bind="127.0.0.1", port=0, token="t", storage=Storage(folder), trusted=trusted
            )
        )
        client = RegistryClient(await stack.enter_async_context(Peer("registry", address, "t")))

        async def publish(release):
            await client.publish(release, release.sign(key))
            await client.activate(release.digest)
            return release

        yield SimpleNamespace(
            client=client, publish=publish, key=key, trusted=trusted, folder=folder, address=address
        )
