"""Boots the guest under QEMU's software emulation, and runs commands in it.

A kubelet changes the settings of the kernel that it runs on, so it gets a kernel of its own.
"""

import contextlib
import shutil
import signal
import subprocess

from tests.containers.kubelet import disk
from tests.containers.steps import until
from tests.support.storage import _running

# The two ends of the guest's link. The files in `root/` name them too.
HOST, GUEST = "10.0.2.2", "10.0.2.15"
_LINK = "guest"
# With random addresses, QEMU would translate the same libraries again for each process. With
# any clock but the TSC, each reading of the time would be a call to an emulated device.
_FOR_SPEED = "norandmaps tsc=reliable mitigations=off init_on_alloc=0"


class Guest:
    def __init__(self, key):
        options = "-F none -o BatchMode=yes -o ConnectTimeout=60 -o LogLevel=ERROR"
        options += " -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"
        self._ssh = ["ssh", "-i", key, *options.split(), f"root@{GUEST}"]

    def run(self, script, given=b""):
        """Runs a shell script as root, with `given` as its input. Gives what it prints."""
        done = subprocess.run([*self._ssh, script], input=given, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    def is_up(self):
        command = [*self._ssh, "systemctl is-system-running --wait; true"]
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0


@contextlib.contextmanager
def booted(folder, drives=()):
    """The files in `drives` become /dev/vdb and so on. Changes to its own disk are dropped."""
    built = disk.build()
    # NumPy needs no more than Nehalem has, and AVX is slow to emulate.
    machine = "-accel tcg -cpu Nehalem -smp 2 -m 8G -nodefaults -display none -no-reboot"
    command = [shutil.which("qemu-system-x86_64"), *machine.split(), "-serial", "file:console"]
    command += ["-kernel", built / "vmlinuz", "-initrd", built / "initrd.img"]
    command += ["-append", f"root=/dev/vda rw console=ttyS0 quiet panic=-1 {_FOR_SPEED}"]
    command += ["-nic", f"tap,ifname={_LINK},script=no,downscript=no,model=virtio-net-pci"]
    command += ["-drive", f"file={built / 'disk'},format=raw,if=virtio,snapshot=on"]
    for each in drives:
        command += ["-drive", f"file={each},format=raw,if=virtio,readonly=on"]
    guest = Guest(built / "key")
    with _link(), _running(command, folder, signal.SIGKILL) as wait_for:
        wait_for((folder / "console").stat, FileNotFoundError)
        until(guest.is_up)
        yield guest


@contextlib.contextmanager
def _link():
    assert not _ip("route show default"), "Run this with scripts/test-kubelet."
    _ip(f"tuntap add {_LINK} mode tap")
    try:
        _ip(f"address add {HOST}/24 dev {_LINK}")
        _ip(f"link set {_LINK} up")
        yield
    finally:
        _ip(f"link delete {_LINK}")


def _ip(arguments):
    return subprocess.check_output(["ip", *arguments.split()], text=True)
