"""One pod's life: its init containers, its container, their probes, and its end."""

import contextlib
import dataclasses
import datetime
import math
import signal
import threading
import time
from pathlib import Path

import httpx

from tests.support.cluster import ApiError
from tests.support.kubelet_inputs import Inputs, MissingError, expand

_PROBE_SECONDS = 0.5
_RESTART_SECONDS = 1


@dataclasses.dataclass
class Container:
    """What a runtime is told to run."""

    image: str
    command: list[str]
    """If it is empty, the image's entry point is run."""
    arguments: list[str]
    workdir: str | None
    variables: dict[str, str]
    shown: dict[str, Path]
    """What is mounted read-only, by its path in the container."""
    writable: dict[str, Path]
    security: dict
    limits: dict[str, str]


class Pod:
    def __init__(self, node, manifest, address):
        self.manifest, self.address = manifest, address
        self.name, self.namespace = (manifest["metadata"][key] for key in ("name", "namespace"))
        self.uid = manifest["metadata"]["uid"]
        self.folder = node.folder / self.uid
        self.folder.mkdir()
        self.is_ready = self.is_gone = False
        self.process = None
        self._node, self.spec = node, manifest["spec"]
        self.hostname = self.spec.get("hostname", self.name)
        self._inputs = Inputs(node.api, manifest, address)
        self._path = f"/api/v1/namespaces/{self.namespace}/pods/{self.name}"
        self._states = {}
        self._reason = None
        self._ending = threading.Event()
        self._kill_at = math.inf

    def log(self):
        """What all its containers have written."""
        path = self.folder / "log"
        return path.read_text(errors="replace") if path.exists() else ""

    def kill(self, reason="Error"):
        """Kills its container, as the kernel does with the reason `OOMKilled`."""
        self._reason = reason
        self.process.signal(signal.SIGKILL)

    @property
    def handler(self):
        """That of its RuntimeClass, if it has one."""
        if name := self.spec.get("runtimeClassName"):
            path = f"/apis/node.k8s.io/v1/runtimeclasses/{name}"
            return self._node.api.call("GET", path)["handler"]
        return None

    def end(self, grace_seconds):
        self._kill_at = min(self._kill_at, time.monotonic() + grace_seconds)
        self._ending.set()

    def live(self):
        try:
            self._live()
        except Exception:
            # Or else the test would wait for this pod until its time is up.
            self._report("Failed")
            raise

    def _live(self):
        [main] = self.spec["containers"]
        first = self.spec.get("initContainers", ())
        with self._node.runtime.pod_sandbox(self):
            went_well = all(self._keep(each, "Pending") for each in first)
            went_well = went_well and self._keep(main, "Running")
            self._report("Succeeded" if went_well else "Failed")
            self._ending.wait()
        only_this = {"preconditions": {"uid": self.uid}}
        self._tell("DELETE", self._path, {"gracePeriodSeconds": 0, **only_this})
        self.is_gone = True

    def _keep(self, container, phase):
        """Runs it for as long as the restart policy says, and tells whether it succeeded."""
        policy, restarts = self.spec["restartPolicy"], 0
        while not self._ending.is_set():
            status = {"name": container["name"], "image": container["image"], "imageID": ""}
            status = self._states[container["name"]] = {**status, "restartCount": restarts}
            if self._start(container, status):
                code = self._follow(container, status, phase)
                if policy == "Never" or (code == 0 and (policy != "Always" or phase == "Pending")):
                    return code == 0
                restarts += 1
            self._report(phase if restarts else "Pending")
            self._ending.wait(_RESTART_SECONDS)
        return False

    def _start(self, container, status):
        if not self._node.runtime.has_image(container["image"]):
            status["state"] = {"waiting": {"reason": "ErrImagePull"}}
            return False
        try:
            for volume in self.spec.get("volumes", ()):
                self._inputs.write_volume(volume, self.folder / "volumes" / volume["name"])
            prepared = self._prepared(container)
        except MissingError as error:
            waiting = {"reason": "CreateContainerConfigError", "message": str(error)}
            status["state"] = {"waiting": waiting}
            return False
        self.process = self._node.runtime.start(self, prepared, self.folder / "log")
        return True

    def _follow(self, container, status, phase):
        began, self._reason = _now(), None
        status["state"] = {"running": {"startedAt": began}}
        self._report(phase)
        is_told = has_started = False
        probe_at = 0
        while (code := self.process.exit_code(0.1)) is None:
            if time.monotonic() >= self._kill_at:
                self.process.signal(signal.SIGKILL)
            elif self._ending.is_set() and not is_told:
                self.process.signal(signal.SIGTERM)
                is_told = True
            elif phase == "Running" and time.monotonic() >= probe_at:
                has_started = has_started or self._passes(container, "startupProbe")
                is_ready = has_started and self._passes(container, "readinessProbe")
                is_ready = is_ready and (self.is_ready or self._passes(container, "livenessProbe"))
                probe_at = time.monotonic() + _PROBE_SECONDS * (10 if is_ready else 1)
                if is_ready != self.is_ready:
                    self.is_ready = is_ready
                    self._report(phase)
        self.is_ready = False
        reason = self._reason or ("Error" if code else "Completed")
        reason = "OOMKilled" if code and self.process.is_oom_killed else reason
        ended = {"exitCode": code, "reason": reason, "startedAt": began, "finishedAt": _now()}
        status["state"] = {"terminated": ended}
        return code

    def _passes(self, container, probe):
        if probe not in container:
            return True
        told = container[probe]["httpGet"]
        ports = {port.get("name"): port["containerPort"] for port in container.get("ports", ())}
        url = f"http://{self.address}:{ports.get(told['port'], told['port'])}{told['path']}"
        with contextlib.suppress(httpx.HTTPError):
            return self._node.prober.get(url).status_code < 400
        return False

    def _prepared(self, container):
        own = self._inputs.variables(container)
        shown, writable = self._node.names.files(self), {}
        scratch = {each["name"] for each in self.spec.get("volumes", ()) if "emptyDir" in each}
        for mount in container.get("volumeMounts", ()):
            source = self.folder / "volumes" / mount["name"] / mount.get("subPath", "")
            is_writable = mount["name"] in scratch and not mount.get("readOnly")
            if not source.exists():
                source.mkdir(parents=True)
            (writable if is_writable else shown)[mount["mountPath"]] = source
        server = httpx.URL(self._node.api.url)
        given = {
            "HOSTNAME": self.hostname,
            "KUBERNETES_SERVICE_HOST": server.host,
            "KUBERNETES_SERVICE_PORT": str(server.port),
        }
        return Container(
            image=container["image"],
            command=[expand(each, own) for each in container.get("command", ())],
            arguments=[expand(each, own) for each in container.get("args", ())],
            workdir=container.get("workingDir"),
            variables=given | own,
            shown=shown,
            writable=writable,
            security=self.spec["securityContext"] | container.get("securityContext", {}),
            limits=container["resources"].get("limits", {}),
        )

    def _report(self, phase):
        self._node.names.refresh()
        ready = {"type": "Ready", "status": str(self.is_ready), "lastTransitionTime": _now()}
        addresses = {"podIP": self.address, "podIPs": [{"ip": self.address}]}
        status = {"phase": phase, "conditions": [ready], **addresses}
        for key, part in (
            ("initContainerStatuses", "initContainers"),
            ("containerStatuses", "containers"),
        ):
            names = [each["name"] for each in self.spec.get(part, ())]
            known = [self._states[name] for name in names if name in self._states]
            status[key] = [{**each, "ready": self.is_ready} for each in known]
        self._tell("PATCH", f"{self._path}/status", {"status": status})

    def _tell(self, method, path, body):
        try:
            self._node.api.call(method, path, body)
        except ApiError as error:
            # It may have been deleted with no grace.
            if error.status not in (404, 409):
                raise


def _now():
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
