"""`leitai serve` alone: the same services as on a cluster, each in a process of its own.

Apart, a busy site cannot slow the referee's clock.
"""

import asyncio
import contextlib
import json
import os
from collections.abc import Awaitable, Mapping

from leitai_cli import options
from leitai_cli.author.publish import publish_bundled
from leitai_cli.event_loop import run
from leitai_cli.output import EXIT_PLATFORM, report, say
from leitai_cli.serve.service_process import ADMIN_PASSWORD, first_password_line
from leitai_cli.serve.supervisor import Service, StartError
from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.local import home
from leitai_core.local.sites import SITE_PORT

_USUAL_PORTS = {
    "registry": options.REGISTRY_PORT,
    "cartridge-host": options.HOST_PORT,
    "referee": options.REFEREE_PORT,
    "ladder": options.LADDER_PORT,
    "runner": options.RUNNER_PORT,
}
_NOT_INHERITED = {f"LEITAI_{name}" for name in ("BIND", "METRICS_PORT", "RESET_ADMIN", "VERBOSE")}


def serve_everything(
    bind: str, port: int, settings: Mapping[str, str], *, reset_admin: bool, as_json: bool
) -> None:
    variables = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    # They are stopped one by one, all on this machine, and the work in hand is handed back.
    variables |= {"LEITAI_DRAIN_SECONDS": "0", "LEITAI_SERVICE_TLS": ""}

    async def until_stopped() -> None:
        async with contextlib.AsyncExitStack() as stack:
            whole = _Whole(stack, variables | dict(settings), port == SITE_PORT)
            try:
                await whole.start(bind, port, reset_admin=reset_admin)
            except BaseException:
                # It cannot be shown again.
                if password := whole.first_password:
                    say(first_password_line(password))
                raise
            _report(whole, as_json)
            async with asyncio.TaskGroup() as group:
                for service in whole.services.values():
                    group.create_task(service.keep_running())

    try:
        run(until_stopped(), stopping_is_success=True)
    except StartError as error:
        raise SystemExit(error.code if error.code > 0 else EXIT_PLATFORM) from None


def variables_for(service: str, variables: Mapping[str, str]) -> dict[str, str]:
    """Only the site is given the settings of OpenID Connect, since they hold a secret."""
    return {
        name: value
        for name, value in variables.items()
        if service == "web" or not name.startswith("LEITAI_OIDC_")
    }


class _Whole:
    def __init__(
        self, stack: contextlib.AsyncExitStack, variables: dict[str, str], has_usual_ports: bool
    ) -> None:
        self.services: dict[str, Service] = {}
        self._stack = stack
        self._variables = variables
        self._has_usual_ports = has_usual_ports

    @property
    def first_password(self) -> str | None:
        ladder = self.services.get("ladder")
        return ladder.ready.get(ADMIN_PASSWORD) if ladder else None

    @property
    def addresses(self) -> dict[str, str]:
        said = {name: service.ready for name, service in self.services.items()}
        return {name: ready["control"] for name, ready in said.items() if "control" in ready}

    async def start(self, bind: str, port: int, *, reset_admin: bool) -> None:
        # These are made on first use, and the services are about to need them all at once.
        token = home.token(self._variables.get("LEITAI_TOKEN"))
        home.key("publisher")
        await self._start("registry")
        await _together(self._start("cartridge-host"), self._publish_games(token))
        reset = ["--reset-admin"] if reset_admin else []
        await _together(self._start("referee"), self._start("ladder", *reset))
        await _together(self._start("runner"), self._start("web", bind=bind, port=port))

    async def _start(self, name: str, *first_time_only: str, **flags: object) -> None:
        # A site on another port may be a second ladder on this machine.
        flags.setdefault("port", _USUAL_PORTS.get(name) if self._has_usual_ports else 0)
        if name == "referee" and not self._has_usual_ports:
            flags["bot-port"] = 0
        if name == "web" and not self._has_usual_ports:
            flags["metrics-port"] = 0
        others = {
            f"LEITAI_{other.upper().replace('-', '_')}": address
            for other, address in self.addresses.items()
        }
        service = Service(name, flags, variables_for(name, self._variables) | others)
        self.services[name] = await self._stack.enter_async_context(service)
        await service.start(*first_time_only)

    async def _publish_games(self, token: str) -> None:
        async with Peer("registry", self.addresses["registry"], token) as peer:
            await publish_bundled(RegistryClient(peer), home.key("publisher"))


async def _together(*starts: Awaitable[None]) -> None:
    """All of them end before the first failure is raised."""
    for outcome in await asyncio.gather(*starts, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


def _report(whole: _Whole, as_json: bool) -> None:
    site, password = whole.services["web"].ready["site"], whole.first_password
    if as_json:
        shown_once = {ADMIN_PASSWORD: password} if password else {}
        report(json.dumps({"site": site, **whole.addresses, **shown_once}))
        return
    report(f"The ladder is at {site}", f"Its data is in {home.folder()}. Ctrl-C stops it.")
    if password:
        report(first_password_line(password))
