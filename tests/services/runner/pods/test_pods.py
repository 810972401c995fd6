"""Bots and builds in pods, whose commands a stand-in for the kubelet runs."""

import asyncio
import contextlib
import json
import signal
import textwrap

import pytest

from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES
from leitai_core.errors import Blame, LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.confinement import finish
from leitai_runner.match import run_match
from leitai_runner.pods import wire
from leitai_runner.pods.init_container import SetupRequest
from leitai_runner.pods.process import PodProcess
from leitai_runner.pods.template import COMPONENT, Template
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.sandbox.limits import THREADS
from leitai_runner.uploads.build import build
from leitai_runner.uploads.built_archive import MAX_BYTES, unpack
from leitai_runner.uploads.recipe import Recipe
from tests.support.kubelet_bubblewrap import Bubblewrap
from tests.support.wire import spec

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("node")]

BOT = (
    "import time\nfrom leitai import Bot\nclass Mine(Bot):\n    def on_tick(self, g):\n        {}\n"
)
WAITS = "g.tick < 2 or time.sleep(1000)"
LOOKS_AROUND = """
import getpass, glob, grp, json, multiprocessing, numpy, os, pathlib, pwd, socket
def can(do):
    try:
        do()
    except OSError:
        return False
    return True
folders = ["/bot", "/release", "/opt/leitai", "/tmp", "/dev/shm", "/"]
user = pwd.getpwuid(os.getuid())
print(json.dumps({
    "folder": [os.getcwd(), os.listdir()],
    "left in its home": glob.glob("/tmp/.*"),
    "has the release": os.path.exists("/release/cartridge.json"),
    "writes": [each for each in folders if can(lambda: open(f"{each}/mine", "w"))],
    "has a network": can(socket.socket),
    "reads our process": can(lambda: open("/proc/1/mem")),
    "files": len(os.listdir("/proc/self/fd")),
    "variables": sorted(each for each in os.environ if each.startswith(("POD", "LEITAI", "KUBE"))),
    "user": [user.pw_name, getpass.getuser(), grp.getgrgid(os.getgid()).gr_name],
    "home": [user.pw_dir, os.environ["HOME"], os.path.expanduser("~bot")],
    "folders have owners": all(pathlib.Path(each).owner() for each in ("/tmp", "/usr/bin")),
    "host": socket.gethostname(),
    "resolves": [can(lambda: socket.gethostbyname(each)) for each in ("localhost", "sandbox")],
    "has semaphores": can(multiprocessing.Lock),
    "reopens its log": can(lambda: open("/dev/stderr", "w")),
    "umask": os.umask(0),
}))
"""
SIGNALS_OUR_PROCESS = """
import contextlib, ctypes, os, platform, signal, socket, sys, time
from leitai_runner.pods import self_test
libc = ctypes.CDLL(None)
seat = socket.socket(socket.AF_UNIX)
seat.connect("/tmp/.seat")
seat.recv(1)
self_test.signal_first_process()
clone, tkill = {"x86_64": (56, 200), "aarch64": (220, 130)}[platform.machine()]
CLONE_PARENT, PIDFD_SEND_SIGNAL = 0x8000, 424
for number in signal.valid_signals():
    for thread in map(int, os.listdir("/proc/1/task")):
        libc.kill(thread, number)
        libc.syscall(tkill, thread, number)
    libc.kill(-1, number)
libc.syscall(PIDFD_SEND_SIGNAL, os.open("/proc/1", os.O_RDONLY), signal.SIGKILL, None, 0)
if libc.syscall(clone, CLONE_PARENT | signal.SIGKILL, 0, 0, 0, 0) == 0:
    os._exit(0)
if (child := os.fork()) == 0:
    time.sleep(100)
os.kill(child, signal.SIGKILL)
time.sleep(0.3)
sys.exit(os.waitpid(child, 0)[1])
"""


@pytest.fixture
def alone(pods, sandboxed_bot, tmp_path):
    """Runs a script as a seat's bot, and gives how it ended. Its log is `log`."""

    async def run(source, confinement=None):
        program = sandboxed_bot(source, "grpc")
        confinement = confinement or pods.confine("match", [0], 200)
        async with confinement.ready([program]), confinement.fake_referee() as fake:
            bot = confinement.start(0, program, tmp_path / "log", fake.address, fake.ticket)
            return await finish(bot, 120)

    return run


@pytest.fixture
def build_with(pods, tmp_path):
    def run(source):
        files = {"build.py": textwrap.dedent(source).encode(), "bot.py": b""}
        recipe = Recipe(["./made"], "grpc", ["python3", "build.py"])
        return build(files, recipe, pods.confine("build", [0], 200), tmp_path / "build.log")

    return run


