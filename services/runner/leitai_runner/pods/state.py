"""Parses a pod's status, and decides whether the bot or the cluster is to blame for its end."""

import re
import signal

from msgspec import Struct, field

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.sandbox.plan import ExitReport, killed_by_kernel

NO_ROOM = "NO_ROOM"
_NO_IMAGE = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull")
_OVER_DISK_LIMIT = re.compile(
    "Usage of EmptyDir volume|Pod ephemeral local storage usage exceeds"
    "|Container \\S+ exceeded its local ephemeral storage limit"
)
"""Matches an eviction for the pod's own disk limit, as opposed to a node that is short of disk."""
_GVISOR_OOM_CODES = (128, 137, 143)
"""The kernel's OOM killer ends gVisor itself, and many releases then report only one of these."""


class _Reason(Struct, rename="camel"):
    reason: str = ""
    message: str = ""
    exit_code: int = 0

    def __str__(self) -> str:
        last_line = self.message.strip().rpartition("\n")[2][:300].rstrip(".")
        return ": ".join(filter(None, (self.reason, last_line)))


class _ContainerState(Struct):
    waiting: _Reason | None = None
    running: _Reason | None = None
    terminated: _Reason | None = None


class _Container(Struct):
    state: _ContainerState = field(default_factory=_ContainerState)


class _Condition(_Reason):
    type: str = ""
    status: str = ""


class _Status(_Reason):
    phase: str = "Pending"
    address: str = field(default="", name="podIP")
    conditions: list[_Condition] = []
    init_container_statuses: list[_Container] = []
    container_statuses: list[_Container] = []


class _Metadata(Struct, rename="camel"):
    name: str
    deletion_timestamp: str | None = None


class PodState(Struct):
    metadata: _Metadata
    status: _Status = field(default_factory=_Status)

    @property
    def is_over(self) -> bool:
        return self.status.phase in ("Succeeded", "Failed")

    @property
    def containers(self) -> list[_ContainerState]:
        both = (*self.status.init_container_statuses, *self.status.container_statuses)
        return [each.state for each in both]


def check_starting(pod: PodState | None) -> None:
    """Raise if a pod failed to start. No bot has run in it yet, so this is never a bot's fault."""
    if pod and pod.is_over and pod.status.reason.startswith("OutOf"):
        raise no_room(f"a node turned a pod away ({pod.status})")
    if how := _how_it_ended(pod):
        raise pod_failed(f"{how} before its bot started")
    for each in pod.containers if pod else ():
        if each.waiting and each.waiting.reason in _NO_IMAGE:
            message = (
                f"The bots' image cannot be pulled: {each.waiting}. Check the image and the "
                "imagePullSecrets of the pod template."
            )
            raise LeitaiError("IMAGE_MISSING", message, Blame.UNREACHABLE)


def never_started(pod: PodState | None, seconds: float) -> LeitaiError:
    late = f"after {seconds:,.0f} s"
    if pod is None:
        return no_room(f"the API server had yet to take a pod {late}")
    for each in pod.status.conditions:
        if (each.type, each.status) == ("PodScheduled", "False"):
            return no_room(f"a pod had no node {late} ({each})")
    if all(each.running is None for each in pod.containers):
        waits = "".join(f" ({each.waiting})" for each in pod.containers[:1] if each.waiting)
        return no_room(f"a pod had yet to start {late}{waits}")
    return pod_failed(f"it did not answer at {pod.status.address} {late}")


def exit_report_of(
    pod: PodState | None, memory_mib: int, *, is_gvisor: bool = False
) -> ExitReport | None:
    """Return how a pod that was lost while its bot ran ended, or None if it is too early to say."""
    if pod:
        if _was_oom_killed(pod, is_gvisor):
            return ExitReport(-signal.SIGKILL, breach=killed_by_kernel(memory_mib))
        if pod.status.reason == "Evicted" and _OVER_DISK_LIMIT.match(pod.status.message):
            return ExitReport(-signal.SIGKILL, breach="it wrote more than its folders may hold")
    how = _how_it_ended(pod)
    return ExitReport(fault=f"its pod was lost: {how}") if how else None


def _was_oom_killed(pod: PodState, is_gvisor: bool) -> bool:
    ends = [each.terminated for each in pod.containers if each.terminated]
    if any(each.reason == "OOMKilled" for each in ends):
        return True
    # Kubernetes names its own reason when it stops a pod, and a bot has no other way to end one.
    is_unexplained = pod.is_over and not (pod.status.reason or pod.metadata.deletion_timestamp)
    was_killed = any(
        each.reason == "Error" and each.exit_code in _GVISOR_OOM_CODES for each in ends
    )
    return is_gvisor and is_unexplained and was_killed


def no_room(why: str) -> LeitaiError:
    message = f"The cluster has no room for a bot: {why}. Work waits for nodes, or for more quota."
    return LeitaiError(NO_ROOM, message, Blame.UNREACHABLE)


def pod_failed(how: str) -> LeitaiError:
    return LeitaiError(
        "SANDBOX_FAILED",
        f"A pod failed, through no fault of its bot: {how}. If it happens again, check the bots' "
        "image, the pod template's RuntimeClass, and that runners may dial bots' pods.",
        Blame.PLATFORM,
    )


def _how_it_ended(pod: PodState | None) -> str | None:
    if pod is None or pod.metadata.deletion_timestamp:
        return "it was deleted"
    if not pod.is_over:
        return None
    if pod.status.reason:
        return f"it was stopped ({pod.status})"
    failed = [each.terminated for each in pod.containers if each.terminated]
    for each in failed:
        if each.exit_code:
            return f"it exited with code {each.exit_code} ({each})"
    return "it exited"
