"""In place of the cluster's DNS: hosts files, in which each Service's name leads to its pods."""

import threading

_FIXED = {"host.conf": "multi on\n", "nsswitch.conf": "hosts: files\n"}


class Names:
    def __init__(self, folder, pods):
        self._fixed = {f"/etc/{name}": folder / name for name in _FIXED}
        for name, text in _FIXED.items():
            (folder / name).write_text(text)
        self._pods = pods
        self._services = []
        self._lock = threading.Lock()

    def files(self, pod):
        """What to mount in its containers."""
        self.refresh()
        return self._fixed | {"/etc/hosts": pod.folder / "hosts"}

    def refresh(self, services=None):
        with self._lock:
            self._services = self._services if services is None else services
            pods = [pod for pod in list(self._pods) if not pod.is_gone]
            lines = ["127.0.0.1 localhost"]
            for service in self._services:
                short = "{name}.{namespace}.svc".format(**service["metadata"])
                addresses = [pod.address for pod in pods if _serves(pod, service)]
                lines += [f"{each} {short} {short}.cluster.local" for each in addresses]
            for pod in pods:
                _rewrite(pod.folder / "hosts", [*lines, f"{pod.address} {pod.hostname}"])


def _rewrite(path, lines):
    """In place, because it is mounted; and never shorter, so that no reader finds it empty."""
    if not path.exists():
        path.touch()
    with path.open("r+") as file:
        old = file.read()
        new = "".join(f"{line}\n" for line in lines).ljust(len(old), "\n")
        if new != old:
            file.seek(0)
            file.write(new)


def _serves(pod, service):
    spec, labels = service["spec"], pod.manifest["metadata"].get("labels", {})
    return (
        pod.namespace == service["metadata"]["namespace"]
        and "selector" in spec
        and spec["selector"].items() <= labels.items()
        and (spec.get("publishNotReadyAddresses") or pod.is_ready)
    )
