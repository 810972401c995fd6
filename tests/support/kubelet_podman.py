"""A container runtime of real containers: Podman, with runc or with gVisor's runsc."""

import contextlib
import ipaddress
import secrets
import subprocess

from tests.support.podman import HOST
from tools.images import IMAGES

_SUBNET = ipaddress.ip_network("10.88.0.0/16")
_UNITS = {"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "m": 0.001}


class Containers:
    host = HOST
    image = IMAGES["bots"]

    def __init__(self, podman, handler="runc"):
        """A pod with no RuntimeClass is run by `handler`."""
        self.podman, self._handler = podman, handler
        self._addresses = (str(each) for each in _SUBNET.hosts() if each != _SUBNET[1])
        podman("network", "create", "--disable-dns", f"--subnet={_SUBNET}", "pods")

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
            options = [f"--name={pod.uid}", f"--hostname={pod.hostname}", "--no-hosts"]
            options += [
                "--network=pods",
                f"--ip={pod.address}",
                f"--infra-image={IMAGES['services']}",
            ]
            self.podman(self._runtime(pod), "pod", "create", *options, "--infra-command=sleep inf")
            stack.callback(self.podman, "pod", "rm", "--force", "--time=0", pod.uid)
            self.podman(self._runtime(pod), "pod", "start", pod.uid)
            yield

    def start(self, pod, container, log):
        name = secrets.token_hex(8)
        options = [f"--name={name}", f"--pod={pod.uid}", "--pull=never"]
        # Podman adds these unless told not to. containerd does not.
        options += ["--passwd=false", "--read-only-tmpfs=false", "--http-proxy=false"]
        options += [*_security(container.security), *_limits(container.limits)]
        options += [f"--env={name}={value}" for name, value in container.variables.items()]
        for mode, mounts in (("ro", container.shown), ("rw", container.writable)):
            options += [f"--volume={source}:{path}:{mode}" for path, source in mounts.items()]
        if container.workdir:
            options.append(f"--workdir={container.workdir}")
        if container.command:
            options.append(f"--entrypoint={container.command[0]}")
        arguments = [*container.command[1:], *container.arguments]
        self.podman(self._runtime(pod), "create", *options, container.image, *arguments)
        return _Container(self.podman, name, self.podman.start("start", "-a", name, log=log))

    def _runtime(self, pod):
        return f"--runtime={pod.handler or self._handler}"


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
