"""The interface through which a referee and a cartridge host read releases."""

from typing import Protocol

from leitai.v1 import registry_pb2 as pb


class ReleaseSource(Protocol):
    """A client of the registry, or in local play the releases that this process holds."""

    async def release(self, which: pb.GetReleaseRequest) -> pb.Release:
        """Return a release's manifests, digests and signatures."""

    async def file(self, release: pb.Release, path: str) -> bytes:
        """Return one of its files."""
