"""Follows the operator's guide on the tests' control plane, with the chart's pods as containers."""

import contextlib
import re
from unittest import mock

import httpx
import psycopg
import pytest

from leitai_common.storage.location import Storage
from tests.containers import steps
from tests.containers.observing import assert_confined, assert_scraped
from tests.containers.steps import BOTS, NAMESPACE, Operator, Site, until
from tests.deploy.chart import COMPONENT, SERVICES
from tests.support import storage as servers
from tests.support.cluster import control_plane
from tests.support.command import PATIENT
from tests.support.kubelet import Kubelet
from tests.support.kubelet_podman import Containers, quantity
from tests.support.podman import HOST, own_podman
from tests.support.prometheus import prometheus_server

pytestmark = pytest.mark.timeout(3600)

VALUES = {
    "tls": {"secretName": "leitai-tls"},
    "ingress": {"host": "ladder.example"},
    # No DNS keeps an old answer here.
    "minReadySeconds": 0,
    # So that no match begins before the seasons' matches are made short.
    "bots": {"podsPerRunner": 2, "quota": {"pods": 0}},
}
INSTALL = "--values values.json --wait=hookOnly"


@pytest.fixture
def cluster():
    with control_plane(HOST) as api:
        yield api


@pytest.fixture
def node(cluster, tmp_path):
    with (
        own_podman() as podman,
        Kubelet(cluster, tmp_path / "node", [NAMESPACE, BOTS], Containers(podman)) as kubelet,
    ):
        yield kubelet
        print(kubelet.logs())


@pytest.fixture
def operator(cluster, node, tmp_path, monkeypatch):
    """With the guide's requirements met, and its Secrets made."""
    address, podman = node.runtime.new_address(), node.runtime.podman
    account = ["--env=POSTGRES_USER=leitai", f"--env=POSTGRES_PASSWORD={servers.PASSWORD}"]
    podman("run", "--detach", f"--ip={address}", *account, "postgres:18")
    database = f"postgresql://leitai:{servers.PASSWORD}@{address}/leitai"
    with mock.patch.object(servers, "LOOPBACK", HOST), servers.s3_server() as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        until(lambda: answers(database))
        storage = Storage(tmp_path, database, f"s3://{servers.BUCKET}/ladder")
        operator = Operator.of_cluster(cluster, tmp_path / "operator", storage, VALUES)
        operator.follow("create secret generic leitai ")
        operator.follow("create secret generic leitai-tls")
        yield operator


def test_a_ladder_is_installed_plays_and_is_removed(cluster, node, operator, leitai, tmp_path):
    site, season = install(node, operator)
    # With no quota, runners wait for their first pods.
    until(lambda: probes_of(node, "runner") == [(200, 503)] * 2)
    operator.follow("helm upgrade", "--set bots.quota.pods=8")
    until(lambda: are_ready(node, SERVICES))
    for pod in services_of(node):
        limit = pod.spec["containers"][0]["resources"]["limits"]["memory"]
        assert_confined(node.runtime.podman, pod.process.name, quantity(limit))
    calls_need_tls(node)
    play_through_the_doors(node, leitai, tmp_path / "play.log")

    assert "made by the build" in steps.upload_and_play(site, season)
    kinds = {pod.manifest["metadata"]["labels"][COMPONENT] for pod in node.pods}
    assert kinds == SERVICES | {"migrate", "bot-build", "bot-admit", "bot-match"}
    steps.try_every_language(site, season, leitai)
    targets = {f"leitai-{name}": metrics_addresses(node, name) for name in SERVICES}
    with prometheus_server(tmp_path / "prometheus", targets) as ask:
        assert_scraped(ask, 2 * len(SERVICES))

    # Runners remove their own pods, so the namespace is empty before it is taken away.
    operator.run(f"kubectl -n {NAMESPACE} scale deploy/leitai-runner --replicas 0")
    until(lambda: not node.running("runner") and not cluster.pods(BOTS))
    operator.run(f"helm uninstall leitai -n {NAMESPACE}")
    until(lambda: not cluster.pods(NAMESPACE))
    assert {pod.process.exit_code() for pod in node.pods if pod.namespace == NAMESPACE} == {0}


