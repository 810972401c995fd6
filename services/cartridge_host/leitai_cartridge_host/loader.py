"""Fetches engines from the registry, verifies their signatures and digests, and caches them."""

import asyncio
import contextlib
import logging
from collections import OrderedDict
from collections.abc import Iterable

from leitai.v1 import registry_pb2 as pb
from leitai_cartridge_host import metrics
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import EngineIdentity, Plugin, parse_manifest
from leitai_core.game.release import PLUGIN, check_bytes, check_signatures
from leitai_core.game.release_source import ReleaseSource
from leitai_core.keys import TrustFile
from leitai_core.wasm.component import Compiler
from leitai_core.wasm.engine import Engine

Loaded = Engine | EngineIdentity
"""A compiled engine, or the name of an outside one."""

_MAX_LOADED = 64
_log = logging.getLogger(__name__)


class Loader:
    def __init__(self, registry: ReleaseSource, trusted: TrustFile, compiler: Compiler) -> None:
        self._registry = registry
        self._trusted = trusted
        self._compiler = compiler
        self._loads: OrderedDict[str, asyncio.Task[Loaded]] = OrderedDict()

    async def warm_up(self, releases: Iterable[pb.Release]) -> None:
        """Load these releases' engines, so that no match waits for one to compile."""
        for release in releases:
            with contextlib.suppress(LeitaiError):
                await self.get(release.engine_digest, release)

    async def admit(self, release_digest: str) -> None:
        """Check that a new match may use the release, rereading the keys and the registry."""
        release = await self._registry.release(pb.GetReleaseRequest(release_digest=release_digest))
        try:
            if release.HasField("quarantine"):
                raise LeitaiError(
                    release.quarantine.code, release.quarantine.reason, Blame.CARTRIDGE
                )
            current = [each for each in release.signatures if not each.revoked]
            keys = self._trusted.read()
            check_signatures(
                current,
                keys,
                engine=release.engine_digest,
                release=release_digest,
                blame=Blame.CARTRIDGE,
            )
            engine = await self.get(release.engine_digest, release)
        except LeitaiError as error:
            if error.blame is not Blame.CARTRIDGE:
                raise
            metrics.QUARANTINES.labels(error.code).inc()
            message = f"{release.game} {release.version} is quarantined. {error.message}"
            raise LeitaiError(error.code, message, error.blame) from None
        if isinstance(engine, Engine):
            ceilings = self._compiler.ceilings.lowered(release.ceilings)
            engine.component = engine.component.under(ceilings)

    async def get(self, digest: str, release: pb.Release | None = None) -> Loaded:
        """Return the loaded engine. A failed load is not cached, so a fix needs no restart."""
        load = self._loads.get(digest)
        if load is None:
            load = self._loads[digest] = asyncio.create_task(self._load(digest, release))
            load.add_done_callback(lambda _: self._finished(digest, load))
        self._loads.move_to_end(digest)
        return load.result() if load.done() else await asyncio.shield(load)

    def _finished(self, digest: str, load: asyncio.Task[Loaded]) -> None:
        if load.cancelled() or load.exception():
            self._loads.pop(digest, None)
        elif len(self._loads) > _MAX_LOADED:
            self._loads.popitem(last=False)

    async def _load(self, digest: str, release: pb.Release | None) -> Loaded:
        try:
            which = pb.GetReleaseRequest(engine_digest=digest)
            release = release or await self._registry.release(which)
            plugin, wasm = await self._fetch(digest, release)
            if plugin.is_outside:
                return parse_manifest(EngineIdentity, wasm)
            component = await asyncio.to_thread(self._compiler.compile, wasm)
        except LeitaiError as error:
            metrics.LOADS.labels(error.code).inc()
            _log.info("refused the engine %.71s: %s", digest, error)
            raise
        metrics.LOADS.labels("OK").inc()
        _log.info("loaded %s, %s", plugin.name, digest)
        ceilings = self._compiler.ceilings.lowered(release.ceilings)
        return Engine(plugin, component.under(ceilings), metrics.count_call)

    async def _fetch(self, digest: str, release: pb.Release) -> tuple[Plugin, bytes]:
        # A key that has been revoked still vouches for the matches that are running or over.
        check_signatures(
            release.signatures,
            [*self._trusted.read(), *self._trusted.revoked()],
            engine=digest,
            release=release.release_digest,
            blame=Blame.CARTRIDGE,
        )
        check_bytes(PLUGIN, release.plugin_json, release.files[PLUGIN])
        plugin = parse_manifest(Plugin, release.plugin_json)
        wasm = await self._registry.file(release, plugin.component)
        check_bytes(plugin.component, wasm, digest)
        return plugin, wasm
