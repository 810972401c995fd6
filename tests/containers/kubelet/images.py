"""Gives containerd its images, without having the guest unpack them.

Under emulation, containerd imports about 3 MB a second. So each image's files become a disk, made
outside the guest. containerd imports only the image's settings and one empty layer, and the disk
is mounted over that layer.
"""

import hashlib
import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

_LAYERS = "/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/*/fs"


def write_disk(podman, image, path):
    container = podman("create", image)
    files = podman("mount", container)
    command = ["mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-d", files, path, "8G"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    podman("unmount", container)
    return path


def add_from_disk(guest, podman, image, device):
    [inspected] = json.loads(podman("image", "inspect", image))
    marker = f"mount-{device}-here"
    _import(guest, image, inspected["Config"], {marker: b""})
    guest.run(f"mount --read-only /dev/{device} $(dirname {_LAYERS}/{marker})")


def add_pause(guest):
    """Each pod has a container that only sleeps, to hold its namespaces."""
    program = Path(shutil.which("catatonit")).read_bytes()
    settings = {"Entrypoint": ["/pause", "-P"], "User": "65535"}
    _import(guest, "localhost/pause:1", settings, {"pause": program})


def _import(guest, name, settings, files):
    """Sends an image of one layer, in the format of `docker save`."""
    layer = _tar(files)
    root = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]}
    config = {"architecture": "amd64", "os": "linux", "config": settings, "rootfs": root}
    manifest = [{"Config": "config.json", "RepoTags": [name], "Layers": ["layer.tar"]}]
    documents = {"manifest.json": manifest, "config.json": config}
    archive = {path: json.dumps(each).encode() for path, each in documents.items()}
    guest.run("ctr --namespace k8s.io images import -", _tar(archive | {"layer.tar": layer}))


def _tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()
