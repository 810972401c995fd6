"""Three computers on one: the host and each player in a network namespace of their own."""

import contextlib
import subprocess
import sys

import pytest

from tests.support.command import Leitai, wait_until
from tests.support.hosting import Host

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

BOT = """
    print(g.tick, g.bank_ms)
    if g.tick == 1:
        g.act([float("nan")])
    elif g.tick == 2:
        time.sleep(g.deadline_ms / 1000 + 1)
    elif g.tick == 4:
        pathlib.Path("cut-me-off").touch()
        while not pathlib.Path("you-are-cut-off").exists():
            time.sleep(0.02)
        g.act(["N"])
"""


class Computer:
    def __init__(self, stack, *unshare):
        holding = [*unshare, "sh", "-c", "echo; exec cat"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        holder = stack.enter_context(subprocess.Popen(holding, **pipes))
        assert holder.stdout.readline(), "this test needs user and network namespaces"
        self.pid = holder.pid
        self.enter = [
            "nsenter",
            f"--target={self.pid}",
            "--user",
            "--net",
            "--preserve-credentials",
        ]
        self.ip("link set lo up")

    def ip(self, *commands):
        subprocess.run(
            [*self.enter, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True
        )


@pytest.fixture
def network(tmp_path):
    with contextlib.ExitStack() as stack:
        hub = Computer(stack, "unshare", "--user", "--map-root-user", "--net")
        players = [Computer(stack, *hub.enter, "unshare", "--net") for _ in range(2)]
        for n, player in enumerate(players):
            hub.ip(f"link add to{n} type veth peer name wire netns {player.pid}")
            hub.ip(f"address add 10.9.{n}.1/24 dev to{n}", f"link set to{n} up")
            player.ip(f"address add 10.9.{n}.2/24 dev wire", "link set wire up")
            player.ip(f"route add default via 10.9.{n}.1")
        for computer in (hub, *players):
            command = [*computer.enter, sys.executable, "-m", "leitai_cli"]
            computer.leitai = stack.enter_context(Leitai(tmp_path, command))
        yield hub, players


def test_a_seat_that_is_cut_off_and_let_back_keeps_its_strikes_and_its_bank(network, tmp_path):
    hub, (steady, cut) = network
    limits = "--turn-ms", 3000, "--time-bank-ms", 60_000, "--startup-ms", 120_000, "--max-turns", 7
    host = Host(hub.leitai, "ants", "remote", "remote", "--listen", "0.0.0.0:7440", *limits)
    assert host.seats[0].address == "10.9.0.1:7440"
    assert host.seats[0].url.startswith("ws://10.9.0.1:7441/")
    joined = [
        steady.leitai.start(*host.join_command(0, "idle")),
        cut.leitai.start(*host.join_command(1, cut.leitai.bot("b.py", BOT)), "--logs", "logs"),
    ]
    wait_until((tmp_path / "cut-me-off").exists)
    hub.ip("link set to1 down")
    (tmp_path / "you-are-cut-off").touch()
    host.wait_for(r"Seat 1 .* has left")
    hub.ip("link set to1 up")

    replay = host.replay()
    assert [each.wait() for each in joined] == [0, 0]
    assert host.said.count("Seat 1 (remote) has joined from 10.9.1.2:") == 2
    assert [tick[1]["strike"] for tick in replay["ticks"]] == [None, "bad_action", *[None] * 5]
    assert replay["ticks"][4][1]["action"] == ["N"]
    assert [seat["grace_used_ms"] > 0 for seat in replay["seats"]] == [False, True]
    banks = [
        int(line.split()[1]) for line in (tmp_path / "logs/seat-0.log").read_text().splitlines()
    ]
    assert len(banks) == 7
    assert banks[0] - 300 >= banks[3] == banks[6]
