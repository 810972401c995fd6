"""Builds the images of deploy/Dockerfile with Buildah, on stand-ins for its base images.

python -m tools.images              builds whatever is out of date
python -m tools.images podman ps    runs a command with the settings that lead to these images

It needs root. Nothing is pulled, and the images are kept under `.tools/containers`.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from leitai_authoring.game.build.toolchain import installed, tools_folder
from tools import toolchain

IMAGES = {"services": "localhost/leitai:0.1.0", "bots": "localhost/leitai-bots:0.1.0"}
"""By the Dockerfile's targets."""

_STAND_INS = {
    "python": "docker.io/library/python:3.11-slim-bookworm",
    "golang": "docker.io/library/golang:1.26-bookworm",
    "node": "docker.io/library/node:24-bookworm-slim",
    "postgres": "docker.io/library/postgres:18",
    "seaweedfs": "docker.io/chrislusf/seaweedfs:4.09",
    "prometheus": "docker.io/prom/prometheus:v3.5.0",
}
_RECIPES = Path(__file__).with_name("stand_in_images")
_DEBOOTSTRAP = "--variant=minbase --include=python3,python3-venv,ca-certificates bookworm"

_SETTINGS = {
    "CONTAINERS_STORAGE_CONF": """
        [storage]
        driver = "overlay"
        graphroot = "{folder}/storage"
        runroot = "{run}/storage"
        options.overlay.skip_mount_home = "true"
        options.additionalimagestores = {others}
    """,
    "CONTAINERS_CONF": """
        [containers]
        # Podman's own are above what some machines allow.
        default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
        log_driver = "k8s-file"
        [engine]
        cgroup_manager = "cgroupfs"
        events_logger = "file"
        pull_policy = "never"
        runtime = "runc"
        tmp_dir = "{run}/engine"
        [network]
        network_backend = "netavark"
        network_config_dir = "{folder}/networks"
    """,
}


def environment(own_store: Path | None = None) -> dict[str, str]:
    """Return the variables that keep Podman and Buildah apart from the machine's own containers.

    With `own_store`, containers are kept in that folder, and the images are only read.
    """
    built = tools_folder() / "containers"
    folder = own_store or built
    # Podman refuses a long path for its sockets, and expects a reboot to empty the folder.
    run = f"/run/leitai-{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"
    others = json.dumps([str(built / "storage")] if own_store else [])
    files = {name: folder / f"{name.lower()}.toml" for name in _SETTINGS}
    folder.mkdir(parents=True, exist_ok=True)
    for name, path in files.items():
        path.write_text(_SETTINGS[name].format(folder=folder, run=run, others=others))
    return {name: str(path) for name, path in files.items()}


def build() -> None:
    recipes = "".join(path.read_text() for path in sorted(_RECIPES.iterdir()))
    sources = _sources()
    installed(tools_folder() / "debian-image", _DEBOOTSTRAP, _import_debian)
    pins = f"{recipes} {_STAND_INS} {[each.stat().st_mtime for each in sources.values()]}"
    installed(tools_folder() / "stand-in-images", pins, partial(_build_stand_ins, sources))
    for target, name in IMAGES.items():
        _build(target, name, "--layers", "--file=deploy/Dockerfile", toolchain.ROOT)
    _run("podman", "image", "prune", "--force", "--filter=until=24h")


def _sources() -> dict[str, Path]:
    """Return the folders that the stand-ins copy from, by their names in the Containerfile."""
    bundles = {"go": "go", "nodejs": "node", "postgresql": "postgres", "weed": "weed"}
    prometheus = shutil.which("prometheus") or tools_folder() / "prometheus/usr/bin/prometheus"
    return {
        **{name: toolchain.which(tool).parent.parent for name, tool in bundles.items()},
        "prom": Path(prometheus).parent,
        "certificates": Path("/etc/ssl/certs"),
    }


def _import_debian(folder: Path) -> None:
    _run("debootstrap", *_DEBOOTSTRAP.split(), folder / "root")
    shutil.rmtree(folder / "root/var/cache/apt/archives")
    _run("tar", "--create", "--file", folder / "root.tar", "--directory", folder / "root", ".")
    path = "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    _run("podman", "import", "--change", path, folder / "root.tar", "localhost/debian")
    shutil.rmtree(folder / "root")
    (folder / "root.tar").unlink()


def _build_stand_ins(sources: dict[str, Path], _: Path) -> None:
    options = [f"--build-context={name}={path}" for name, path in sources.items()]
    options.append(f"--build-arg=POSTGRESQL={sources['postgresql']}")
    for target, name in _STAND_INS.items():
        _build(target, name, *options, _RECIPES)


def _build(target: str, name: str, *options: str | Path) -> None:
    always = ["--isolation=chroot", "--pull-never", "--format=docker"]
    _run("buildah", "build", *always, f"--target={target}", f"--tag={name}", *options)


def _run(*command: str | Path) -> None:
    subprocess.run(command, cwd=toolchain.ROOT, env=os.environ | environment(), check=True)


if __name__ == "__main__":
    if command := sys.argv[1:]:
        os.execvpe(command[0], command, os.environ | environment())
    build()
