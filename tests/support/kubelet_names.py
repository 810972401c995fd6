"""In place of the cluster's DNS: a hosts file, in which each Service's name leads to its pods."""

import threading

_FIXED = {"hosts": "", "host.conf": "multi on\n", "nsswitch.conf": "hosts: files\n"}


class Names:
    def __init__(self, folder, pods):
        self.files = {f"/etc/{name}": folder / name for name in _FIXED}
        for name, text in _FIXED.items():
            (folder / name).write_text(text)
        self._pods = pods
        self._services = []
        self._lock = threading.Lock()

    def refresh(self, services=None):
        with self._lock, self.files["/etc/hosts"].open("r+") as file:
            self._services = self._services if services is None else services
            lines = ["127.0.0.1 localhost"]
            for service in self._services:
                short = "{name}.{namespace}.svc".format(**service["metadata"])
                addresses = [pod.address for pod in list(self._pods) if _serves(pod, service)]
                lines += [f"{each} {short} {short}.cluster.local" for each in addresses]
            # In place, because it is mounted; and never shorter, so that no reader finds it empty.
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
        and not pod.is_gone
        and (spec.get("publishNotReadyAddresses") or pod.is_ready)
    )
