"""The registry's Prometheus metrics. Replicas share a store, so their gauges agree."""

import asyncio
import logging
import math
from typing import NoReturn

from prometheus_client import Counter, Gauge

from leitai_core.errors import LeitaiError
from leitai_registry.policy import ReleasePolicy

_MEASURE_SECONDS = 5
_PUBLISHED = Counter("leitai_registry_publishes", "Releases offered, by outcome.", ["outcome"])
_QUARANTINED = Gauge(
    "leitai_registry_quarantined_releases",
    "Releases in quarantine, by whether they are their game's active one.",
    ["active"],
)
_log = logging.getLogger(__name__)

STORED, REFUSED = _PUBLISHED.labels("stored"), _PUBLISHED.labels("refused")


async def keep_measuring(policy: ReleasePolicy) -> NoReturn:
    while True:
        try:
            found = [each.active for each in await asyncio.to_thread(policy.quarantined)]
            counts = {"true": float(found.count(True)), "false": float(found.count(False))}
        except Exception as error:
            if not isinstance(error, LeitaiError):
                _log.exception("counting the quarantined releases failed")
            counts = {"true": math.nan, "false": math.nan}
        for active, number in counts.items():
            _QUARANTINED.labels(active).set(number)
        await asyncio.sleep(_MEASURE_SECONDS)
