"""What a runner shows at /metrics."""

from prometheus_client import Counter, Gauge

JOBS = Counter("leitai_runner_jobs", "Jobs, by how they ended.", ["kind", "outcome"])
CORES = Gauge("leitai_runner_cores", "Cores for bots.")
BUSY_CORES = Gauge("leitai_runner_busy_cores", "Cores that jobs hold now.")
