"""Stands in for a scheduler and a kubelet: it gives pods' containers to a container runtime.

A real kubelet changes its machine's kernel settings, so it can run only in an emulated guest.
This one evicts nothing, enforces no deadline or network policy, and restarts nothing on a failed
probe. The runtimes are in `kubelet_podman.py` and `kubelet_bubblewrap.py`.
"""

import contextlib
import json
import threading
from concurrent.futures import Future

import httpx

from tests.support.cluster import ApiError
from tests.support.kubelet_names import Names
from tests.support.kubelet_pod import Pod


class Kubelet:
    """Within `with`, it takes on every pod of these namespaces, which need not exist yet."""

    def __init__(self, api, folder, namespaces, runtime):
        self.api, self.folder, self.runtime = api, folder, runtime
        self.pods = []
        """All that it has taken on, in order, whether or not they are gone."""
        folder.mkdir(parents=True, exist_ok=True)
        self.names = Names(folder, self.pods)
        self.prober = httpx.Client(trust_env=False, verify=False)
        self._namespaces = namespaces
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
            pod = Pod(self, manifest, self.runtime.new_address())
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
