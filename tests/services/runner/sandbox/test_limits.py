"""Bots that push each limit. Every one stops by itself a little past it."""

import asyncio
import json
import os
import secrets
import signal
import socket
import time

import psutil
import pytest
from hyperframe.frame import HeadersFrame

from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES
from leitai_core.errors import Blame, LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.confinement import finish
from leitai_runner.match import run_match
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.sandbox import limits, relay
from leitai_runner.sandbox.limits import SCRATCH_MIB, THREADS
from leitai_runner.uploads import build
from tests.support.wire import spec

pytestmark = pytest.mark.slow

IMPORTS = "import ctypes, json, mmap, os, signal, socket, subprocess, sys, threading, time\n"
QUIET = "from leitai import Bot\nclass Mine(Bot):\n    def on_tick(self, g): pass\n"
FORK_BOMB = f"""
made = 0
try:
    for made in range(1, {THREADS + 20}):
        if os.fork() == 0:
            time.sleep(20)
            os._exit(0)
except BlockingIOError:
    print(made)
"""
BUSY_THREADS = """
import hashlib
try:
    os.sched_setaffinity(0, range(os.cpu_count()))
except PermissionError:
    pass
cores, everyone = set(), threading.Barrier(16)
def spin():
    everyone.wait()
    hashlib.sha256(bytes(2 << 20)).digest()
    cores.update(os.sched_getaffinity(0), [ctypes.CDLL(None).sched_getcpu()])
threads = [threading.Thread(target=spin) for _ in range(16)]
[each.start() for each in threads], [each.join() for each in threads]
print(sorted(cores))
"""
FULL_DISK = f"""
mib = 0
try:
    for mib in range({SCRATCH_MIB + 8}):
        with open(f"/tmp/{{mib}}", "wb") as file:
            file.write(bytes(1 << 20))
except OSError as error:
    print(json.dumps([mib, error.strerror]))
"""
HOLD = "\ntime.sleep(30)"
HOGS = {
    "plainly": 'held = b"x" * (240 << 20)',
    "in several processes": 'os.fork(); os.fork(); held = b"x" * (60 << 20)',
    "partly in files": 'open("/dev/shm/x", "wb").write(bytes(60 << 20)); held = b"x" * (160 << 20)',
    "in sockets": "os.fork(); os.fork(); held = [socket.socketpair() for _ in range(110)]",
    "out of sight": """
def hog():
    time.sleep(0.2)
    held = b"x" * (240 << 20)
    time.sleep(30)
    os._exit(0)
PR_SET_DUMPABLE = 4
ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
threading.Thread(target=hog).start()
ctypes.CDLL(None).pthread_exit(0)
""",
}


@pytest.fixture
def start(sandboxed_bot, one_core, tmp_path):
    def run(source, address="127.0.0.1:0"):
        program = sandboxed_bot(IMPORTS + source, "grpc")
        return one_core.start(0, program, tmp_path / "seat.log", address, "ticket")

    return run


@pytest.fixture
def small_builds(monkeypatch):
    """A build gets no more than a seat, so that the same bots reach its limits."""
    monkeypatch.setattr(limits, "BUILD_MEMORY_MIB", 1)
    monkeypatch.setattr(limits, "BUILD_FOLDER_MIB", SCRATCH_MIB)


@pytest.fixture(params=["seat", "build"])
def printed(request, start, build_with, small_builds, tmp_path):
    async def run(source):
        if request.param == "build":
            await build_with(IMPORTS + source)
        else:
            ended = await finish(start(source), 120)
            assert (ended.code, ended.breach, ended.fault) == (0, None, None), ended
        return json.loads((tmp_path / f"{request.param}.log").read_text())

    return run


def marked(mark):
    found = psutil.process_iter(["cmdline"])
    return [each for each in found if mark in (each.info["cmdline"] or ())]


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.02)


async def test_a_fork_bomb_runs_out_of_processes(printed):
    assert await printed(FORK_BOMB) == THREADS


async def test_busy_threads_stay_on_their_core(printed, one_core):
    assert await printed(BUSY_THREADS) == one_core.cores


async def test_the_scratch_folder_fills_up(printed):
    assert await printed(FULL_DISK) == [SCRATCH_MIB, "No space left on device"]


async def test_a_daemon_does_not_outlive_its_sandbox(printed):
    mark = secrets.token_hex(8)
    source = f"""
daemon = subprocess.Popen(["sh", "-c", "sleep 20; true", "{mark}"], start_new_session=True)
print(json.dumps(daemon.poll() is None))
"""
    assert await printed(source) is True
    assert marked(mark) == []


