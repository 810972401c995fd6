"""Sandboxes under a real systemd with cgroup v2, in a QEMU guest. scripts/test-kubelet runs it."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.containers.kubelet.guest import booted
from tests.support.command import ROOT

pytestmark = pytest.mark.timeout(3600)

PROBE = shlex.join([sys.executable, str(Path(__file__).with_name("in_guest.py"))])
# Afterwards, the group's children and the controllers that it gives them.
LEFT_BEHIND = (
    "cd /sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup) && "
    "find . -mindepth 1 -type d && cat cgroup.subtree_control"
)
SERVICE = "systemd-run --quiet --pipe --wait"
USER_SCOPE = (
    "runuser -u ada -- env -i -C / XDG_RUNTIME_DIR=/run/user/1000 "
    "systemd-run --quiet --user --scope"
)
CONTAINER = (
    f"{SERVICE} -p Delegate=yes unshare --cgroup --mount sh -c "
    """'umount /sys/fs/cgroup && mount -t cgroup2 - /sys/fs/cgroup && exec "$@"' -"""
)


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    """It has this checkout at the same path, and an ordinary user with a systemd of her own."""
    folder = tmp_path_factory.mktemp("guest")
    (folder / "files").mkdir()
    parts = [".venv", "authoring", "cli", "core", "sdk", "services", "tests"]
    subprocess.run(["cp", "-a", *parts, folder / "files"], cwd=ROOT, check=True)
    subprocess.run(
        ["mke2fs", "-q", "-t", "ext4", "-d", "files", "drive", "4G"], cwd=folder, check=True
    )
    with booted(folder, [folder / "drive"]) as guest:
        guest.run(f"mkdir -p {ROOT} && mount -r /dev/vdb {ROOT}")
        guest.run(shlex.join(["chmod", "o+x", *map(str, ROOT.parents)]))
        guest.run("useradd --uid 1000 --create-home ada && systemctl start user@1000")
        yield guest


def run(guest, unit, script):
    """Gives what the script printed, once it is seen to have left its group as it was."""
    guest.run("cat > /tmp/script", f"set -e\n{script}\n{LEFT_BEHIND}\n".encode())
    printed, *left = guest.run(f"{unit} sh /tmp/script").splitlines()
    assert left == []
    return json.loads(printed)


def test_the_kernel_caps_a_bot_and_the_limit_means_what_it_did(guest):
    seen = run(guest, f"{SERVICE} -p Delegate=yes -p User=ada", f"{PROBE} bots")
    assert seen.pop("settings") == [str(164 << 20), "0"]
    assert [name for name, ended in seen.items() if ended["left"]] == []
    breach = "it ran out of memory, where 100 MiB are allowed"
    assert seen["unwatched"] == {
        "code": -9,
        "breach": breach,
        "fault": None,
        "said": [f"[sandbox] It was killed: {breach}."],
        "left": False,
    }
    assert (seen["just fits"]["code"], seen["just fits"]["breach"]) == (0, None), seen
    assert int(*seen["just fits"]["said"]) > 64
    assert seen["just over"]["breach"].startswith("it ran out of memory, with 1")
    assert seen["unsupervised"]["fault"] == "its supervisor was lost"


@pytest.mark.parametrize(
    "unit",
    [f"{SERVICE} -p Delegate=yes", f"{USER_SCOPE} -p Delegate=yes", CONTAINER],
    ids=["root's service", "a user's scope", "a container"],
)
def test_a_delegated_group_is_used_by_the_command_and_its_children(guest, unit):
    ours, its_childs = run(guest, unit, f"{PROBE} family")
    assert ours.startswith("/sys/fs/cgroup")
    assert its_childs == ours


@pytest.mark.parametrize(
    ("unit", "script"),
    [
        (SERVICE, PROBE),
        (USER_SCOPE, PROBE),
        (f"{SERVICE} -p Delegate=yes", f"sleep 1000 &\n{PROBE}\nkill $!"),
    ],
    ids=["root's service", "a user's scope", "shared with another program"],
)
def test_any_other_group_is_left_alone(guest, unit, script):
    assert run(guest, unit, script) is None
