"""What the other tests take on trust from the stand-in kubelet."""

import pytest

from tests.support.command import wait_until
from tests.support.kubelet import Kubelet

pytestmark = pytest.mark.slow

SCRIPT = """
trap 'echo told to stop; exit 3' TERM
echo "pid $$$$, user `id -u`, $GREETING, `cat /shared/first`, `python -c 'import leitai; print(1)'`"
touch /file || echo read-only
cat /private/word || echo unreadable
while :; do sleep 0.05; done
"""


def test_a_container_has_what_its_manifest_gives_it_and_no_more(cluster, tmp_path):
    namespace = cluster.namespace("baseline")
    cluster.secret(namespace, "words", {"word": "hello"})
    shared = {"name": "shared", "mountPath": "/shared"}
    first = {"command": ["sh", "-c", "echo prepared >/shared/first"], "volumeMounts": [shared]}
    main = {
        "command": ["sh", "-c", SCRIPT],
        "env": [
            {"name": "WORD", "valueFrom": {"secretKeyRef": {"name": "words", "key": "word"}}},
            {"name": "IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}},
            {"name": "GREETING", "value": "$(WORD) from $(IP)"},
        ],
        "volumeMounts": [shared, {"name": "private", "mountPath": "/private"}],
        "securityContext": {"readOnlyRootFilesystem": True},
    }
    spec = {
        "initContainers": [{"name": "first", "image": "leitai:1", **first}],
        "containers": [{"name": "main", "image": "leitai:1", **main}],
        "volumes": [
            {"name": "shared", "emptyDir": {}},
            {"name": "private", "secret": {"secretName": "words", "defaultMode": 0o400}},
        ],
    }
    with Kubelet(cluster, tmp_path, [namespace]) as node:
        manifest = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "one"}, "spec": spec}
        cluster.create(manifest, namespace)
        wait_until(lambda: "unreadable" in node.logs())
        [pod] = node.pods
        assert f"pid 1, user 10001, hello from {pod.address}, prepared, 1\n" in pod.log()
        assert "read-only\n" in pod.log()
        wait_until(lambda: cluster.pods(namespace)[0]["status"]["phase"] == "Running")

        cluster.call("DELETE", f"/api/v1/namespaces/{namespace}/pods/one")
        wait_until(lambda: not cluster.pods(namespace))
        assert pod.log().endswith("told to stop\n")
