"""Removes the pods of runners that have died.

A pod whose runner is gone ends by itself. A live runner removes its pods soon after they end, or
when they take too long to start. So a pod that stays ended or pending is an orphan, and runners
need not know of each other. All times are measured by this runner, so clocks may disagree.
"""

import asyncio
import logging
import time
from collections.abc import Callable

from leitai_core.errors import LeitaiError
from leitai_runner.pods.cluster import Cluster
from leitai_runner.pods.pod import DIAGNOSIS_SECONDS, START_SECONDS
from leitai_runner.work import metrics

ENDED_SECONDS = DIAGNOSIS_SECONDS * 2
WAITING_SECONDS = START_SECONDS + 60
_SWEEP_SECONDS = 21
_log = logging.getLogger(__name__)


class OrphanCollector:
    def __init__(self, cluster: Cluster, now: Callable[[], float] = time.monotonic) -> None:
        self._cluster = cluster
        self._now = now
        self._since: dict[tuple[str, bool], float] = {}
        """When each pod was first seen in its present state, keyed by its name and `is_over`."""

    async def run(self) -> None:
        while True:
            try:
                await self.collect()
            except LeitaiError as error:
                _log.warning("orphans cannot be looked for: %s", error)
            await asyncio.sleep(_SWEEP_SECONDS)

    async def collect(self) -> None:
        seen = [
            (pod.metadata.name, pod.is_over)
            for pod in await self._cluster.not_running()
            if (pod.is_over or pod.status.phase == "Pending")
            and not pod.metadata.deletion_timestamp
        ]
        now = self._now()
        self._since = {each: self._since.get(each, now) for each in seen}
        for (name, is_over), since in self._since.items():
            is_orphan = now - since > (ENDED_SECONDS if is_over else WAITING_SECONDS)
            if is_orphan and await self._cluster.delete(name):
                metrics.ORPHANS.inc()
                _log.info("pod %s had no runner, and is removed", name)
