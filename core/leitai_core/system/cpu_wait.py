"""Measures how long other programs keep a bot off the CPU, from Linux's scheduler statistics.

The referee uses this so as not to blame a bot for a busy machine. It runs in the bot's parent
process. A sandbox starts a new one for every bot, so keep the imports few.
"""

import contextlib
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from leitai_core.system.cores import cores_of

SAMPLE_SECONDS = 0.05
_KEPT_SAMPLES = 12_000
_POLL_SECONDS = 0.004
_LONGEST_POLL_SECONDS = 10
_PROBE_SECONDS = 0.1


class Usage(NamedTuple):
    """One thread's totals, in seconds."""

    ran: float
    waited: float
    """Time spent ready to run but not running. The kernel counts a wait only once it ends."""


class _Interval(NamedTuple):
    start: float
    end: float
    waited: float
    """Seconds for which other programs kept the bot off the CPU."""
    busy: float
    """The least that the bot's own work would have taken on an idle machine."""


class WaitHistory:
    """Separates a bot's wait for other programs from the wait that its own threads cause."""

    def __init__(self, now: float) -> None:
        self._intervals: deque[_Interval] = deque(maxlen=_KEPT_SAMPLES)
        self._at = now
        self._last: dict[str, Usage] = {}
        self._behind: dict[str, float] = {}
        """For each thread, how long the bot's other threads may have delayed it since it ran."""

    def add(self, now: float, threads: dict[str, Usage], cores: int, births: int | None) -> None:
        """Record a sample. `births` counts the threads started since the last one, if known."""
        new = {name: self._last.get(name, Usage(0, 0)) for name in threads}
        ran = {name: threads[name].ran - before.ran for name, before in new.items()}
        total, waited, behind = sum(ran.values()), 0.0, {}
        for name, before in new.items():
            own = self._behind.get(name, 0) + (total - ran[name]) / cores
            waited += max(0, threads[name].waited - before.waited - own)
            behind[name] = 0 if ran[name] else own
        busy = max([total / cores, *ran.values()])
        # The CPU time of a thread that has gone is unknown, so a bot could hide its work there.
        seen_births = len(threads.keys() - self._last.keys())
        if self._last.keys() - threads.keys() or births not in (None, seen_births):
            waited, busy = 0, now - self._at
        self._intervals.append(_Interval(self._at, now, waited, busy))
        self._at, self._last, self._behind = now, threads, behind

    def waited_since(self, since: float, answered_at: float = 0) -> float:
        """Return the seconds waited, capped so that the bot is still charged for its own work."""
        until = answered_at or self._at
        waited = spare = 0.0
        for each in reversed(self._intervals):
            if each.end <= since:
                break
            length = max(0, min(each.end, until) - max(each.start, since))
            waited += each.waited if each.start >= since else min(each.waited, length)
            is_whole = since <= each.start and each.end <= until
            spare += length - (each.busy if is_whole else min(each.busy, length))
        return max(0, min(waited, spare))


class WaitMonitor:
    """Samples a bot's threads, and says how long other programs have kept them waiting.

    Call `sample_if_due` at least every `SAMPLE_SECONDS`. Times are in seconds since 1970.
    """

    def __init__(self, processes: Callable[[], Iterable[int]], *, is_confined: bool) -> None:
        """`is_confined` means one core, and a PID namespace in which the caller is process 1."""
        self._processes = processes
        self._is_confined = is_confined
        self._history = WaitHistory(time.time())
        self._last_pid = 1
        self._due_at = 0.0

    def sample_if_due(self) -> None:
        if time.monotonic() >= self._due_at:
            self._sample()

    def _sample(self) -> dict[str, Usage]:
        self._due_at = time.monotonic() + SAMPLE_SECONDS
        threads: dict[str, Usage] = {}
        cores, births = [], None
        if self._is_confined:
            last_pid = int(_read("/proc/loadavg").split()[-1])
            births, self._last_pid = last_pid - self._last_pid, last_pid
        for pid in self._processes():
            # It may have gone since it was listed.
            with contextlib.suppress(OSError):
                cores.append(1 if self._is_confined else len(cores_of(pid)))
                threads |= {each: usage for each in _threads(pid) if (usage := _usage(each))}
        self._history.add(time.time(), threads, min(cores, default=1), births)
        return threads

    def waited_since(self, since: float, answered_at: float = 0) -> float:
        """Return the seconds waited, up to when the bot answered, or with 0 up to now.

        If it has yet to answer, this blocks until any current wait ends and so is counted. If it
        has, to block would give it time to think for which it is not charged.
        """
        first = self._sample()
        waiting = [] if answered_at else list(filter(_is_runnable, first))
        give_up_at = time.monotonic() + _LONGEST_POLL_SECONDS
        while waiting and time.monotonic() < give_up_at:
            time.sleep(_POLL_SECONDS)
            now = self._sample()
            ran = {name: now[name].ran - first[name].ran for name in first.keys() & now.keys()}
            if sum(ran.values()) > SAMPLE_SECONDS or now.keys() != first.keys():
                break
            waiting = [name for name in waiting if not ran[name] and _is_runnable(name)]
        return self._history.waited_since(since, answered_at)


def can_measure() -> bool:
    own = f"/proc/self/task/{os.getpid()}"
    return all(os.access(f"{own}/{name}", os.R_OK) for name in ("schedstat", "children"))


def descendants(pid: int) -> Iterator[int]:
    """Yield the ids of all descendants. psutil is far slower, as it reads every process."""
    with contextlib.suppress(OSError):
        for thread in _threads(pid):
            for child in map(int, _read(f"{thread}/children").split()):
                yield child
                yield from descendants(child)


def estimate_wait(since: float, processes: Callable[[], Iterable[int]]) -> float:
    """Estimate the wait from other programs' current CPU use, where it cannot be measured.

    This takes a while and is never refunded, so it is not for a bot that has answered.
    """
    import psutil

    def own_seconds() -> float:
        total = 0.0
        for pid in processes():
            with contextlib.suppress(psutil.Error):
                total += sum(psutil.Process(pid).cpu_times()[:2])
        return total

    cores, before = psutil.cpu_count() or 1, own_seconds()
    in_use = psutil.cpu_percent(_PROBE_SECONDS) / 100 * cores
    others = in_use - max(0, own_seconds() - before) / _PROBE_SECONDS
    return (time.time() - since) * max(0, 1 - (cores - others))


def thread_ids(pid: int) -> list[int]:
    return [int(name) for name in os.listdir(f"/proc/{pid}/task")]  # noqa: PTH208


def _threads(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{each}" for each in thread_ids(pid)]


def _usage(thread: str) -> Usage | None:
    try:
        ran, waited, _ = map(int, _read(f"{thread}/schedstat").split())
    except (OSError, ValueError):
        return None
    return Usage(ran / 1e9, waited / 1e9)


def _is_runnable(thread: str) -> bool:
    try:
        return _read(f"{thread}/stat").rpartition(b")")[2].split()[0] == b"R"
    except (OSError, IndexError):
        return False


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 1 << 16)
    finally:
        os.close(file)