@pytest.mark.parametrize("how", HOGS)
async def test_a_memory_hog_is_killed_and_told_why(start, how):
    ended = await finish(start(HOGS[how] + HOLD), 120)
    assert ended.code == -signal.SIGKILL
    assert ended.last_lines[-1].startswith("[sandbox] It was killed: it ran out of memory")
    assert "200 are allowed" in ended.how


async def test_memory_that_a_fork_shares_counts_once(start):
    source = 'held = b"x" * (120 << 20); os.fork(); time.sleep(0.7)'
    ended = await finish(start(source), 120)
    assert (ended.code, ended.breach) == (0, None)
    assert ended.peak_memory_bytes > 120 << 20


async def test_a_build_that_hogs_memory_is_rejected(build_with, small_builds, tmp_path):
    with pytest.raises(RejectionError) as caught:
        await build_with(IMPORTS + HOGS["plainly"] + HOLD)
    assert caught.value.code == "OUT_OF_MEMORY"
    assert "ran out of memory" in (tmp_path / "build.log").read_text()


async def test_a_build_that_never_ends_is_stopped(build_with, monkeypatch):
    monkeypatch.setattr(build, "BUILD_MINUTES", 1 / 60)
    with pytest.raises(RejectionError, match="took over 1 s"):
        await build_with(IMPORTS + HOLD)


async def test_a_file_that_is_too_large_is_named_as_the_reason(start):
    source = 'os.execvp("truncate", ["truncate", "--size=65M", "/tmp/large"])'
    ended = await finish(start("signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n" + source), 120)
    assert "a file of over 64 MiB" in ended.last_lines[-1]


async def test_a_flood_of_output_leaves_a_head_and_a_tail(start, tmp_path):
    ended = await finish(start('print("first", "x" * (2 << 20), "last")'), 120)
    log = (tmp_path / "seat.log").read_text()
    assert (ended.code, log[:5], log[-5:]) == (0, "first", "last\n")
    assert len(log) < HEAD_BYTES + TAIL_BYTES + 100


async def test_a_frozen_bot_does_not_run_in_any_of_its_processes(start, tmp_path):
    mark = secrets.token_hex(8)
    loop = "for i in $(seq 400); do echo $i; sleep 0.05; done"
    bot = start(f'subprocess.run(["sh", "-c", "{loop}", "{mark}"], start_new_session=True)')
    log = tmp_path / "seat.log"
    await until(log.read_text)
    bot.pause()
    await bot.settle()
    await until(lambda: {each.status() for each in marked(mark)} == {psutil.STATUS_STOPPED})
    await asyncio.sleep(0.3)
    frozen = log.read_text()
    await asyncio.sleep(0.3)
    assert log.read_text() == frozen
    bot.resume()
    await until(lambda: log.read_text() != frozen)
    bot.pause()
    assert (await finish(bot, 0)).fault is None
    assert marked(mark) == []


