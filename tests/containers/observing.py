"""What can be seen of a running ladder from outside: its containers' confinement, and metrics."""

import json

from tests.containers.steps import until

# It asks the kernel, since a runtime may accept a setting and not apply it.
_LOOK_AROUND = """
import json, os, pathlib
status = dict(line.split(":\\t", 1) for line in open("/proc/1/status").read().splitlines())
groups = pathlib.Path("/sys/fs/cgroup")
[limit] = [*groups.glob("memory.max"), *groups.glob("memory/memory.limit_in_bytes")]
print(json.dumps({
    "user": int(status["Uid"].split()[0]),
    "capabilities": int(status["CapBnd"], 16),
    "gains privileges": status["NoNewPrivs"] == "0",
    "read-only root": bool(os.statvfs("/").f_flag & os.ST_RDONLY),
    "memory limit": limit.read_text().strip(),
}))
"""


def assert_confined(podman, container, memory_bytes):
    seen = json.loads(podman("exec", container, "python", "-c", _LOOK_AROUND))
    assert seen == {
        "user": 10001,
        "capabilities": 0,
        "gains privileges": False,
        "read-only root": True,
        "memory limit": str(memory_bytes) if memory_bytes else seen["memory limit"],
    }, container


def assert_scraped(ask, targets):
    """`ask` calls Prometheus' API. It must have seen that many targets up, and a match played."""

    def total(query):
        return sum(float(each["value"][1]) for each in ask("query", query=query)["result"])

    until(lambda: total("up") == targets and total("leitai_runner_turns_total") > 0, 120)
    assert total("count(up)") == targets
    rules = [rule for group in ask("rules")["groups"] for rule in group["rules"]]
    assert rules
    assert [rule for rule in rules if rule["health"] == "err"] == []