async def test_a_bot_sees_what_it_would_in_a_sandbox(
    alone, one_core, node, cluster, namespace, tmp_path
):
    ours = ["ADDRESS", "HEAP_MIB", "MEMORY_MIB", "RELEASE", "TICKET"]
    for confinement in (one_core, None):
        ended = await alone(LOOKS_AROUND, confinement)
        assert (ended.code, ended.breach, ended.fault) == (0, None, None), ended
        assert json.loads((tmp_path / "log").read_text()) == {
            "folder": ["/bot", ["bot.py"]],
            "left in its home": ["/tmp/.seat"],
            "has the release": True,
            "writes": ["/tmp", "/dev/shm"],
            "has a network": False,
            "reads our process": False,
            "files": 4,
            "variables": [f"LEITAI_{each}" for each in ours],
            "user": ["bot"] * 3,
            "home": ["/tmp"] * 3,
            "folders have owners": True,
            "host": "sandbox",
            "resolves": [True, True],
            "has semaphores": True,
            "reopens its log": True,
            "umask": 0o022,
        }
    [pod] = node.pods
    spec, size = pod.manifest["spec"], {"cpu": "1", "memory": "264Mi", "ephemeral-storage": "1Gi"}
    for container in (*spec["initContainers"], *spec["containers"]):
        assert container["resources"] == {"requests": size, "limits": size}
    assert {key for each in spec["volumes"] for key in each} == {"name", "emptyDir", "downwardAPI"}
    labels = {"team": "ours", COMPONENT: "bot-match"}
    assert pod.manifest["metadata"]["labels"] == labels
    assert cluster.pods(namespace) == []


async def test_a_bot_can_kill_its_own_child_but_not_the_pods_first_process(alone):
    ended = await alone(SIGNALS_OUR_PROCESS)
    assert (ended.code, ended.breach, ended.fault) == (signal.SIGKILL, None, None), ended


async def test_only_memory_that_is_really_used_counts(alone):
    ended = await alone("""
        import numpy, os, threading, time
        held = b"x" * (110 << 20)
        os.fork()
        for _ in range(30):
            threading.Thread(target=time.sleep, args=[0.7]).start()
    """)
    assert (ended.code, ended.breach, ended.fault) == (0, None, None), ended
    assert ended.peak_memory_bytes > 110 << 20


async def test_a_bot_gets_as_many_threads_as_in_a_sandbox(alone):
    ended = await alone(f"""
        import threading, time
        for count in range(1, {THREADS + 4}):
            try:
                threading.Thread(target=time.sleep, args=[100], daemon=True).start()
            except RuntimeError:
                exit(count)
        time.sleep(100)
    """)
    # It is killed instead where the kernel does not limit this user, as under a root's bubblewrap.
    assert ended.code == THREADS or ended.breach == f"it had over {THREADS} processes and threads"


async def test_a_hog_is_killed_and_keeps_both_ends_of_its_log(alone, tmp_path):
    ended = await alone("""
        import time
        print("first", "x" * (2 << 20), "last")
        held = b"x" * (210 << 20)
        time.sleep(100)
    """)
    assert (ended.fault, ended.breach[:20]) == (None, "it ran out of memory")
    log = (tmp_path / "log").read_text()
    assert log.startswith("first x")
    assert "x last\n\n[sandbox] It was killed: it ran out of memory" in log[-200:]
    assert len(log) < HEAD_BYTES + TAIL_BYTES + 200


async def test_a_bot_that_outgrows_the_pods_own_limit_is_to_blame(alone, runtime, monkeypatch):
    if isinstance(runtime, Bubblewrap):
        pytest.skip("Only the real containers of scripts/test-containers have memory limits.")
    monkeypatch.setattr("leitai_runner.pods.template.OVERHEAD_MIB", -50)
    ended = await alone('held = b"x" * (180 << 20); import time; time.sleep(100)')
    assert (ended.code, ended.fault) == (-signal.SIGKILL, None), ended
    # Under runc with cgroup v1, the kernel kills only the bot and not its container.
    assert ended.breach in (None, "it ran out of memory, where 200 MiB are allowed")


async def test_a_build_comes_back_with_its_links_unfollowed(build_with, tmp_path):
    archive = await build_with("""
        import os
        print("building")
        open("made", "w").write("by the build")
        os.symlink("/etc/hostname", "link")
    """)
    assert unpack(archive, tmp_path / "out").run == ["./made"]
    assert (tmp_path / "out/made").read_text() == "by the build"
    assert (tmp_path / "out/link").is_symlink()
    assert (tmp_path / "build.log").read_text() == "building\n"


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("exit('no such compiler')", "BUILD_FAILED"),
        (f"open('made', 'w').truncate({MAX_BYTES + 1})", "BUILD_TOO_LARGE"),
    ],
)
async def test_a_bad_build_is_rejected(build_with, cluster, namespace, source, code):
    with pytest.raises(RejectionError, match=code):
        await build_with(source)
    assert cluster.pods(namespace) == []


