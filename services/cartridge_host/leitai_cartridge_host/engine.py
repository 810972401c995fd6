"""A loaded engine: its functions, how many calls of each may run, and how each is doing."""

import asyncio
import time

from prometheus_client import Counter, Histogram

from leitai_cartridge_host.ceilings import Ceilings
from leitai_cartridge_host.sandbox import Component
from leitai_common.errors import Blame, CartridgeError, LeitaiError
from leitai_common.manifests import LABELS, Plugin

_BRIEF_SECONDS = 0.002
_CALLS = Counter("leitai_host_calls", "Cartridge calls, by outcome.", ["label", "outcome"])
_CPU_SECONDS = Histogram(
    "leitai_host_call_cpu_seconds",
    "CPU time of a cartridge call.",
    buckets=[0.0005, 0.002, 0.01, 0.05, 0.25, 1, 5],
)
# A series that begins at 1 hides its first failure from every alert.
for _outcome in ("OK", "REFUSED", "TRAPPED", "CALL_TIMED_OUT", "OUT_OF_MEMORY"):
    for _label in LABELS:
        _CALLS.labels(_label, _outcome)


class Engine:
    def __init__(self, plugin: Plugin, component: Component) -> None:
        self._name = plugin.name
        self._component = component
        self._functions = {
            label: Function(plugin.name, label, component) for label in plugin.labels
        }

    def keep_under(self, ceilings: Ceilings) -> None:
        if ceilings != self._component.ceilings:
            component = self._component = self._component.under(ceilings)
            self._functions = {it: Function(self._name, it, component) for it in self._functions}

    def function(self, label: str) -> "Function":
        if label not in self._functions:
            raise LeitaiError(
                "FUNCTION_UNKNOWN",
                f"{self._name} has no function {label[:80]!r}. Use one of: "
                f"{', '.join(self._functions)}.",
            )
        return self._functions[label]


class Function:
    def __init__(self, plugin: str, label: str, component: Component) -> None:
        self.name = f"{plugin}.{label}"
        self._metric_label = label if label in LABELS else "other"
        self._successes = _CALLS.labels(self._metric_label, "OK")
        self._component = component
        self._ceilings = component.ceilings
        self._slots = asyncio.Semaphore(self._ceilings.calls_at_once)
        self._was_brief = False

    @property
    def likely_brief(self) -> bool:
        """Whether a call could start now, and the last one was over in a moment."""
        return self._was_brief and not self._slots.locked()

    async def take_slot(self) -> None:
        try:
            async with asyncio.timeout(self._ceilings.time_ms / 1000):
                await self._slots.acquire()
        except TimeoutError:
            raise LeitaiError(
                "TOO_MANY_CALLS",
                f"{self.name} has been at its ceiling of {self._ceilings.calls_at_once} calls at "
                "once for too long. Play fewer matches at once, or add a host.",
                Blame.UNREACHABLE,
            ) from None

    def free_slot(self) -> None:
        self._slots.release()

    def call(self, request: bytes, *, brief: bool) -> bytes:
        """A call is pure, so only a timeout, which a busy machine can cause, is worth a retry."""
        try:
            return self._call_once(request, brief)
        except LeitaiError as error:
            if error.code != "CALL_TIMED_OUT" or isinstance(error, CartridgeError):
                raise
        return self._call_once(request, brief)

    def _call_once(self, request: bytes, brief: bool) -> bytes:
        self._was_brief = False
        started = time.thread_time()
        try:
            answer = self._component.call(self.name, request, brief=brief)
        except LeitaiError as error:
            outcome = "REFUSED" if isinstance(error, CartridgeError) else error.code
            _count(_CALLS.labels(self._metric_label, outcome), started)
            raise
        self._was_brief = _count(self._successes, started) < _BRIEF_SECONDS
        return answer


def _count(calls: Counter, started: float) -> float:
    seconds = time.thread_time() - started
    _CPU_SECONDS.observe(seconds)
    calls.inc()
    return seconds