def test_bots_in_every_language_play_under_gvisor(cluster, node, operator, leitai):
    named = {"metadata": {"name": "gvisor"}, "handler": "runsc"}
    cluster.create({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", **named})
    site, season = install(node, operator, one_of_each(), "--set bots.runtimeClassName=gvisor")
    operator.follow("helm upgrade", "--set bots.quota.pods=8")
    steps.try_every_language(site, season, leitai)
    assert {pod.handler for pod in node.pods if pod.namespace == BOTS} == {"runsc"}


def test_a_metered_ladder_plays_with_no_bots_pods(node, operator):
    site, season = install(node, operator, one_of_each(), "--set metered.only=true,metered.jobs=2")
    assert "hello" in steps.upload_and_play(site, season, steps.METERED_BOT)
    assert {pod.namespace for pod in node.pods} == {NAMESPACE}


def install(node, operator, *flags):
    """Gives the site, and its one season."""
    notes = operator.follow("helm install", " ".join([INSTALL, *flags]))
    until(lambda: are_ready(node, SERVICES - {"runner"}))
    password = operator.run(re.search(r"kubectl .*admin-password.*", notes)[0])
    site = Site(f"http://{node.running('web')[0].address}:7400", password)
    return site, steps.leave_one_quiet_season(site)


def one_of_each():
    return "--set " + ",".join(f"services.{name}.replicas=1" for name in SERVICES)


def answers(database):
    with contextlib.suppress(psycopg.OperationalError), psycopg.connect(database):
        return True


def are_ready(node, services):
    """Whether each has all its replicas, and no others, and they are ready."""
    path = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments"
    listed = node.api.call("GET", path)["items"]
    wanted = {each["metadata"]["labels"][COMPONENT]: each["spec"]["replicas"] for each in listed}
    return all(
        [pod.is_ready for pod in node.running(name)] == [True] * wanted[name] for name in services
    )


def services_of(node):
    return [pod for name in SERVICES for pod in node.running(name)]


def metrics_addresses(node, service):
    """As the chart's ServiceMonitor finds them."""
    return [
        f"{pod.address}:{port['containerPort']}"
        for pod in node.running(service)
        for port in pod.spec["containers"][0]["ports"]
        if port["name"] == "metrics"
    ]


def probes_of(node, service):
    """Each pod's answers to /healthz and /readyz."""
    with contextlib.suppress(httpx.ConnectError):
        return [
            tuple(
                node.prober.get(f"http://{each}/{it}").status_code for it in ("healthz", "readyz")
            )
            for each in metrics_addresses(node, service)
        ]


def calls_need_tls(node):
    podman, ladder = node.runtime.podman, node.running("ladder")[0].process.name
    assert podman("exec", ladder, "leitai", "cartridge", "status").count(" active") == 3
    without = "LEITAI_SERVICE_TLS= leitai cartridge status 2>&1"
    assert "cannot be reached" in podman("exec", ladder, "sh", "-c", without, check=False)


def play_through_the_doors(node, leitai, log):
    """There is no ingress controller here, so each player dials one of the door's pods."""
    command = f"leitai play ants remote remote --referee leitai-referee.{NAMESPACE}.svc:7430"
    command += " --max-turns 5 --replay /tmp/remote.json"
    runner = node.running("runner")[0].process.name
    play = node.runtime.podman.start("exec", runner, *command.split(), *PATIENT, log=log)

    def tickets():
        assert play.poll() is None, log.read_text()
        return re.findall(r"wss://ladder\.example/seat/(\S+)\n", log.read_text())

    until(lambda: len(tickets()) == 2)
    seats = zip(node.running("door"), tickets(), strict=True)
    players = [
        leitai.start("join", "ants", "idle", "--address", f"{door.address}:7440", "--ticket", each)
        for door, each in seats
    ]
    for player in players:
        said = player.communicate()
        assert player.returncode == 0, said
    assert play.wait() == 0, log.read_text()
