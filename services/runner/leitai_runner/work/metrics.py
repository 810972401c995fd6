"""The runner's Prometheus metrics."""

import msgspec
from prometheus_client import Counter, Gauge, Histogram

JOBS = Counter("leitai_runner_jobs", "Jobs, by how they ended.", ["kind", "outcome"])
CORES = Gauge("leitai_runner_cores", "Cores for bots.")
BUSY_CORES = Gauge("leitai_runner_busy_cores", "Cores that jobs hold now.")
TURNS = Counter("leitai_runner_turns", "Turns that its bots were given, in matches that ended.")
TIMEOUTS = Counter("leitai_runner_timeouts", "Those of the turns that ran out of time.")
PODS = Gauge("leitai_runner_pods", "Pods that it holds now, started or not.")
POD_START = Histogram(
    "leitai_runner_pod_start_seconds",
    "From asking for a pod until its bot could be started.",
    buckets=(1, 2, 3, 5, 10, 20, 30, 60, 120, 300),
)
ORPHANS = Counter("leitai_runner_orphans_removed", "Pods that it found with no runner.")

for _kind in ("build", "admit", "match"):
    for _outcome in ("done", "fault", "handed_back", "lost"):
        JOBS.labels(_kind, _outcome)
for _kind in ("build", "admit"):
    JOBS.labels(_kind, "rejection")


class _Turn(msgspec.Struct, gc=False):
    strike: str | None = None


class _Seat(msgspec.Struct):
    forfeit_tick: int | None


class _Replay(msgspec.Struct):
    seats: list[_Seat]
    ticks: list[list[_Turn | None]]


def count_turns(replay: bytes) -> None:
    read = msgspec.json.decode(replay, type=_Replay)
    turns = [
        turn
        for number, tick in enumerate(read.ticks)
        for seat, turn in zip(read.seats, tick, strict=True)
        if turn and (seat.forfeit_tick is None or number <= seat.forfeit_tick)
    ]
    TURNS.inc(len(turns))
    TIMEOUTS.inc(sum(turn.strike == "timeout" for turn in turns))
