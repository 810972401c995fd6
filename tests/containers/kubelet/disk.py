"""Builds the guest's disk: Debian 12 with containerd, a kubelet, and the files in `root/`."""

import hashlib
import shutil
import subprocess
from pathlib import Path

from leitai_authoring.game.build.toolchain import installed, tools_folder
from tools import toolchain

_OVERLAY = Path(__file__).with_name("root")
_PROGRAMS = ("kubelet", "kube-proxy")
_PACKAGES = (
    "linux-image-cloud-amd64,systemd-sysv,udev,dbus,apparmor,openssh-server,"
    "containerd,runc,containernetworking-plugins,iptables,"
    # For the tests of sandboxes' control groups.
    "python3,bubblewrap,libpam-systemd,dbus-user-session"
)


def build():
    """Gives the folder with the guest's kernel, disk and SSH key. It is kept for later runs."""
    sources = [Path(__file__), *sorted(_OVERLAY.rglob("*")), *map(toolchain.which, _PROGRAMS)]
    digests = [hashlib.sha256(each.read_bytes()).hexdigest() for each in sources if each.is_file()]
    return installed(tools_folder() / "kubelet-guest", " ".join(digests), _install)


def _install(folder):
    root = folder / "root"
    # In a mount namespace, so that an interrupted run leaves no mounts behind.
    options = f"--variant=minbase --include={_PACKAGES} bookworm"
    _run("unshare", "--mount", "debootstrap", *options.split(), root)
    shutil.copytree(_OVERLAY, root, dirs_exist_ok=True)
    for program in _PROGRAMS:
        shutil.copy(toolchain.which(program), root / "usr/local/bin")
    _run("chroot", root, "systemctl", "enable", "systemd-networkd")
    _run("ssh-keygen", "-t", "ed25519", "-N", "", "-f", folder / "key")
    shutil.copy(folder / "key.pub", root / "root/.ssh/authorized_keys")
    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(root / name, folder)
    _run("mke2fs", "-t", "ext4", "-d", root, folder / "disk", "24G")
    shutil.rmtree(root)


def _run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
