"""A real registry on a socket, in this process."""

import contextlib

from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_common.storage.location import Storage
from leitai_core.local import home
from leitai_registry.service import serve_registry


@contextlib.asynccontextmanager
async def open_registry(folder):
    """Yields the client of a registry that trusts the publishers that LEITAI_HOME does."""
    listen = {"bind": "127.0.0.1", "port": 0, "token": "t"}
    trusted = home.trusted("publisher")
    async with (
        serve_registry(**listen, storage=Storage(folder), trusted=trusted) as address,
        Peer("registry", address, "t") as peer,
    ):
        yield RegistryClient(peer)
