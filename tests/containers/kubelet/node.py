"""Joins the guest to a control plane, as its only node."""

import contextlib
import signal

import httpx

from tests.containers.kubelet import images
from tests.containers.kubelet.guest import HOST, booted
from tests.containers.steps import until
from tests.support.storage import LOOPBACK, _running, free_ports
from tools import toolchain
from tools.images import IMAGES

# Switching between threads is costly to emulate, and idle services' timers alone would fill a
# core. So timers may fire late, in batches. Containers inherit that from containerd.
_FEWER_WAKE_UPS = """
mkdir -p /run/systemd/system/service.d
cat > /run/systemd/system/service.d/emulation.conf <<END
[Service]
TimerSlackNSec=60ms
Environment=GOMAXPROCS=1 GOGC=400
END
systemctl daemon-reload && systemctl restart containerd
"""


@contextlib.contextmanager
def joined(cluster, podman, folder):
    """Gives the `Guest`, once it is a node that is ready and has Leitai's two images."""
    devices = dict(zip(("vdb", "vdc"), IMAGES.values(), strict=True))
    disks = [images.write_disk(podman, image, folder / name) for name, image in devices.items()]
    kubeconfig = cluster.write_kubeconfig(folder / "kubeconfig")
    with booted(folder, disks) as guest, _cluster_dns(folder / "dns", kubeconfig):
        guest.run(_FEWER_WAKE_UPS)
        images.add_pause(guest)
        for device, image in devices.items():
            images.add_from_disk(guest, podman, image, device)
        guest.run("cat > /etc/kubernetes/kubeconfig", kubeconfig.read_bytes())
        guest.run("systemctl start kubelet kube-proxy")
        until(lambda: _is_ready(cluster))
        yield guest


def _is_ready(cluster):
    """A node is tainted until it is ready."""
    nodes = cluster.call("GET", "/api/v1/nodes")["items"]
    return any(not each["spec"].get("taints") for each in nodes)


@contextlib.contextmanager
def _cluster_dns(folder, kubeconfig):
    """CoreDNS runs outside the guest, where it costs less."""
    folder.mkdir()
    ready = f"{LOOPBACK}:{free_ports(1)[0]}"
    (folder / "Corefile").write_text(f"""\
. {{
    bind {HOST}
    ready {ready}
    kubernetes cluster.local {{
        kubeconfig {kubeconfig} test
    }}
    cache 30
}}
""")
    with _running([toolchain.which("coredns")], folder, signal.SIGKILL) as wait_for:
        url = f"http://{ready}/ready"
        wait_for(lambda: httpx.get(url, trust_env=False).raise_for_status(), httpx.HTTPError)
        yield