async def test_no_thread_runs_once_a_freeze_is_confirmed(start, tmp_path):
    """The threads keep the core busy, so the main one would have to queue to take a signal."""
    bot = start("""
import hashlib
ran, block = set(), bytes(1 << 16)
everyone = threading.Barrier(16, action=lambda: print("spinning", flush=True))
def spin():
    everyone.wait()
    stop_at = time.monotonic() + 1.5
    while time.monotonic() < stop_at:
        hashlib.sha256(block)
        ran.add(time.monotonic_ns() // 1_000_000)
threads = [threading.Thread(target=spin) for _ in range(16)]
[each.start() for each in threads], [each.join() for each in threads]
print(sorted(ran))
""")
    log, freezes = tmp_path / "seat.log", []
    await until(log.read_text)
    while not bot.exited.done():
        bot.pause()
        await bot.settle()
        frozen_at = time.monotonic_ns() // 1_000_000
        await asyncio.sleep(0.05)
        freezes.append((frozen_at, time.monotonic_ns() // 1_000_000))
        bot.resume()
        await asyncio.sleep(0.03)
    ran = json.loads(log.read_text().splitlines()[1])
    assert ran[-1] > freezes[0][0]
    assert [ms for ms in ran if any(began < ms < ended for began, ended in freezes)] == []


async def test_a_bot_cannot_pass_its_own_end_off_as_the_sandboxs_failure(start):
    source = """
import contextlib, resource
assert os.getppid() == 1
for number in signal.valid_signals():
    with contextlib.suppress(OSError):
        os.kill(1, number)
with contextlib.suppress(OSError):
    resource.prlimit(1, resource.RLIMIT_CPU, (0, 0))
# Its log's pipe is left open, inside a socket that is inside itself.
one, other = socket.socketpair()
socket.send_fds(one, [b"."], [1, one.fileno(), other.fileno()])
os.set_blocking(1, False)
time.sleep(0.3)
sys.exit(7)
"""
    ended = await finish(start(source), 120)
    assert (ended.code, ended.fault) == (7, None)


async def test_a_bot_can_open_only_so_many_streams_to_its_listener(start):
    source = f"""
seat = socket.socket(socket.AF_UNIX)
seat.connect(os.environ["LEITAI_ADDRESS"].removeprefix("unix:"))
seat.sendall(bytes(24))
for opened in range({relay.STREAMS + 4}):
    seat.sendall({HeadersFrame(1).serialize()!r})
    if not seat.recv(1):
        print(opened)
        break
"""

    async def answer(reader, writer):
        await reader.readexactly(24)
        while await reader.read(9):
            writer.write(b".")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1") as server:
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        assert (await finish(start(source, address), 120)).last_lines == [str(relay.STREAMS)]


async def test_a_listener_that_cannot_be_reached_is_not_the_bots_fault(start):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        source = 'socket.socket(socket.AF_UNIX).connect("/tmp/.seat")' + HOLD
        ended = await finish(start(source, f"127.0.0.1:{deaf.getsockname()[1]}"), 120)
    assert "cannot be reached" in ended.fault


async def test_the_opponent_of_an_unruly_bot_wins_cleanly(sandboxed_bot, one_core, referee, ants):
    unruly = f"""{IMPORTS}
from leitai import Bot
class Mine(Bot):
    def on_tick(self, g):
        if g.tick < 3:
            exec({[FULL_DISK, BUSY_THREADS, HOGS["plainly"] + HOLD]!r}[g.tick], globals())
"""
    programs = [sandboxed_bot(unruly, name="unruly"), sandboxed_bot(QUIET)]
    async with BotGroup(programs, confinement=one_core) as group:
        played = await run_match(referee, spec(ants, seats=[]), group)
    replay = json.loads(played.replay)
    assert replay["ranks"] == [2, 1]
    assert [(seat["forfeit"], seat["strikes"]) for seat in replay["seats"]] == [
        ("exited", 0),
        (None, 0),
    ]
    assert replay["seats"][0]["forfeit_tick"] == 2
    assert "ran out of memory" in played.exits[0].last_lines[-1]


@pytest.mark.parametrize("when", ["at its start", "in mid-match"])
async def test_a_sandbox_that_fails_voids_the_match(sandboxed_bot, one_core, referee, ants, when):
    programs = [sandboxed_bot(QUIET), sandboxed_bot(QUIET, name="other")]
    if when == "at its start":
        programs[1].folder.rename(programs[1].folder.with_name("gone"))

    def kill_a_supervisor(status):
        ours = psutil.Process().children()
        supervisors = [each for each in marked("leitai_runner.sandbox.supervisor") if each in ours]
        if status.ticks and len(supervisors) == 2:
            os.kill(supervisors[0].pid, signal.SIGKILL)

    async with BotGroup(programs, confinement=one_core) as group:
        with pytest.raises(LeitaiError) as caught:
            await run_match(referee, spec(ants, seats=[], max_turns=1000), group, kill_a_supervisor)
    assert (caught.value.code, caught.value.blame) == ("SANDBOX_FAILED", Blame.PLATFORM)


async def test_seats_that_share_a_core_are_frozen_in_turn(
    sandboxed_bot, one_core, referee, ants, tmp_path
):
    """Each one's second thread notes when it ran, which is never within the other's turn."""
    source = f"""{IMPORTS}
from leitai import Bot
beats, turns = [], []
def beat():
    while True:
        beats.append(time.monotonic())
        time.sleep(0.002)
threading.Thread(target=beat, daemon=True).start()
class Mine(Bot):
    def on_start(self, g):
        self.on_tick(g)
    def on_tick(self, g):
        began = time.monotonic()
        time.sleep(0.1)
        turns.append([began, time.monotonic()])
    def on_end(self, g, result):
        print(json.dumps([beats, turns]))
"""
    async with BotGroup([sandboxed_bot(source)] * 2, tmp_path, one_core) as group:
        await run_match(referee, spec(ants, seats=[], max_turns=3), group)
    seen = [json.loads((tmp_path / f"seat-{seat}.log").read_text()) for seat in (0, 1)]

    def overlaps(beats, turns):
        return [any(began < beat < ended for beat in beats) for began, ended in turns]

    for seat in (0, 1):
        assert any(overlaps(*seen[seat]))
        assert overlaps(seen[1 - seat][0], seen[seat][1]) == [False] * 4
