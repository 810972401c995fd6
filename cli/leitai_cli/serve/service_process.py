"""Runs one service as a process: its log, health probes, metrics and graceful shutdown."""

import asyncio
import contextlib
import gc
import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from leitai_cli.event_loop import run
from leitai_cli.output import exit_code, report
from leitai_cli.peers import dial
from leitai_common.rpc.client import Peer
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.logs import start_log
from leitai_common.rpc.overload import LoopLagMonitor
from leitai_common.rpc.probes import serve_probes
from leitai_common.rpc.server import Tls
from leitai_common.rpc.tls import listening_tls
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.system.files import allow_open_files

Addresses = dict[str, str]
ServiceContext = contextlib.AbstractAsyncContextManager[Addresses]
ADMIN_PASSWORD = "admin_password"
"""The key under which a ladder reports a newly generated admin password with its addresses."""

_STUCK_SECONDS = 60
_STUCK_AT_START_SECONDS = 600
"""Longer, since imports and migrations block the event loop."""
_YOUNG_OBJECTS = 1000
_log = logging.getLogger(__name__)


class ListenerOptions(TypedDict):
    """The keyword arguments with which a service opens its control listener."""

    bind: str
    port: int
    token: str
    tls: Tls | None
    drain: Drain


@dataclass
class ServiceProcess:
    """The settings that every service has, and the main loop that runs it."""

    name: str
    bind: str
    port: int
    metrics_port: int | None
    token: str | None
    service_tls: Path | None
    drain: Drain = field(default_factory=Drain)
    lag_monitor: LoopLagMonitor = field(default_factory=LoopLagMonitor)
    _asked_to_drain: asyncio.Event = field(default_factory=asyncio.Event)
    _is_ready: bool = False

    def extra_port(self, given: int | None, offset: int) -> int:
        """Return `given`, or else the main port plus `offset`, so that one flag moves them all."""
        if given is not None:
            return given
        return self.port + offset if self.port else 0

    def control_listener(self) -> ListenerOptions:
        tls = listening_tls(self.service_tls) if self.service_tls else None
        token = home.token(self.token)
        return ListenerOptions(
            bind=self.bind, port=self.port, token=token, tls=tls, drain=self.drain
        )

    def peer(self, name: str, address: str, *, is_replaceable: bool = False) -> Peer:
        return dial(name, address, self.token, self.service_tls, is_replaceable=is_replaceable)

    def serve(
        self, service: ServiceContext, drain_seconds: int, log_format: str, as_json: bool
    ) -> None:
        """Run `service` until a signal stops it, printing its addresses once it is ready."""
        logs_json = log_format == "json"
        start_log(self.name, as_json=logs_json)
        allow_open_files()

        def begin_drain() -> bool:
            will_drain, self._is_ready = self._is_ready and drain_seconds > 0, False
            if will_drain:
                self._asked_to_drain.set()
            return will_drain

        work = self._serve(service, drain_seconds, as_json or logs_json)
        try:
            run(work, stopping_is_success=True, on_sigterm=begin_drain)
        except LeitaiError as error:
            if not logs_json:
                raise
            _log.error("%s", error)
            raise SystemExit(exit_code(error)) from None

    async def _serve(self, service: ServiceContext, drain_seconds: int, as_json: bool) -> None:
        stuck_seconds = _STUCK_AT_START_SECONDS
        probes = {
            "/healthz": lambda: self.lag_monitor.overdue_seconds < stuck_seconds,
            "/readyz": lambda: self._is_ready,
        }
        # It listens first, or a service that waits to start would be taken for dead and restarted.
        listening = serve_probes(self.bind, self.extra_port(self.metrics_port, 1), probes)
        with self.lag_monitor, listening as metrics:
            async with service as addresses:
                addresses["metrics"], stuck_seconds = metrics, _STUCK_SECONDS
                _collect_little_and_often()
                self._is_ready = True
                report(*([json.dumps(addresses)] if as_json else self._ready_lines(addresses)))
                await self._asked_to_drain.wait()
                await self._finish_work(drain_seconds)

    async def _finish_work(self, seconds: int) -> None:
        _log.info("draining, for %d s at most; a second signal stops at once", seconds)
        try:
            await asyncio.wait_for(self.drain.finish(), seconds)
        except TimeoutError:
            _log.warning("the time for draining is over, and what still runs is stopped")

    def _ready_lines(self, addresses: Addresses) -> list[str]:
        password = addresses.pop(ADMIN_PASSWORD, None)
        listeners = ", ".join(f"{what} {address}" for what, address in addresses.items())
        ready = f"The {self.name} service is ready: {listeners}"
        return [ready, first_password_line(password)] if password else [ready]


def _collect_little_and_often() -> None:
    """Collect garbage in small steps.

    gRPC leaves a reference cycle behind each call, and one large collection would make ticks late.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def first_password_line(password: str) -> str:
    return f"Sign in as admin, with the password {password} (it is shown only now)."