async def test_a_build_has_the_sdk_dependencies_that_the_image_was_prepared_with(
    pods, runtime, template, tmp_path
):
    files = {"package.json": b"{}", "bot.js": b"require('@grpc/grpc-js')"}
    recipe = Recipe(["node", "bot.js"], "grpc", ["node", "bot.js"])
    confinement = pods.confine("build", [0], 200)
    await asyncio.to_thread(runtime.prepare_image, tmp_path / "bin")
    unpack(await build(files, recipe, confinement, tmp_path / "log"), tmp_path / "out")
    assert not (tmp_path / "out/node_modules/@grpc/grpc-js/package.json").is_symlink()

    pods.template = Template(template(variables={"LEITAI_TOOLS": "/nowhere"}), "one")
    with pytest.raises(LeitaiError, match=r"prepare.*SUPPLIES_MISSING") as caught:
        await build(files, recipe, confinement, tmp_path / "log")
    assert caught.value.blame is Blame.PLATFORM


@pytest.fixture
def play(pods, sandboxed_bot, referee, ants):
    """Plays a bot against a quiet one. `upset` is called once, when the match is under way."""

    async def run(on_tick, upset=None):
        upsets = [upset] if upset else []

        def on_status(status):
            if status.ticks and upsets:
                upsets.pop()()

        programs = [
            sandboxed_bot(BOT.format(on_tick)),
            sandboxed_bot(BOT.format("pass"), name="quiet"),
        ]
        async with BotGroup(programs, confinement=pods.confine("match", [0, 1], 200)) as group:
            return await run_match(referee, spec(ants, seats=[]), group, on_status)

    return run


def pod_of(node, source):
    return next(pod for pod in node.pods if source in next(pod.folder.rglob("bot.py")).read_text())


async def test_a_bot_simulates_with_the_engine_that_the_runner_compiled(play):
    no_compiler = "setattr(__import__('wasmtime.component').component.Component, '__init__', None)"
    # Spelled so that the engine is not loaded in the start-up time, before the line above.
    simulates = "assert getattr(g, 'simulate')().step({}).view(0)['size'] == g.view['size']"
    played = await play(f"{no_compiler}; {simulates}")
    assert [seat.forfeit for seat in played.status.seats] == ["", ""], played.exits[0].last_lines


async def test_a_bot_that_crashes_forfeits(play):
    played = await play("1 / (2 - g.tick)")
    assert [seat.forfeit for seat in played.status.seats] == ["exited", ""]
    assert (
        played.exits[0].last_lines[-1]
        == "error: bot.py, line 5: ZeroDivisionError: division by zero"
    )


async def test_a_pod_that_the_kernel_kills_for_its_memory_forfeits(play, node):
    played = await play(WAITS, lambda: pod_of(node, WAITS).kill("OOMKilled"))
    assert [seat.forfeit for seat in played.status.seats] == ["exited", ""]
    assert "ran out of memory" in played.exits[0].last_lines[-1]


async def test_a_pod_that_is_lost_voids_the_match(play, node, cluster, namespace):
    with pytest.raises(LeitaiError, match="pod was lost") as caught:
        await play(WAITS, lambda: pod_of(node, WAITS).kill("ContainerStatusUnknown"))
    assert (caught.value.code, caught.value.blame) == ("SANDBOX_FAILED", Blame.PLATFORM)
    assert cluster.pods(namespace) == []


async def test_a_pod_takes_no_orders_without_its_secret_and_ends_when_no_runner_comes(
    pods, node, monkeypatch
):
    monkeypatch.setattr("leitai_runner.pods.template.RUNNER_WAIT_SECONDS", 3)
    secret = bytes(wire.SECRET_BYTES)
    await pods.cluster.create(pods.template.manifest("alone", "match", 200, secret))
    answers = []
    while not (state := await pods.cluster.state("alone")).is_over:
        with contextlib.suppress(ConnectionRefusedError):
            if state.status.address:
                reader, writer = await asyncio.open_connection(state.status.address, wire.PORT)
                with contextlib.closing(writer), contextlib.suppress(ConnectionResetError):
                    writer.write(b"x" * wire.SECRET_BYTES)
                    answers.append(await reader.read(1))
        await asyncio.sleep(0.1)
    assert set(answers) == {b""}
    assert node.pods[0].log() == "No runner came for this pod.\n"


async def test_a_pod_ends_when_its_runner_is_gone(pods, tmp_path):
    async with pods.open_pods("match", [(SetupRequest(["sleep", "1000"], "default", 200), {})]) as [
        pod
    ]:
        bot = PodProcess(pod, tmp_path / "log", keeps_pod=True)
        await bot.settle()
        pod.disconnect()
        await bot.exited
        while not (await pods.cluster.state(pod.name)).is_over:
            await asyncio.sleep(0.1)


async def test_an_image_that_cannot_be_pulled_uses_up_no_tries(pods, template):
    pods.template = Template(template(image="nowhere:1"), "one")
    with pytest.raises(LeitaiError, match="imagePullSecrets") as caught:
        await pods.inspect_image()
    assert caught.value.blame is Blame.UNREACHABLE
