"""Fetches engines from the registry, trusting nothing that it says, and keeps them loaded."""

import asyncio
import logging
from collections import OrderedDict

from prometheus_client import Counter

from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_cartridge_host.engine import Engine
from leitai_cartridge_host.sandbox import Sandbox
from leitai_common.digests import digest_of
from leitai_common.errors import Blame, LeitaiError
from leitai_common.keys import TrustFile
from leitai_common.manifests import Plugin, parse_manifest
from leitai_common.registry_client import RegistryClient
from leitai_common.release import PLUGIN, check_signatures, release_digest

_MAX_LOADED = 64
_log = logging.getLogger(__name__)
_LOADS = Counter("leitai_host_loads", "Engines loaded or refused, by outcome.", ["outcome"])


class Loader:
    def __init__(self, registry: RegistryClient, trusted: TrustFile, sandbox: Sandbox) -> None:
        self._registry = registry
        self._trusted = trusted
        self._sandbox = sandbox
        self._loads: OrderedDict[str, asyncio.Task[Engine]] = OrderedDict()

    async def get(self, digest: str) -> Engine:
        """An engine that is refused is not remembered: mending it needs no restart."""
        load = self._loads.get(digest)
        if load is None:
            load = self._loads[digest] = asyncio.create_task(self._load(digest))
            load.add_done_callback(lambda _: self._finished(digest, load))
        self._loads.move_to_end(digest)
        return load.result() if load.done() else await asyncio.shield(load)

    def _finished(self, digest: str, load: asyncio.Task[Engine]) -> None:
        if load.cancelled() or load.exception():
            self._loads.pop(digest, None)
        elif len(self._loads) > _MAX_LOADED:
            self._loads.popitem(last=False)

    async def _load(self, digest: str) -> Engine:
        try:
            plugin, wasm = await self._fetch(digest)
            component = await asyncio.to_thread(self._sandbox.compile, wasm)
        except LeitaiError as error:
            _LOADS.labels(error.code).inc()
            _log.info("refused the engine %.71s: %s", digest, error)
            raise
        _LOADS.labels("OK").inc()
        _log.info("loaded %s, %s", plugin.name, digest)
        return Engine(plugin, component, self._sandbox.ceilings)

    async def _fetch(self, digest: str) -> tuple[Plugin, bytes]:
        release = await self._registry.release(GetReleaseRequest(engine_digest=digest))
        check_signatures(
            release.signatures,
            self._trusted.read(),
            engine=digest,
            release=release_digest(release.files),
            blame=Blame.CARTRIDGE,
        )
        _check_bytes(PLUGIN, release.plugin_json, release.files[PLUGIN])
        plugin = parse_manifest(Plugin, release.plugin_json)
        wasm = await self._registry.file(release.release_digest, plugin.component)
        _check_bytes(plugin.component, wasm, digest)
        return plugin, wasm


def _check_bytes(path: str, data: bytes, signed_digest: str) -> None:
    if digest_of(data) != signed_digest:
        raise LeitaiError(
            "DIGEST_MISMATCH",
            f"The registry's copy of {path} is not the one that was signed. "
            "Publish the release again.",
            Blame.CARTRIDGE,
        )
