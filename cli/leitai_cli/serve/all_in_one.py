"""Runs a whole ladder for `leitai serve`: starts each service in order, and keeps it running.

Each has its own process, as on a cluster, so that a busy site cannot slow the referee's clock.
"""

import asyncio
import contextlib
import json
import os
from collections.abc import Awaitable, Mapping, Sequence

from leitai_authoring.game.publish import publish_bundled
from leitai_cli import options
from leitai_cli.event_loop import run
from leitai_cli.output import EXIT_PLATFORM, report, say
from leitai_cli.sandboxing import open_sandbox
from leitai_cli.serve import outside_engines
from leitai_cli.serve.service_process import ADMIN_PASSWORD, first_password_line
from leitai_cli.serve.supervisor import ChildService, StartError
from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.local.catalogue import Game
from leitai_core.local.sites import SITE_PORT
from leitai_core.outside.adapter import adapter_name

_DEFAULT_PORTS = {
    "registry": options.REGISTRY_PORT,
    "cartridge-host": options.HOST_PORT,
    "referee": options.REFEREE_PORT,
    "ladder": options.LADDER_PORT,
    "runner": options.RUNNER_PORT,
}
_METERED_ONLY = "LEITAI_METERED_ONLY"
_NOT_INHERITED = {f"LEITAI_{name}" for name in ("BIND", "METRICS_PORT", "RESET_ADMIN", "VERBOSE")}


def serve_everything(
    bind: str,
    port: int,
    settings: Mapping[str, str],
    engines: Sequence[str],
    *,
    reset_admin: bool,
    as_json: bool,
) -> None:
    names = outside_engines.engine_names(engines)
    games = outside_engines.named_games(names)
    variables = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    # No draining or TLS: all services are on this machine, and unfinished work is queued again.
    variables |= {"LEITAI_DRAIN_SECONDS": "0", "LEITAI_SERVICE_TLS": ""}
    variables["LEITAI_ENGINE"] = " ".join(map(adapter_name, names))

    async def until_stopped() -> None:
        async with contextlib.AsyncExitStack() as stack:
            everything = _AllServices(stack, variables | dict(settings), port == SITE_PORT)
            try:
                await everything.start(bind, port, games, reset_admin=reset_admin)
            except BaseException:
                # The password is stored already, and cannot be shown on a later start.
                if password := everything.first_password:
                    say(first_password_line(password))
                raise
            _report(everything, as_json)
            async with asyncio.TaskGroup() as group:
                for service in everything.services.values():
                    group.create_task(service.keep_running())

    try:
        run(until_stopped(), stopping_is_success=True)
    except StartError as error:
        raise SystemExit(error.code if error.code > 0 else EXIT_PLATFORM) from None


def variables_for(service: str, variables: Mapping[str, str]) -> dict[str, str]:
    """Return a service's environment. Only the site gets the OIDC settings, which hold a secret."""
    return {
        name: value
        for name, value in variables.items()
        if service == "web" or not name.startswith("LEITAI_OIDC_")
    }


class _AllServices:
    def __init__(
        self, stack: contextlib.AsyncExitStack, variables: dict[str, str], has_default_ports: bool
    ) -> None:
        self.services: dict[str, ChildService] = {}
        self._stack = stack
        self._variables = variables
        self._has_default_ports = has_default_ports

    @property
    def first_password(self) -> str | None:
        ladder = self.services.get("ladder")
        return ladder.ready.get(ADMIN_PASSWORD) if ladder else None

    @property
    def addresses(self) -> dict[str, str]:
        ready_lines = {name: service.ready for name, service in self.services.items()}
        return {name: ready["control"] for name, ready in ready_lines.items() if "control" in ready}

    async def start(
        self, bind: str, port: int, games: Sequence[Game], *, reset_admin: bool
    ) -> None:
        # Create the token and the key now, or the services would race to create them.
        token = home.token(self._variables.get("LEITAI_TOKEN"))
        home.key("publisher")
        await _gather(self._start("registry"), self._choose_clocks())
        await _gather(self._start("cartridge-host"), self._publish_games(games, token))
        reset = ["--reset-admin"] if reset_admin else []
        await _gather(self._start("referee"), self._start("ladder", *reset))
        await _gather(self._start("runner"), self._start("web", bind=bind, port=port))

    async def _choose_clocks(self) -> None:
        """Play only metered seasons, if bots cannot be sandboxed here."""
        if self._variables.get(_METERED_ONLY) == "True":
            return
        try:
            await open_sandbox(None)
        except LeitaiError as error:
            say(f"warning: only metered seasons can be played. {error}")
            self._variables[_METERED_ONLY] = "True"
            for name in ("LEITAI_CORES", "LEITAI_RUNTIMES"):
                self._variables.pop(name, None)

    async def _start(self, name: str, *first_time_only: str, **flags: object) -> None:
        # A site on another port may be a second ladder on this machine.
        flags.setdefault("port", _DEFAULT_PORTS.get(name) if self._has_default_ports else 0)
        if name == "referee" and not self._has_default_ports:
            flags["bot-port"] = 0
        if name == "web" and not self._has_default_ports:
            flags["metrics-port"] = 0
        others = {
            f"LEITAI_{other.upper().replace('-', '_')}": address
            for other, address in self.addresses.items()
        }
        service = ChildService(name, flags, variables_for(name, self._variables) | others)
        self.services[name] = await self._stack.enter_async_context(service)
        await service.start(*first_time_only)

    async def _publish_games(self, games: Sequence[Game], token: str) -> None:
        async with Peer("registry", self.addresses["registry"], token) as peer:
            registry, key = RegistryClient(peer), home.key("publisher")
            await publish_bundled(registry, key)
            await outside_engines.publish_games(registry, games, key)


async def _gather(*starts: Awaitable[None]) -> None:
    """Wait for all of `starts` to end, and only then raise the first failure."""
    for outcome in await asyncio.gather(*starts, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


def _report(everything: _AllServices, as_json: bool) -> None:
    site, password = everything.services["web"].ready["site"], everything.first_password
    if as_json:
        shown_once = {ADMIN_PASSWORD: password} if password else {}
        report(json.dumps({"site": site, **everything.addresses, **shown_once}))
        return
    report(f"The ladder is at {site}", f"Its data is in {home.folder()}. Ctrl-C stops it.")
    if password:
        report(first_password_line(password))
