"""Works out what the policies allow, by Kubernetes' rules. Nothing here enforces them."""

import ipaddress
import itertools
import re
from typing import NamedTuple

import pytest

from tests.deploy.chart import COMPONENT, EVERYTHING, LEAST, METERED, SERVICES, render, variables

BOTS = ("bot-build", "bot-admit", "bot-match")
OUTSIDE = {"ingress": 1, "database": 2, "s3": 3, "api-server": 4, "internet": 99}
PORTS = (53, 80, 443, 5432, 6432, 6443, 9000, *range(7400, 7480))


class End(NamedTuple):
    namespace: str | None
    labels: dict
    address: str = "10.0.0.1"


def ends(chart):
    bot = render(EVERYTHING).bot_pod()["metadata"]
    return {
        **{name: End("arena", pod["metadata"]["labels"]) for name, pod in chart.pods().items()},
        **{name: End(bot["namespace"], bot["labels"] | {COMPONENT: name}) for name in BOTS},
        **{name: End(None, {}, f"192.0.2.{last}") for name, last in OUTSIDE.items()},
        "dns": End("kube-system", {"k8s-app": "kube-dns"}),
        "prometheus": End("monitoring", {}),
        # The labels alone must not be enough.
        "namesake": End("other", chart.pods()["runner"]["metadata"]["labels"]),
    }


def selects(selector, labels):
    assert selector.keys() <= {"matchLabels"}
    return selector.get("matchLabels", {}).items() <= labels.items()


def is_peer(peer, end):
    if "ipBlock" in peer:
        return ipaddress.ip_address(end.address) in ipaddress.ip_network(peer["ipBlock"]["cidr"])
    return (
        end.namespace is not None
        and selects(peer["namespaceSelector"], {"kubernetes.io/metadata.name": end.namespace})
        and selects(peer.get("podSelector", {}), end.labels)
    )


def open_ports(chart, own, direction, other):
    """None if no policy restricts it. A rule that lists no peers, or no ports, allows any."""
    policies = [
        each["spec"]
        for each in chart.of("NetworkPolicy").values()
        if each["metadata"]["namespace"] == own.namespace
        and selects(each["spec"]["podSelector"], own.labels)
        and direction.title() in each["spec"]["policyTypes"]
    ]
    if not policies:
        return None
    ports = set()
    for rule in (rule for policy in policies for rule in policy.get(direction) or ()):
        peers = rule.get("to" if direction == "egress" else "from")
        if not peers or any(is_peer(peer, other) for peer in peers):
            ports |= {each["port"] for each in rule.get("ports") or ()} or set(PORTS)
    return ports


def allowed(chart):
    flows = set()
    for (a, source), (b, target) in itertools.product(ends(chart).items(), repeat=2):
        both = (
            open_ports(chart, source, "egress", target),
            open_ports(chart, target, "ingress", source),
        )
        if guards := [each for each in both if each is not None]:
            flows |= {(a, b, port) for port in set.intersection(*guards)}
    return flows


def dialled(chart):
    """From the addresses that containers are given, by way of the Services that they name."""
    services = {each["metadata"]["name"]: each["spec"] for each in chart.of("Service").values()}
    for name, pod in chart.pods().items():
        for container in pod["spec"].get("initContainers", []) + pod["spec"]["containers"]:
            for value in variables(container).values():
                if found := re.fullmatch(r"([\w-]+)\.arena\.svc:(\d+)", value or ""):
                    yield name, services[found[1]]["selector"][COMPONENT], int(found[2])


def port_of(chart, service, name):
    container, _ = chart.containers()[service]
    return next(each["containerPort"] for each in container["ports"] if each["name"] == name)


@pytest.mark.parametrize("values", [EVERYTHING, METERED], ids=["pods", "metered"])
def test_they_allow_what_is_needed_and_nothing_else(values):
    chart = render(values)
    needed = {
        *dialled(chart),
        *[(name, "dns", 53) for name in chart.pods()],
        *[("prometheus", name, port_of(chart, name, "metrics")) for name in SERVICES],
        *[(name, "database", 6432) for name in ("migrate", "registry", "ladder")],
        *[(name, "s3", 9000) for name in ("registry", "ladder")],
        ("ingress", "web", 7400),
        ("ingress", "door", 7440),
        ("ingress", "door", 7441),
    }
    for_pods = {
        ("runner", "api-server", 6443),
        *[("runner", name, 7470) for name in BOTS],
        ("bot-match", "referee", 7432),
        ("bot-admit", "runner", 7461),
    }
    assert allowed(chart) == needed | (for_pods if values is EVERYTHING else set())


def test_by_default_a_bot_still_reaches_only_its_seat():
    flows = {flow for flow in allowed(render(LEAST)) if flow[0] in BOTS}
    assert flows == {("bot-match", "referee", 7432), ("bot-admit", "runner", 7461)}


@pytest.mark.parametrize(("endpoint", "port"), [("", 443), ("http://s3", 80), ("https://s3/", 443)])
def test_the_port_of_s3_follows_its_endpoint(endpoint, port):
    chart = render(LEAST | {"storage": LEAST["storage"] | {"endpoint": endpoint}})
    found = ends(chart)
    assert open_ports(chart, found["ladder"], "egress", found["s3"]) == {5432, port}
