"""Remote seats through a real Traefik, which reads the chart's routes from a real API server.

Each test outlasts Traefik's 60 s limit, so CI does not collect them. scripts/test-containers runs
them, in a network of their own.
"""

import contextlib
import http.server
import re
import ssl
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import httpx
import pytest
import trustme
import yaml

from tests.deploy.chart import LEAST, render, variables
from tests.deploy.custom_resources import define
from tests.support.cluster import control_plane
from tests.support.command import PATIENT, ROOT, wait_until
from tests.support.hosting import Host
from tests.support.podman import HOST
from tests.support.services import start_services
from tools import toolchain

pytestmark = pytest.mark.timeout(400)

PAGE = (ROOT / "docs/operators/kubernetes.md").read_text()
GATEWAY, VALUES = map(
    yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE.partition("## The ingress")[2], re.S)[:2]
)
SETTINGS = re.findall(r"`(--entryPoints\.\S+)`", PAGE)
BY_GATEWAY = {"host": "localhost", "gateway": VALUES["ingress"]["gateway"]}
BY_INGRESS = {"host": "localhost", "tlsSecretName": "certificate"}
PROVIDERS = {
    "gateway": (BY_GATEWAY, ["--providers.kubernetesGateway"]),
    "ingress": (BY_INGRESS, ["--providers.kubernetesIngress", "--entryPoints.websecure.http.tls"]),
}
WATCHED = (
    *("GatewayClass", "Gateway", "ListenerSet", "ReferenceGrant", "BackendTLSPolicy"),
    *("HTTPRoute", "GRPCRoute", "TLSRoute"),
)
LONG_SECONDS, TICK_MS = 70, 200
LOST = "The connection is lost"


class Site(http.server.BaseHTTPRequestHandler):
    """Stands where the web service would, to show what is routed there."""

    def do_GET(self):
        self.send_response(204)
        self.end_headers()


