"""A runner at a real API server with no nodes, where the tests say what becomes of a pod."""

import asyncio

import pytest

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.pods import orphans, pod
from leitai_runner.pods.cluster import open_cluster
from leitai_runner.pods.init_container import SetupRequest
from leitai_runner.pods.state import check_starting, exit_report_of
from leitai_runner.pods.template import Template
from tests.support.command import wait_until

pytestmark = pytest.mark.slow

WANTED = (SetupRequest(["true"], "default", 200), {})


@pytest.fixture
def tell(cluster, namespace):
    def status(name, **fields):
        path = f"/api/v1/namespaces/{namespace}/pods/{name}/status"
        cluster.call("PATCH", path, {"status": fields})

    return status


@pytest.fixture
def make(pods, tell):
    async def pod(name, **status):
        await pods.cluster.create(pods.template.manifest(name, "match", 200, b"secret"))
        tell(name, **status)
        return await pods.cluster.state(name)

    return pod


async def refusal(pods, count=1):
    with pytest.raises(LeitaiError) as caught:
        async with pods.open_pods("match", [WANTED] * count):
            pass
    return caught.value


async def test_a_missing_permission_is_named(grant, namespace):
    grant(["get", "list"])
    said = f"may not create or delete pods in the namespace {namespace}. Bind"
    with pytest.raises(LeitaiError, match=said):
        async with open_cluster(namespace):
            pass


async def test_the_template_chooses_where_pods_go_and_cannot_loosen_them(
    pods, template, make, cluster, namespace
):
    gvisor = {"kind": "RuntimeClass", "metadata": {"name": namespace}, "handler": "runsc"}
    cluster.create({"apiVersion": "node.k8s.io/v1", **gvisor})
    loose = {"shareProcessNamespace": True, "automountServiceAccountToken": True}
    chosen = {"runtimeClassName": namespace, "nodeSelector": {"pool": "bots"}}
    pods.template = Template(template(**loose, **chosen), "one")
    await make("mine")
    [made] = cluster.pods(namespace)
    assert {key: made["spec"][key] for key in loose | chosen} == dict.fromkeys(
        loose, False
    ) | chosen
    assert made["status"]["qosClass"] == "Guaranteed"
    assert "secret" not in str(made)


async def test_a_pod_that_the_api_server_refuses_is_explained(pods, template):
    pods.template = Template(template(runtimeClassName="none-such"), "one")
    error = await refusal(pods)
    assert (error.code, "none-such" in error.message) == ("POD_REFUSED", True)


async def test_a_match_that_the_quota_has_no_room_for_keeps_no_pod(
    pods, cluster, namespace, monkeypatch
):
    monkeypatch.setattr(pod, "QUOTA_SECONDS", 0.5)
    quota = {"kind": "ResourceQuota", "metadata": {"name": "few"}, "spec": {"hard": {"pods": "1"}}}
    cluster.create({"apiVersion": "v1", **quota}, namespace)
    path = f"/api/v1/namespaces/{namespace}/resourcequotas/few"
    wait_until(lambda: cluster.call("GET", path)["status"])
    error = await refusal(pods, 2)
    assert (error.code, error.blame) == ("NO_ROOM", Blame.UNREACHABLE)
    assert "exceeded quota" in error.message
    assert cluster.pods(namespace) == []


async def test_a_pod_that_no_node_takes_is_given_up(pods, cluster, namespace, monkeypatch):
    monkeypatch.setattr(pod, "START_SECONDS", 1)
    error = await refusal(pods)
    assert (error.code, error.blame) == ("NO_ROOM", Blame.UNREACHABLE)
    assert cluster.pods(namespace) == []


async def test_a_pod_is_removed_if_its_job_is_stopped_while_it_waits(pods, cluster, namespace):
    waiting = asyncio.create_task(refusal(pods))
    await asyncio.to_thread(wait_until, lambda: cluster.pods(namespace))
    waiting.cancel()
    await asyncio.wait([waiting])
    assert cluster.pods(namespace) == []


async def test_an_eviction_is_the_bots_fault_only_for_its_own_limits(make):
    said = {
        'Usage of EmptyDir volume "leitai-scratch" exceeds the limit "64Mi". ': True,
        'Container run exceeded its local ephemeral storage limit "1Gi". ': True,
        "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. ": True,
        "The node was low on resource: ephemeral-storage. ": False,
        "The node was low on resource: memory. ": False,
    }
    for number, (message, is_the_bots) in enumerate(said.items()):
        evicted = await make(f"pod-{number}", phase="Failed", reason="Evicted", message=message)
        report = exit_report_of(evicted, 200)
        assert (bool(report.breach), bool(report.fault)) == (is_the_bots, not is_the_bots), message
    assert exit_report_of(await make("running", phase="Running"), 200) is None
    with pytest.raises(LeitaiError, match="NO_ROOM"):
        check_starting(await make("turned-away", phase="Failed", reason="OutOfcpu"))


async def test_under_gvisor_a_kill_that_nothing_explains_is_for_the_bots_memory(make):
    async def blamed(name, code, why="Error", **status):
        state = {"terminated": {"exitCode": code, "reason": why}}
        container = {"name": "run", "image": "", "imageID": "", "ready": False, "restartCount": 0}
        statuses = [container | {"state": state}]
        ended = await make(name, phase="Failed", containerStatuses=statuses, **status)
        return [bool(exit_report_of(ended, 200, is_gvisor=each).breach) for each in (False, True)]

    assert await blamed("killed", 137) == await blamed("unreadable", 128) == [False, True]
    assert await blamed("crashed", 1) == [False, False]
    assert await blamed("lost", 137, "ContainerStatusUnknown") == [False, False]
    assert await blamed("shut-down", 137, reason="Terminated") == [False, False]


async def test_only_pods_that_no_live_runner_would_keep_are_swept(
    pods, make, tell, cluster, namespace
):
    for name, phase in {"ended": "Failed", "waiting": "Pending", "playing": "Running"}.items():
        await make(name, phase=phase)
    await make("starting")
    another = pods.template.manifest("another", "match", 200, b"")
    another["metadata"]["labels"] = {}
    cluster.create(another, namespace)
    tell("another", phase="Succeeded")
    now = 0
    collector = orphans.OrphanCollector(pods.cluster, lambda: now)

    async def left():
        await collector.collect()
        return {each["metadata"]["name"] for each in cluster.pods(namespace)} - {"another"}

    everyone = await left()
    now = pod.DIAGNOSIS_SECONDS
    assert await left() == everyone == {"ended", "waiting", "playing", "starting"}
    now = pod.START_SECONDS
    assert await left() == {"waiting", "playing", "starting"}
    tell("starting", phase="Succeeded")
    now = orphans.WAITING_SECONDS + 1
    assert await left() == {"playing", "starting"}
    assert len(cluster.pods(namespace)) == 3
