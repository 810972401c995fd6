"""The cartridge host's Prometheus metrics."""

import functools

from prometheus_client import Counter, Histogram

from leitai_core.game.manifests import LABELS
from leitai_core.outside.failures import ENGINE_FAILURES

LOADS = Counter("leitai_host_loads", "Engines loaded or refused, by outcome.", ["outcome"])
QUARANTINES = Counter("leitai_host_quarantines", "New matches that were refused.", ["cause"])
_CALLS = Counter("leitai_host_calls", "Cartridge calls, by outcome.", ["label", "outcome"])
_CPU_SECONDS = Histogram(
    "leitai_host_call_cpu_seconds",
    "CPU time of a cartridge call.",
    buckets=[0.0005, 0.002, 0.01, 0.05, 0.25, 1, 5],
)
_calls = functools.cache(_CALLS.labels)

# Start each series at 0: one that first appears at 1 hides that failure from every alert.
LOADS.labels("OK")
for _cause in ("QUARANTINED", "KEY_REVOKED", "SIGNATURE_UNTRUSTED", "DIGEST_MISMATCH"):
    QUARANTINES.labels(_cause)
for _outcome in ("OK", "REFUSED", "TRAPPED", "CALL_TIMED_OUT", "OUT_OF_MEMORY", *ENGINE_FAILURES):
    for _label in LABELS:
        _calls(_label, _outcome)


def count_call(label: str, outcome: str, cpu_seconds: float) -> None:
    _CPU_SECONDS.observe(cpu_seconds)
    count_outcome(label, outcome)


def count_outcome(label: str, outcome: str) -> None:
    _calls(label if label in LABELS else "other", outcome).inc()
