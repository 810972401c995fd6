"""The chart as Helm renders it."""

import functools
import json
import subprocess

import yaml

from tests.support.command import ROOT
from tools import toolchain

CHART = ROOT / "deploy/helm/leitai"
SERVICES = {"cartridge-host", "door", "ladder", "referee", "registry", "runner", "web"}
COMPONENT = "app.kubernetes.io/component"
LEAST = {"image": {"registry": "images.example"}, "storage": {"blobs": "s3://bucket/prefix"}}

_PLACED = {
    "nodeSelector": {"pool": "arena"},
    "tolerations": [{"key": "arena", "operator": "Exists"}],
    "priorityClassName": "arena",
}
EVERYTHING = {
    "image": {"registry": "images.example:5000/arena/", "tag": "1.2", "pullSecrets": ["pull"]},
    "storage": {
        "blobs": "s3://bucket/prefix",
        "endpoint": "https://s3.example:9000",
        "serviceAccountAnnotations": {"cloud.example/role": "arena"},
    },
    "tls": {"secretName": "leitai-tls"},
    "drainSeconds": 45,
    "services": {
        "referee": {**_PLACED, "podAnnotations": {"a": "b"}, "env": {"LEITAI_MAX_MATCHES": "9"}}
    },
    "migration": {**_PLACED, "podAnnotations": {"a": "b"}},
    "bots": {
        **_PLACED,
        "runtimeClassName": "gvisor",
        "quota": {"requests.cpu": 64},
        "podAnnotations": {"a": "b"},
    },
    "ingress": {"host": "ladder.example", "className": "edge", "tlsSecretName": "edge"},
    "networkPolicy": {
        "visitors": {"peers": [{"ipBlock": {"cidr": "192.0.2.1/32"}}]},
        "database": {"peers": [{"ipBlock": {"cidr": "192.0.2.2/32"}}], "ports": [6432]},
        "s3": {"peers": [{"ipBlock": {"cidr": "192.0.2.3/32"}}]},
        "apiServer": {"peers": [{"ipBlock": {"cidr": "192.0.2.4/32"}}], "ports": [6443]},
    },
    "monitoring": {
        "serviceMonitor": True,
        "prometheusRule": True,
        "dashboard": True,
        "labels": {"release": "watch"},
    },
}
METERED = {name: it for name, it in EVERYTHING.items() if name != "bots"} | {
    "metered": {"only": True, "jobs": 3},
    "services": {"runner": {"runtimeClassName": "gvisor"}},
}
_LISTENER = {"name": "public", "namespace": "edge", "sectionName": "https"}
GATEWAY = EVERYTHING | {"ingress": {"host": "ladder.example", "gateway": _LISTENER}}


def helm(*arguments, values=None, kubeconfig="/dev/null"):
    given = ("--values", "-") if values else ()
    return subprocess.run(
        [toolchain.which("helm"), *arguments, *given],
        input=json.dumps(values),
        env={"KUBECONFIG": str(kubeconfig), "HOME": "/nonexistent", "KUBECACHEDIR": "/dev/null"},
        capture_output=True,
        text=True,
    )


def render(values, namespace="arena", release="leitai"):
    return _render(json.dumps(values), namespace, release)


@functools.cache
def _render(values, namespace, release):
    done = helm("template", release, CHART, "-n", namespace, values=json.loads(values))
    assert done.returncode == 0, done.stderr
    return Rendered(each for each in yaml.safe_load_all(done.stdout) if each)


class Rendered(list):
    def of(self, *kinds):
        """By component."""
        found = [each for each in self if each["kind"] in kinds]
        named = {each["metadata"]["labels"][COMPONENT]: each for each in found}
        assert len(named) == len(found)
        return named

    def pods(self):
        workloads = self.of("Deployment", "Job")
        return {name: each["spec"]["template"] for name, each in workloads.items()}

    def containers(self):
        """Each with its pod's specification, by its name."""
        return {
            container["name"]: (container, pod["spec"])
            for pod in self.pods().values()
            for container in pod["spec"].get("initContainers", []) + pod["spec"]["containers"]
        }

    def bot_pod(self):
        return yaml.safe_load(self.of("ConfigMap")["runner"]["data"]["pod.yaml"])


def variables(container):
    """Those that are not plain text have the value None."""
    return {entry["name"]: entry.get("value") for entry in container["env"]}
