"""Follows the operator's guide on a cluster whose node is a real kubelet, with containerd.

Installing takes a quarter of an hour under emulation, so the tests share one ladder, in order.
"""

import json
import re
import shlex
import subprocess
from unittest import mock

import pytest

from leitai_common.storage.location import Storage
from leitai_runner.sandbox.limits import SCRATCH_MIB
from tests.containers import steps
from tests.containers.kubelet.node import joined
from tests.containers.observing import assert_confined
from tests.containers.steps import BOTS, NAMESPACE, Operator, Site, until
from tests.deploy.chart import COMPONENT, SERVICES
from tests.support import storage as servers
from tests.support.cluster import control_plane
from tests.support.kubelet_podman import quantity
from tests.support.podman import HOST, own_podman

pytestmark = pytest.mark.timeout(7200)

PATIENCE = 1800
# Each of a match's two bots requests one of the guest's two cores.
SMALL = {"replicas": 1, "resources": {"requests": {"cpu": "0"}}}
VALUES = {
    "tls": {"secretName": "leitai-tls"},
    "minReadySeconds": 0,
    "services": dict.fromkeys(SERVICES, SMALL),
    # So that no match begins before the seasons' matches are made short.
    "bots": {"podsPerRunner": 2, "quota": {"pods": 0}},
}
LOOK_AROUND = """\
import getpass, shutil, socket
scratch_mib = shutil.disk_usage("/tmp").total >> 20
print(f"{getpass.getuser()}@{socket.gethostname()} has {scratch_mib} MiB in /tmp")
"""
# Only the kernel counts a pod's files and sockets, so it stops this bot before Leitai does.
OVERRUN = """\
import socket
open("/tmp/file", "wb").writelines(b"x" * (1 << 20) for _ in range(60))
ends = [end for _ in range(100) for end in socket.socketpair()]
for end in ends:
    end.send(b"x" * (1 << 20), socket.MSG_DONTWAIT)
held = [b"x" * (1 << 20) for _ in range(200)]
"""


@pytest.fixture(scope="module")
def podman():
    with own_podman() as podman:
        yield podman


@pytest.fixture(scope="module")
def cluster(podman, tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    with control_plane(HOST, for_kubelets=True) as api, joined(api, podman, folder):
        yield api


@pytest.fixture(scope="module")
def operator(cluster, podman, tmp_path_factory):
    """With the guide's requirements met, outside the guest."""
    folder = tmp_path_factory.mktemp("ladder")
    account = ["--env=POSTGRES_USER=leitai", f"--env=POSTGRES_PASSWORD={servers.PASSWORD}"]
    podman("run", "--detach", "--network=host", *account, "postgres:18")
    database = f"postgresql://leitai:{servers.PASSWORD}@{HOST}/leitai"
    with (
        mock.patch.object(servers, "LOOPBACK", HOST),
        servers.s3_server() as variables,
        mock.patch.dict("os.environ", variables),
    ):
        storage = Storage(folder, database, f"s3://{servers.BUCKET}/ladder")
        yield Operator.of_cluster(cluster, folder / "operator", storage, VALUES)


@pytest.fixture(scope="module")
def site(operator):
    operator.follow("create secret generic leitai ")
    operator.follow("create secret generic leitai-tls")
    notes = operator.follow("helm install", "--values values.json --wait=hookOnly --timeout 30m")
    wait_until_ready(operator, SERVICES - {"runner"})
    password = operator.run(re.search(r"kubectl .*admin-password.*", notes)[0])
    forward = re.search(r"kubectl .*port-forward.*", notes)[0].split()
    log = operator.folder / "port-forward.log"
    with (
        log.open("w") as output,
        subprocess.Popen(forward, env=operator.variables, stdout=output) as forwarding,
    ):
        try:
            until(lambda: "Forwarding from" in log.read_text())
            yield Site("http://127.0.0.1:7400", password)
        finally:
            forwarding.kill()


@pytest.fixture(scope="module")
def season(site, operator):
    season = steps.leave_one_quiet_season(site)
    # It takes effect at once, where an upgrade would first run a migration's pod.
    quota = json.dumps({"spec": {"hard": {"pods": "8"}}})
    operator.run(f"kubectl -n {BOTS} patch resourcequota leitai-bots --patch '{quota}'")
    wait_until_ready(operator, SERVICES)
    return season


def test_a_bot_is_built_plays_and_is_rated(site, season):
    files = steps.BOT | {"bot.py": LOOK_AROUND + steps.BOT["bot.py"]}
    log = steps.upload_and_play(site, season, files, seconds=PATIENCE)
    assert "made by the build" in log
    assert f"bot@sandbox has {SCRATCH_MIB} MiB in /tmp" in log


def test_a_bot_that_the_kernel_kills_is_out_of_memory(site, season):
    site("PATCH", season, json={"settings": {"memory_mib": 128}})
    version = steps.upload(site, season, {"bot.py": OVERRUN}, "hog", PATIENCE)
    assert (version["state"], version["code"]) == ("rejected", "OUT_OF_MEMORY")
    # Leitai's own watch would also have said how much it held.
    assert "it ran out of memory, where 128 MiB are allowed" in version["message"]


def test_services_are_confined_and_pass_their_probes(cluster, operator, season):
    def kubectl(verb, pod, *command):
        return operator.run(shlex.join(["kubectl", "-n", NAMESPACE, verb, pod, "--", *command]))

    pods = {pod["metadata"]["labels"][COMPONENT]: pod for pod in cluster.pods(NAMESPACE)}
    assert set(pods) == SERVICES
    for pod in pods.values():
        limit = pod["spec"]["containers"][0]["resources"]["limits"]["memory"]
        assert_confined(kubectl, pod["metadata"]["name"], quantity(limit))
        [status] = pod["status"]["containerStatuses"]
        assert (status["ready"], status["restartCount"]) == (True, 0), status
    mode = ["stat", "--dereference", "--format=%a %u:%g", "/run/leitai/referee.key"]
    assert kubectl("exec", "deploy/leitai-referee", *mode) == "440 0:10001\n"


def test_the_ladder_is_removed(cluster, operator, season):
    operator.run(f"helm uninstall leitai -n {NAMESPACE}")
    until(lambda: not cluster.pods(NAMESPACE) and not cluster.pods(BOTS), PATIENCE)


def wait_until_ready(operator, services):
    names = " ".join(f"deploy/leitai-{name}" for name in services)
    operator.run(f"kubectl -n {NAMESPACE} wait --for=condition=Available --timeout 30m {names}")
