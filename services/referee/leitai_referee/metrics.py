"""The referee's Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

from leitai_common.rpc.overload import TICK_BUCKETS
from leitai_core.match.forfeits import CAUSES

RUNNING = Gauge("leitai_referee_matches_running", "Matches that are open now.")
MATCHES = Counter("leitai_referee_matches", "Matches that are over, by outcome.", ["outcome"])
TICKS = Counter("leitai_referee_ticks", "Ticks played.")
STRIKES = Counter("leitai_referee_strikes", "Strikes, by cause.", ["cause"])
FORFEITS = Counter("leitai_referee_forfeits", "Forfeits, by cause.", ["cause"])
REFUSED_ORDERS = Counter("leitai_referee_refused_orders", "Orders refused, by reason.", ["reason"])
FAILOVERS = Counter("leitai_referee_host_failovers", "Calls that had to go to another host.")
TICK_OVERHEAD = Histogram(
    "leitai_referee_tick_overhead_seconds",
    "The time from a tick's last action until the next views are ready.",
    buckets=TICK_BUCKETS,
)
TICK_LATENESS = Histogram(
    "leitai_referee_tick_lateness_seconds",
    "How long after it was due a real-time tick began.",
    buckets=TICK_BUCKETS,
)
BOT_TIME = Histogram(
    "leitai_referee_bot_seconds",
    "The time that a bot was charged for a turn.",
    buckets=[0.001, 0.005, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
)

# Start each series at 0: one that first appears at 1 hides that event from every alert.
for _counter, _values in [
    (MATCHES, ["ended", "void"]),
    (STRIKES, ["timeout", "disconnected", "wrong_tick", "bad_action"]),
    (FORFEITS, list(CAUSES)),
    (REFUSED_ORDERS, ["NOT_A_LIST", "NOT_YOURS", "SUPERSEDED", "OVER_TICK_BUDGET", "OVER_APM"]),
]:
    for _value in _values:
        _counter.labels(_value)
