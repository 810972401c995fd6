"""A container runtime of real containers: Podman, with runc or with gVisor's runsc."""

import contextlib
import ipaddress
import secrets
import subprocess

from tests.support.podman import HOST
from tools.images import IMAGES

_SUBNET = ipaddress.ip_network("10.88.0.0/16")
"""That of Podman's default network."""
# The pod keeps its own network namespace. Debian's runsc refuses to put gVisor's own network stack
# in one on recent kernels, where it takes every namespace for the machine's.
_RUNSC = '#!/bin/sh\nexec /usr/bin/runsc --network=host "$@"\n'
_UNITS = {"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "m": 0.001}


class Containers:
    host = HOST
    image = IMAGES["bots"]

    def __init__(self, podman, handler="runc"):
        """A pod with no RuntimeClass is run by `handler`."""
        self.podman, self._handler = podman, handler
        self._programs = {"runc": "runc", "runsc": podman.folder / "runsc"}
        self._programs["runsc"].write_text(_RUNSC)
        self._programs["runsc"].chmod(0o755)
        self._addresses = (str(each) for each in _SUBNET.hosts() if each != _SUBNET[1])

    def has_image(self, name):
        return name in IMAGES.values()

    def prepare_image(self, programs):
        """Its build did."""

    def new_address(self):
        return next(self._addresses)

    @contextlib.contextmanager
    def pod_sandbox(self, pod):
        """What a pod's containers share: its network, and its volumes in memory."""
        with contextlib.ExitStack() as stack:
            for volume in pod.spec.get("volumes", ()):
                if volume.get("emptyDir", {}).get("medium") == "Memory":
                    folder = pod.folder / "volumes" / volume["name"]
                    folder.mkdir(parents=True)
                    size = f"size={quantity(volume['emptyDir']['sizeLimit'])}"
                    subprocess.run(["mount", "-t", "tmpfs", "-o", size, "-", folder], check=True)
                    stack.callback(subprocess.run, ["umount", "--lazy", folder], check=True)
            # Not one of Podman's pods, in which runsc cannot start a container.
            options = [f"--name={pod.uid}", f"--ip={pod.address}", "--entrypoint=sleep"]
            self.podman("run", "--detach", *options, IMAGES["services"], "inf")
            stack.callback(self.podman, "rm", "--force", "--time=0", pod.uid)
            yield

    def start(self, pod, container, log):
        name = secrets.token_hex(8)
        network = self.podman.inspect(pod.uid)["NetworkSettings"]["SandboxKey"]
        options = [f"--name={name}", f"--network=ns:{network}", f"--hostname={pod.hostname}"]
        # Podman adds these unless told not to. containerd does not.
        options += ["--passwd=false", "--no-hosts", "--read-only-tmpfs=false", "--http-proxy=false"]
        options += [*_security(container.security), *_limits(container.limits)]
        options += [f"--env={name}={value}" for name, value in container.variables.items()]
        for mode, mounts in (("ro", container.shown), ("rw", container.writable)):
            options += [f"--volume={source}:{path}:{mode}" for path, source in mounts.items()]
        if container.workdir:
            options.append(f"--workdir={container.workdir}")
        if container.command:
            options.append(f"--entrypoint={container.command[0]}")
        arguments = [*container.command[1:], *container.arguments]
        command = [self._runtime(pod), "run", *options, container.image, *arguments]
        return _Container(self.podman, name, self.podman.start(*command, log=log))

    def _runtime(self, pod):
        return f"--runtime={self._programs[pod.handler or self._handler]}"


class _Container:
    def __init__(self, podman, name, attached):
        self._podman, self.name, self._attached = podman, name, attached

    def exit_code(self, within=0):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._attached.wait(within)

    def signal(self, number):
        self._podman("kill", f"--signal={number.name}", self.name, check=False)

    @property
    def is_oom_killed(self):
        return self._podman.inspect(self.name)["State"]["OOMKilled"]


def _security(context):
    if "runAsUser" in context:
        yield f"--user={context['runAsUser']}:{context.get('runAsGroup', 0)}"
    if "fsGroup" in context:
        yield f"--group-add={context['fsGroup']}"
    if context.get("readOnlyRootFilesystem"):
        yield "--read-only"
    if not context.get("allowPrivilegeEscalation", True):
        yield "--security-opt=no-new-privileges"
    if context.get("seccompProfile", {}).get("type") != "RuntimeDefault":
        yield "--security-opt=seccomp=unconfined"
    for capability in context.get("capabilities", {}).get("drop", ()):
        yield f"--cap-drop={capability}"


def _limits(limits):
    if "memory" in limits:
        yield from (f"--{each}={quantity(limits['memory'])}" for each in ("memory", "memory-swap"))
    if "cpu" in limits:
        yield f"--cpus={quantity(limits['cpu'])}"


def quantity(text):
    number = text.rstrip("KMGim")
    return int(number) * _UNITS.get(text.removeprefix(number), 1)
