"""What holds of the rendered chart, with no cluster."""

import json
import tomllib

import pytest
import yaml

from leitai_common.storage.postgres import MAX_CONNECTIONS
from leitai_runner.pods.template import Template
from tests.deploy.chart import (
    CHART,
    COMPONENT,
    EVERYTHING,
    GATEWAY,
    LEAST,
    METERED,
    SERVICES,
    helm,
    render,
    variables,
)
from tests.deploy.commands import unread
from tests.support.command import ROOT

STORAGE = {"database", "database-ca.crt", "aws-access-key-id", "aws-secret-access-key"}
CALLER = {"token", "ca.crt"}
LISTENER = CALLER | {"tls.crt", "tls.key"}


@pytest.fixture(params=[LEAST, EVERYTHING, METERED], ids=["least", "everything", "metered"])
def chart(request):
    return render(request.param)


def test_every_service_has_replicas_probes_a_budget_and_time_to_drain(chart):
    deployments, budgets = chart.of("Deployment"), chart.of("PodDisruptionBudget")
    autoscalers = chart.of("HorizontalPodAutoscaler")
    assert deployments.keys() == SERVICES
    for name, deployment in deployments.items():
        spec, pod = deployment["spec"], deployment["spec"]["template"]["spec"]
        [container] = pod["containers"]
        if name in autoscalers:
            assert "replicas" not in spec, "an upgrade would undo the autoscaler's work"
            assert autoscalers[name]["spec"]["minReplicas"] == 2
        else:
            assert spec["replicas"] == 2
        assert budgets[name]["spec"]["selector"] == spec["selector"]
        assert budgets[name]["spec"]["maxUnavailable"] == 1
        spread = {each["topologyKey"]: each for each in pod["topologySpreadConstraints"]}
        assert spread["kubernetes.io/hostname"]["labelSelector"] == spec["selector"]
        probes = [container[f"{kind}Probe"] for kind in ("startup", "liveness", "readiness")]
        assert [each["httpGet"]["path"] for each in probes] == ["/healthz", "/healthz", "/readyz"]
        drain = int(variables(container)["LEITAI_DRAIN_SECONDS"])
        assert pod["terminationGracePeriodSeconds"] > drain + 5