@pytest.fixture(scope="module")
def edge(tmp_path_factory):
    """A cluster with the manual's Gateway, and the authority that signed its certificate."""
    folder, authority = tmp_path_factory.mktemp("edge"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.crt")
    issued = authority.issue_cert("localhost")
    pair = {"tls.crt": issued.cert_chain_pems[0], "tls.key": issued.private_key_pem}
    with control_plane() as cluster, http.server.HTTPServer((HOST, 7400), Site) as site:
        kubeconfig = cluster.write_kubeconfig(folder / "kubeconfig")

        def kubectl(*arguments, given=()):
            command = [toolchain.which("kubectl"), f"--kubeconfig={kubeconfig}", *arguments]
            subprocess.run(command, input=yaml.safe_dump_all(given), text=True, check=True)

        for kind in WATCHED:
            scope = "Cluster" if kind == "GatewayClass" else "Namespaced"
            define(cluster, "gateway.networking.k8s.io", kind, scope, ("v1", "v1beta1"))
        for namespace in ("edge", "leitai"):
            kubectl("create", "namespace", namespace)
            cluster.secret(
                namespace, "certificate", {k: v.bytes().decode() for k, v in pair.items()}
            )
        traefik = {"controllerName": "traefik.io/gateway-controller"}
        named = {"kind": "GatewayClass", "metadata": {"name": "traefik"}, "spec": traefik}
        kubectl("create", "-f", "-", given=[GATEWAY | named, GATEWAY])
        threading.Thread(target=site.serve_forever).start()
        yield SimpleNamespace(kubectl=kubectl, kubeconfig=kubeconfig, ca=folder / "ca.crt")
        site.shutdown()


def endpoints_of(service):
    """What a controller would make for the Service, if its pod were this machine."""
    name, [port] = service["metadata"]["name"], service["spec"]["ports"]
    labels = {"kubernetes.io/service-name": name}
    return {
        "apiVersion": "discovery.k8s.io/v1",
        "kind": "EndpointSlice",
        "metadata": {"name": name, "namespace": "leitai", "labels": labels},
        "addressType": "IPv4",
        "endpoints": [{"addresses": [HOST], "conditions": {"ready": True}}],
        "ports": [port],
    }


@contextlib.contextmanager
def traefik(edge, chart, flags):
    services = [chart.of("Service")[name] for name in ("site", "grpc", "websocket")]
    made = [*services, *map(endpoints_of, services), *chart.of("HTTPRoute", "Ingress").values()]
    edge.kubectl("create", "-f", "-", given=made)
    command = [toolchain.which("traefik"), "--entryPoints.websecure.address=127.0.0.1:443", *flags]
    command.append("--global.checkNewVersion=false")
    trust = ssl.create_default_context(cafile=edge.ca)

    def serves_the_site():
        with contextlib.suppress(httpx.HTTPError):
            answer = httpx.get("https://localhost/seasons", verify=trust, trust_env=False)
            return answer.status_code == 204

    with subprocess.Popen(command, env={"KUBECONFIG": str(edge.kubeconfig)}) as process:
        try:
            wait_until(serves_the_site, 60)
            yield
        finally:
            process.kill()
            edge.kubectl("delete", "-f", "-", given=made)


def play_long_matches(leitai, edge, provider, settings):
    """Each has a gRPC seat and a WebSocket seat. Gives what `join` said in each, and its replay."""
    values, flags = PROVIDERS[provider]
    chart = render(LEAST | {"ingress": values}, "leitai")
    told = variables(chart.containers()["referee"][0])
    leitai.variables |= {name: told[name] for name in ("LEITAI_DOOR_ADDRESS", "LEITAI_DOOR_URL")}
    services = start_services(leitai, "skirmish")
    referees = services.referee.addresses["bots"]
    door = leitai.serve("door", "--bind", HOST, "--port", 7440, "--referees", referees)

    with traefik(edge, chart, [*flags, *settings]), contextlib.ExitStack() as stack:

        def by_grpc(host, seat):
            return leitai.start(*host.join_command(seat, "idle"), "--ca", edge.ca)

        def by_websocket(host, seat):
            command = [sys.executable, ROOT / "examples/websocket_bot.py", host.seats[seat].url]
            client = subprocess.Popen(command, env={"SSL_CERT_FILE": str(edge.ca)})
            stack.callback(stack.enter_context(client).kill)
            return client

        def host(*terms):
            # The WebSocket client never says that it is ready.
            terms = *terms, "--startup-ms", 100, *services.remote
            return Host(leitai, "skirmish", "remote", "remote", *terms)

        ticks = LONG_SECONDS * 1000 // TICK_MS
        busy = host("--realtime", "--tick-ms", TICK_MS, "--max-turns", ticks)
        idle_grpc, idle_websocket = (host("--max-turns", 5, *PATIENT) for _ in range(2))
        joins = {"busy": by_grpc(busy, 0), "idle": by_grpc(idle_grpc, 0)}
        clients = [by_websocket(busy, 1), by_websocket(idle_websocket, 1)]
        metrics = door.addresses["metrics"]
        wait_until(lambda: "leitai_door_seats 4.0" in httpx.get(metrics, trust_env=False).text)
        time.sleep(LONG_SECONDS)
        clients += [by_websocket(idle_grpc, 1), by_grpc(idle_websocket, 0)]
        replays = [each.replay() for each in (busy, idle_grpc, idle_websocket)]
        said = {name: each.communicate()[1] for name, each in joins.items()}
        assert [each.wait() for each in (*clients, *joins.values())] == [0] * 6
    assert [each["turns"] for each in replays] == [ticks, 5, 5]
    strikes = [turn["strike"] for each in replays for tick in each["ticks"] for turn in tick]
    print(said, list(filter(None, strikes)))
    return said, strikes


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_documented_settings_hold_every_stream(leitai, edge, provider):
    said, strikes = play_long_matches(leitai, edge, provider, SETTINGS)
    assert [name for name in said if LOST in said[name]] == []
    assert "disconnected" not in strikes


def test_without_them_grpc_seats_are_cut_and_rejoin(leitai, edge):
    said, _ = play_long_matches(leitai, edge, "gateway", [])
    assert [name for name in said if LOST in said[name]] == ["busy", "idle"]
