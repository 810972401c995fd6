"""A namespace for bots at a real API server, and a runner's account that has only its Role."""

import os

import pytest
import yaml

from leitai_runner.fake_referee import serve_fake_referees
from leitai_runner.pods.backend import PodBackend
from leitai_runner.pods.cluster import VERBS, open_cluster
from leitai_runner.pods.template import Template
from leitai_runner.runtimes.custom import find_runtimes
from tests.support.command import wait_until
from tests.support.kubelet import Kubelet
from tests.support.kubelet_bubblewrap import Bubblewrap
from tests.support.kubelet_podman import Containers
from tests.support.podman import own_podman

_RBAC = "rbac.authorization.k8s.io"


@pytest.fixture(autouse=True, params=os.environ.get("TEST_RUNTIMES", "bubblewrap").split())
def runtime(request, monkeypatch):
    """`scripts/test-containers` asks for real containers, under runc and runsc."""
    if request.param == "bubblewrap":
        yield Bubblewrap()
        return
    monkeypatch.setattr("leitai_cli.local_services.LOOPBACK", Containers.host)
    with own_podman() as podman:
        yield Containers(podman, request.param)


@pytest.fixture
def namespace(cluster):
    return cluster.namespace("restricted")


@pytest.fixture
def grant(cluster, namespace, tmp_path, monkeypatch):
    """Puts this process where the runner's pod would be."""

    def give(verbs=VERBS):
        named, rule = {"name": "runner"}, {"apiGroups": [""], "resources": ["pods"], "verbs": verbs}
        bound = {
            "roleRef": {"apiGroup": _RBAC, "kind": "Role", **named},
            "subjects": [{"kind": "ServiceAccount", **named}],
        }
        for version, kind, rest in (
            ("v1", "ServiceAccount", {}),
            (f"{_RBAC}/v1", "Role", {"rules": [rule]}),
            (f"{_RBAC}/v1", "RoleBinding", bound),
        ):
            cluster.create(
                {"apiVersion": version, "kind": kind, "metadata": named, **rest}, namespace
            )
        with cluster.acting_as(namespace, "runner") as api:
            wait_until(lambda: api.http.get(f"/api/v1/namespaces/{namespace}/pods").is_success)
            (tmp_path / "token").write_text(api.token)
        settings = "kubernetes_asyncio.config.incluster_config"
        monkeypatch.setattr(f"{settings}.SERVICE_TOKEN_FILENAME", str(tmp_path / "token"))
        monkeypatch.setattr(f"{settings}.SERVICE_CERT_FILENAME", str(cluster.ca_file))
        monkeypatch.setenv("KUBERNETES_SERVICE_HOST", cluster.http.base_url.host)
        monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(cluster.http.base_url.port))

    return give


@pytest.fixture
def template(namespace, runtime, tmp_path):
    """Writes one, and gives its path."""

    def write(image=runtime.image, variables=(), **spec):
        metadata = {"namespace": namespace, "labels": {"team": "ours"}}
        env = [{"name": name, "value": value} for name, value in dict(variables).items()]
        told = {
            "metadata": metadata,
            "spec": {"containers": [{"image": image, "env": env}], **spec},
        }
        (tmp_path / "pod.yaml").write_text(yaml.safe_dump(told))
        return tmp_path / "pod.yaml"

    return write


@pytest.fixture
def node(cluster, namespace, runtime, tmp_path):
    with Kubelet(cluster, tmp_path / "node", [namespace], runtime) as kubelet:
        yield kubelet
        print(kubelet.logs())


@pytest.fixture
async def pods(grant, namespace, runtime, template):
    """They are never scheduled, unless the test has a `node` too."""
    grant()
    async with open_cluster(namespace) as api, serve_fake_referees(runtime.host, 0) as door:
        yield PodBackend(api, Template(template(), "one"), door, [0, 1], find_runtimes(None))
