"""Stands in for a node: it runs pods' real commands as local processes, each in a sandbox.

A container sees its image, its volumes and its variables, and nothing else. Pods share the
machine's loopback, where each has an address of its own. Resource limits, deadlines, seccomp
profiles and network policies are not enforced, and a failed probe restarts nothing.
"""

import contextlib
import ipaddress
import json
import secrets
import threading
from concurrent.futures import Future

import httpx

from tests.support import kubelet_images
from tests.support.cluster import ApiError
from tests.support.kubelet_names import Names
from tests.support.kubelet_pod import Pod


class Kubelet:
    """Within `with`, it takes on every pod of these namespaces, which need not exist yet."""

    def __init__(self, api, folder, namespaces, images=None):
        self.api, self.folder = api, folder
        self.images = images or kubelet_images.images()
        self.pods = []
        """All that it has taken on, in order, whether or not they are gone."""
        folder.mkdir(parents=True, exist_ok=True)
        self.names = Names(folder, self.pods)
        self.prober = httpx.Client(trust_env=False, verify=False)
        self._namespaces = namespaces
        self._first_address = ipaddress.ip_address(
            f"127.{1 + secrets.randbelow(250)}.{secrets.randbelow(250)}.1"
        )
        self._by_id = {}
        self._lives = []
        self._stopping = threading.Event()

    def __enter__(self):
        self._watch = _in_a_thread(self._watch_pods)
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        self._watch.exception()
        for pod in self.pods:
            pod.end(0)
        with contextlib.closing(self.prober):
            for each in (*self._lives, self._watch):
                each.result()

    def running(self, component):
        """The pods that are still there, by their label `app.kubernetes.io/component`."""
        label = ("app.kubernetes.io/component", component)
        return [
            pod
            for pod in self.pods
            if not pod.is_gone and label in pod.manifest["metadata"].get("labels", {}).items()
        ]

    def logs(self):
        return "".join(f"--- {pod.name}\n{pod.log()[-4000:]}" for pod in self.pods)

    def _watch_pods(self):
        listed = self.api.call("GET", "/api/v1/pods")
        for manifest in listed["items"]:
            self._notice("ADDED", manifest)
        version = listed["metadata"]["resourceVersion"]
        while not self._stopping.is_set():
            self.names.refresh(self.api.call("GET", "/api/v1/services")["items"])
            asked = {"watch": "true", "resourceVersion": version, "timeoutSeconds": 1}
            asked["allowWatchBookmarks"] = "true"
            with self.api.http.stream("GET", "/api/v1/pods", params=asked) as response:
                for event in map(json.loads, response.iter_lines()):
                    version = event["object"]["metadata"]["resourceVersion"]
                    self._notice(event["type"], event["object"])

    def _notice(self, change, manifest):
        metadata = manifest["metadata"]
        if metadata.get("namespace") not in self._namespaces:
            return
        is_ending = change == "DELETED" or "deletionTimestamp" in metadata
        if pod := self._by_id.get(metadata["uid"]):
            if is_ending:
                pod.end(0 if change == "DELETED" else metadata["deletionGracePeriodSeconds"])
        elif not is_ending and self._bind(metadata):
            pod = Pod(self, manifest, str(self._first_address + len(self.pods)))
            self._by_id[metadata["uid"]] = pod
            self.pods.append(pod)
            self._lives.append(_in_a_thread(pod.live))

    def _bind(self, metadata):
        """The scheduler's part. A pod that is on no node is deleted with no grace."""
        path = "/api/v1/namespaces/{namespace}/pods/{name}/binding".format(**metadata)
        binding = {"metadata": {"name": metadata["name"]}, "target": {"name": "stand-in"}}
        try:
            return self.api.call("POST", path, binding)
        except ApiError as error:
            if error.status not in (404, 409):
                raise


def _in_a_thread(work):
    outcome = Future()

    def run():
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)
            raise

    threading.Thread(target=run, daemon=True).start()
    return outcome
