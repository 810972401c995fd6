"""The chart on a real API server, whose controllers make its pods. Nothing runs them here."""

import copy
from types import SimpleNamespace

import pytest

from tests.deploy.chart import CHART, COMPONENT, EVERYTHING, LEAST, SERVICES, helm, render
from tests.deploy.custom_resources import define
from tests.support.cluster import ApiError
from tests.support.command import wait_until

pytestmark = pytest.mark.slow
KEYS = (
    "admin-password",
    "database",
    "door-key",
    "publisher.key",
    "referee.key",
    "token",
    "trusted-publishers.txt",
)


@pytest.fixture(scope="session")
def install(cluster, tmp_path_factory):
    for kind in ("ServiceMonitor", "PrometheusRule"):
        define(cluster, "monitoring.coreos.com", kind)
    priority = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 1}
    cluster.ensure({**priority, "metadata": {"name": "arena"}})
    kubeconfig = cluster.write_kubeconfig(tmp_path_factory.mktemp("helm") / "kubeconfig")

    def install(namespace, values):
        arguments = ("install", "leitai", CHART, "-n", namespace, "--no-hooks")
        return helm(*arguments, values=values, kubeconfig=kubeconfig)

    return install


@pytest.fixture(scope="module", params=[LEAST, EVERYTHING], ids=["least", "everything"])
def release(request, cluster, install):
    namespace = cluster.namespace()
    cluster.secret(namespace, "leitai", dict.fromkeys(KEYS, "x"))
    cluster.secret(namespace, "leitai-tls", dict.fromkeys(("ca.crt", "tls.crt", "tls.key"), "x"))
    done = install(namespace, request.param)
    assert (done.returncode, done.stderr) == (0, "")
    chart = render(request.param, namespace)
    # Helm would wait for them to finish.
    for each in chart:
        if "helm.sh/hook" in (each["metadata"].get("annotations") or ()):
            cluster.create(each)
    accounts = f"/api/v1/namespaces/{namespace}-bots/serviceaccounts"
    wait_until(lambda: cluster.call("GET", accounts)["items"])
    return SimpleNamespace(namespace=namespace, bots=f"{namespace}-bots", chart=chart)


def a_pod(release):
    """One that `restricted` admits, and that needs nothing of its namespace."""
    spec = copy.deepcopy(release.chart.pods()["door"]["spec"])
    del spec["serviceAccountName"]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "tried"}, "spec": spec}


def test_every_pod_is_admitted_as_restricted(cluster, release):
    def made():
        pods = cluster.pods(release.namespace)
        return sorted(pod["metadata"]["labels"][COMPONENT] for pod in pods)

    wait_until(lambda: made() == sorted([*SERVICES, *SERVICES, "migrate"]))


def test_both_namespaces_refuse_a_pod_that_is_not_restricted(cluster, release):
    pod = a_pod(release)
    del pod["spec"]["securityContext"]["seccompProfile"]
    for namespace in (release.namespace, release.bots):
        with pytest.raises(ApiError, match=r"violates PodSecurity.*restricted.*seccompProfile"):
            cluster.create(pod, namespace, dryRun="All")


def test_the_runner_may_keep_bots_pods_and_nobody_may_do_more(cluster, release):
    def rights(account, namespace):
        review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectRulesReview"}
        with cluster.acting_as(release.namespace, account) as api:
            answer = api.create({**review, "metadata": {}, "spec": {"namespace": namespace}})
        return {
            (resource, verb)
            for rule in answer["status"]["resourceRules"]
            for resource in rule["resources"]
            for verb in rule["verbs"]
            if not resource.startswith("selfsubject")
        }

    granted = {
        (name, namespace): found
        for name in SERVICES
        for namespace in (release.namespace, release.bots, "default")
        if (found := rights(f"leitai-{name}", namespace))
    }
    verbs = ("create", "get", "list", "delete")
    assert granted == {("runner", release.bots): {("pods", verb) for verb in verbs}}

    quota = f"/api/v1/namespaces/{release.bots}/resourcequotas/leitai-bots"
    wait_until(lambda: cluster.call("GET", quota)["status"].get("used"))
    with cluster.acting_as(release.namespace, "leitai-runner") as runner:
        runner.create(a_pod(release), release.bots)
        runner.call("DELETE", f"/api/v1/namespaces/{release.bots}/pods/tried")
        with pytest.raises(ApiError, match="cannot create resource"):
            runner.create(a_pod(release), release.namespace)
        with pytest.raises(ApiError, match="cannot get resource"):
            runner.call("GET", f"/api/v1/namespaces/{release.namespace}/secrets/leitai")


def test_a_secret_that_lacks_keys_stops_the_install_and_says_which(cluster, install):
    namespace = cluster.namespace()
    assert f"a Secret leitai with the keys {', '.join(KEYS)}." in install(namespace, LEAST).stderr
    cluster.secret(namespace, "leitai", dict.fromkeys(KEYS[1:], "x"))
    told = install(namespace, LEAST).stderr
    assert "with the keys admin-password. Make it with `kubectl create secret`" in told