def test_every_container_has_resources_and_no_privileges(chart):
    assert chart.containers().keys() == SERVICES | {"migrate", "publish"}
    for container, pod in chart.containers().values():
        assert container["resources"]["requests"].keys() >= {"cpu", "memory"}
        assert "memory" in container["resources"]["limits"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert pod["securityContext"]["runAsNonRoot"]
        assert pod["automountServiceAccountToken"] is (
            "LEITAI_POD_TEMPLATE" in variables(container)
        )
        assert pod["enableServiceLinks"] is False


def test_every_variable_is_one_that_its_command_reads(chart):
    for name, (container, _) in chart.containers().items():
        assert len(variables(container)) == len(container["env"]), name
        assert unread(container["args"], variables(container)) == set(), name
    assert unread(["serve", "door"], ["LEITAI_DATABASE"]) == {"LEITAI_DATABASE"}


def test_a_container_is_given_only_the_secrets_that_it_needs():
    given = {}
    for name, (container, pod) in render(EVERYTHING).containers().items():
        references = [each.get("valueFrom", {}).get("secretKeyRef") for each in container["env"]]
        mounted = {mount["name"] for mount in container["volumeMounts"]}
        for volume in pod["volumes"]:
            if volume["name"] in mounted and "emptyDir" not in volume:
                for source in volume["projected"]["sources"] or ():
                    references += source["secret"]["items"] if "secret" in source else []
        given[name] = {each["key"] for each in references if each}
    assert given == {
        "migrate": {"database", "database-ca.crt"},
        "publish": CALLER | {"publisher.key"},
        "registry": LISTENER | STORAGE | {"trusted-publishers.txt"},
        "cartridge-host": LISTENER | {"trusted-publishers.txt"},
        "referee": LISTENER | {"door-key", "referee.key"},
        "ladder": LISTENER | STORAGE | {"admin-password"},
        "runner": CALLER,
        "web": CALLER,
        "door": {"door-key"},
    }


def test_the_ingress_carries_the_site_and_both_kinds_of_seat():
    chart = render(EVERYTHING)
    services = {each["metadata"]["name"]: each["spec"] for each in chart.of("Service").values()}
    routes = {}
    for ingress in chart.of("Ingress").values():
        [rule] = ingress["spec"]["rules"]
        [path] = rule["http"]["paths"]
        service = services[path["backend"]["service"]["name"]]
        [port] = service["ports"]
        assert port["name"] == path["backend"]["service"]["port"]["name"]
        routes[rule["host"] + path["path"]] = service["selector"][COMPONENT], port["port"]
    assert routes == {
        "ladder.example/": ("web", 7400),
        "ladder.example/leitai.v1.SeatService": ("door", 7440),
        "ladder.example/seat": ("door", 7441),
    }
    assert not render(LEAST).of("Ingress")


def test_a_gateway_gets_one_route_for_all_three_and_nothing_else_changes():
    chart = render(GATEWAY)
    route = chart.of("HTTPRoute")["routes"]["spec"]
    [parent] = route["parentRefs"]
    assert parent.items() >= GATEWAY["ingress"]["gateway"].items()
    assert route["hostnames"] == ["ladder.example"]
    services = {each["metadata"]["name"]: each["spec"] for each in chart.of("Service").values()}
    routes = {}
    for rule in route["rules"]:
        [match], [backend] = rule["matches"], rule["backendRefs"]
        [port] = services[backend["name"]]["ports"]
        assert (backend["port"], rule["timeouts"]) == (port["port"], {"request": "0s"})
        routes[match["path"]["value"]] = port["port"], port["appProtocol"]
    assert routes == {
        "/": (7400, "http"),
        "/leitai.v1.SeatService": (7440, "kubernetes.io/h2c"),
        "/seat": (7441, "kubernetes.io/ws"),
    }
    # So the public addresses and the network policies are those that other tests check.
    assert [each for each in chart if each["kind"] != "HTTPRoute"] == [
        each for each in render(EVERYTHING) if each["kind"] != "Ingress"
    ]


def test_the_defaults_fit_postgresqls_default_connections_even_in_an_upgrade():
    chart, replicas = render(LEAST), 0
    for name, deployment in chart.of("Deployment").items():
        if "LEITAI_DATABASE" in variables(chart.containers()[name][0]):
            replicas += deployment["spec"]["replicas"]
    # Kubernetes does not count a draining pod, so all old pods may run beside the new.
    # A migration has a reader and a writer, and a backup has a reader for each of two services.
    needed = 2 * replicas * MAX_CONNECTIONS + 2 + 2
    max_connections, reserved_for_superusers = 100, 3
    assert needed <= max_connections - reserved_for_superusers
    page = (ROOT / "docs/operators/storage.md").read_text()
    assert f"2 × {replicas} × {MAX_CONNECTIONS} + 4 = {needed}" in page


def test_hosts_scale_on_load_and_runners_on_the_queues_age():
    autoscalers = render(LEAST).of("HorizontalPodAutoscaler")
    [[host], [runner]] = [autoscalers[name]["spec"]["metrics"] for name in sorted(autoscalers)]
    assert host["resource"]["name"] == "cpu"
    metric = runner["external"]["metric"]["name"]
    assert metric == "leitai_ladder_queue_age_seconds"
    # The monitoring's own test shows that a ladder has every metric that an alert uses.
    assert metric in (CHART / "monitoring/alerts.yaml").read_text()


def test_the_alerts_and_the_dashboard_arrive_unchanged():
    chart, folder = render(EVERYTHING), CHART / "monitoring"
    rules = chart.of("PrometheusRule")["alerts"]
    assert rules["spec"] == yaml.safe_load((folder / "alerts.yaml").read_text())
    assert rules["metadata"]["labels"]["release"] == "watch"
    [dashboard] = chart.of("ConfigMap")["dashboard"]["data"].values()
    assert json.loads(dashboard) == json.loads((folder / "dashboard.json").read_text())


def test_the_service_monitor_finds_every_service():
    chart = render(EVERYTHING)
    monitor = chart.of("ServiceMonitor")["metrics"]["spec"]
    [service] = [
        each["spec"]
        for each in chart.of("Service").values()
        if monitor["selector"]["matchLabels"].items() <= each["metadata"]["labels"].items()
    ]
    [port], [endpoint] = service["ports"], monitor["endpoints"]
    assert port["name"] == endpoint["port"]
    for name in SERVICES:
        pod = chart.pods()[name]
        assert service["selector"].items() <= pod["metadata"]["labels"].items()
        assert port["targetPort"] in [
            each["name"] for each in pod["spec"]["containers"][0]["ports"]
        ]


def test_the_bots_pods_are_placed_as_the_values_say():
    pod = render(EVERYTHING).bot_pod()
    assert pod["metadata"]["namespace"] == "arena-bots"
    assert pod["spec"]["containers"][0]["image"] == "images.example:5000/arena/leitai-bots:1.2"
    assert pod["spec"]["runtimeClassName"] == "gvisor"
    assert pod["spec"]["nodeSelector"] == {"pool": "arena"}
    assert pod["spec"]["imagePullSecrets"] == [{"name": "pull"}]


@pytest.mark.parametrize(("values", "own"), [(LEAST, {}), (EVERYTHING, {"a": "b"})])
def test_no_node_autoscaler_may_evict_a_bot_whatever_else_is_annotated(tmp_path, values, own):
    chart, path = render(values), tmp_path / "pod.yaml"
    path.write_text(yaml.safe_dump(chart.bot_pod()))
    wanted = {
        "karpenter.sh/do-not-disrupt": "true",
        "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
    }
    pod = Template(path, "runner").manifest("bot", "match", 64, b"secret")
    assert pod["metadata"]["annotations"].items() >= (wanted | own).items()
    for name in ("migrate", "referee"):
        assert chart.pods()[name]["metadata"]["annotations"].items() >= own.items()


def test_metered_only_runners_have_nothing_of_bots_pods_and_room_for_bots_of_their_own():
    chart = render(METERED)
    assert {each["metadata"]["namespace"] for each in chart if each["kind"] != "Namespace"} == {
        "arena"
    }
    assert not chart.of("Namespace", "Role", "RoleBinding", "ResourceQuota")
    assert "runner" not in chart.of("ConfigMap")
    for word in ("leitai-bots", "configMap", "LEITAI_POD", "admission"):
        assert word not in json.dumps([chart.pods(), chart.of("NetworkPolicy")])
    runner, pod = chart.containers()["runner"]
    assert (pod["runtimeClassName"], runner["resources"]["requests"]["cpu"]) == ("gvisor", "4")
    assert variables(runner).items() >= {"LEITAI_METERED_ONLY": "true", "LEITAI_JOBS": "3"}.items()
    assert variables(chart.containers()["ladder"][0])["LEITAI_METERED_ONLY"] == "true"


def test_the_longest_release_name_leaves_room_for_every_name():
    names = [each["metadata"]["name"] for each in render(LEAST, release="x" * 53)]
    assert max(map(len, names)) <= 63


def test_the_chart_names_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert render(LEAST).containers()["web"][0]["image"] == f"images.example/leitai:{version}"
    assert f"/leitai:{version} " in (ROOT / "docs/operators/guide.md").read_text()


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ("image.registry=", "--set image.registry="),
        ("storage.blobs=", "--set storage.blobs=s3://"),
        ("storage.blobs=bucket", "/storage/blobs"),
        ("services.referee.replica=3", "'replica' not allowed"),
        ("ingress.host=https://ladder.example", "/ingress/host"),
        ("ingress.host=a.example,ingress.gateway.name=a", "which names its HTTPS listener"),
        (
            "ingress.host=a,ingress.gateway.name=a,ingress.gateway.sectionName=a,ingress.className=a",
            "Clear ingress.className",
        ),
        ("bots.namespace=arena", "Set bots.namespace to another"),
        ("metered.only=true,bots.runtimeClassName=gvisor", "to services.runner.runtimeClassName"),
        ("services.runner.replicas=11", "Raise services.runner.autoscaling.maxReplicas"),
        ("services.web.env.LEITAI_TOKEN=x", "It is the key token of the Secret"),
    ],
)
def test_a_wrong_value_is_named(setting, told):
    done = helm("template", "leitai", CHART, "-n", "arena", "--set", setting, values=LEAST)
    assert done.returncode
    assert told in done.stderr


def test_only_the_hosts_and_the_publisher_get_outside_engines():
    assert "engine" not in json.dumps(render(LEAST).pods()).lower()
    containers = render(LEAST | {"engines": ["tanks", "cards/snap(decks=2)"]}).containers()
    for name, (container, _) in containers.items():
        has_engines = name in ("cartridge-host", "publish")
        assert ("/leitai-engines:" in container["image"]) == has_engines
        named = variables(container).get("LEITAI_ENGINE")
        assert named == ("tanks cards/snap(decks=2)" if has_engines else None)
        assert unread(container["args"], variables(container)) == set()
