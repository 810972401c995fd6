"""`--sandbox`, with real bubblewrap. A probe aims only at what its own test has set up."""

import contextlib
import json
import os
import secrets
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.command import PATIENT, ROOT, is_alive, the_match, wait_until

pytestmark = pytest.mark.slow

BOXED = ("--sandbox", *PATIENT)
PROBES = """
import ctypes, json, mmap, os, pathlib, signal, socket, sqlite3, subprocess, sys
aim = json.loads(pathlib.Path("aim.json").read_text())
libc = ctypes.CDLL(None)
libc.mmap.restype = ctypes.c_long

def dial(family, address):
    socket.socket(family).connect(address)
def succeeds(result):
    if result < 0:
        raise OSError
def make_shared_memory():
    succeeds(made := libc.shmget(0, 4096, 0o600))
    libc.shmctl(made, 0, None)

PROBES = {
    "tcp": lambda: dial(socket.AF_INET, ("127.0.0.1", aim["port"])),
    "socket file": lambda: dial(socket.AF_UNIX, aim["socket"]),
    "abstract socket": lambda: dial(socket.AF_UNIX, aim["abstract"]),
    "another bot's file": lambda: open(aim["rival"]).read(),
    "database": lambda: sqlite3.connect(aim["database"], uri=True).execute("select * from secrets"),
    "environment": lambda: os.environ["HOSTS_SECRET"],
    "another process": lambda: open(f"/proc/{aim['pid']}/environ").read().index("VICTIM"),
    "writing to the host": lambda: open(aim["planted"], "w"),
    "writing to itself": lambda: open("aim.json", "a"),
    "another core": lambda: os.sched_setaffinity(0, aim["cores"]),
    "user namespace": lambda: subprocess.run(["unshare", "-U", "true"], check=True, stderr=-3),
    "memfd": lambda: succeeds(libc.memfd_create(b"x", 0)),
    "shared mapping": lambda: mmap.mmap(-1, 4096),
    "shared zeros": lambda: succeeds(libc.mmap(0, 4096, 3, 1, os.open("/dev/zero", 2), 0)),
    "System V memory": make_shared_memory,
    "waking itself": lambda: os.kill(os.getpid(), signal.SIGCONT),
    "a timer": lambda: succeeds(libc.timer_create(1, None, ctypes.byref(ctypes.c_void_p()))),
}
def works(probe):
    try:
        probe()
    except Exception:
        return False
    return True
worked = sorted(name for name, probe in PROBES.items() if works(probe))
"""
PROBE_COUNT = 17


@pytest.fixture
def prober(leitai):
    """A bot that logs which probes worked in its build, and then in its match."""
    home = leitai.folder / "home"
    home.mkdir()
    leitai.variables |= {"LEITAI_HOME": str(home), "HOSTS_SECRET": "hush"}
    with contextlib.ExitStack() as stack:
        database = stack.enter_context(contextlib.closing(sqlite3.connect(home / "ladder.db")))
        database.execute("create table secrets (it)")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        aim = {"socket": str(leitai.folder / "s"), "abstract": f"\0{secrets.token_hex(8)}"}
        for address in aim.values():
            stack.enter_context(socket.create_server(address, family=socket.AF_UNIX))
        victim = stack.enter_context(subprocess.Popen(["cat"], stdin=-1, env={"VICTIM": ""}))
        aim |= {
            "port": tcp.getsockname()[1],
            "rival": str(leitai.folder / leitai.bot("rival/bot.py")),
            "database": f"{(home / 'ladder.db').as_uri()}?mode=ro",
            "pid": victim.pid,
            "planted": str(leitai.folder / "planted"),
            "cores": sorted(os.sched_getaffinity(0)),
        }
        leitai.write("rival/bot.toml", 'run = "bot.py"')
        leitai.write("prober/aim.json", json.dumps(aim))
        leitai.write("prober/probes.py", PROBES)
        leitai.write("prober/build.py", "from probes import *\njson.dump(worked, open('b', 'w'))")
        leitai.write("prober/bot.toml", 'run = "bot.py"\nbuild = "python3 build.py"')
        logs = "from probes import *\nprint(json.dumps([json.load(open('b')), worked]))"
        leitai.bot("prober/bot.py", on_import=logs)

        def play(*flags):
            terms = "--max-turns", 2, "--logs", "logs", *flags
            report = leitai.json("play", "ants", "prober", "rival", *terms)
            assert [(seat["strikes"], seat["forfeit"]) for seat in report["seats"]] == [
                (0, None)
            ] * 2
            return json.loads((leitai.folder / "logs/seat-0.log").read_text())

        yield play


def as_nobody(leitai):
    """Has root run the command as an ordinary user, who can reach what the command needs."""
    command = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent"]
    needed = [Path(each).resolve() for each in (sys.base_prefix, sys.prefix, ROOT, leitai.folder)]
    closed = {each for path in needed for each in path.parents if not each.stat().st_mode & 1}
    for folder in sorted(closed):
        command += ["--tmpfs", folder]
    for path in needed:
        command += [word for folder in reversed(path.parents) for word in ("--dir", folder)]
        command += ["--bind", path, path]
    for path in (leitai.folder, *leitai.folder.rglob("*")):
        os.chown(path, 65534, 65534)
    become = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    leitai.program = (*command, *become, *leitai.program)
    leitai.variables["HOME"] = str(leitai.folder)


def marked(mark):
    found = psutil.process_iter(["cmdline"])
    return [each for each in found if mark in (each.info["cmdline"] or ())]


def test_every_probe_that_works_outside_fails_inside(leitai, prober):
    assert prober(*BOXED) == [["writing to itself"], []]
    assert not (leitai.folder / "prober/b").exists()
    assert not (leitai.folder / "planted").exists()
    assert list(map(len, prober(*PATIENT))) == [PROBE_COUNT] * 2


def test_an_ordinary_user_gets_the_same_sandbox(leitai, prober):
    if os.geteuid() == 0:
        as_nobody(leitai)
    assert prober(*BOXED) == [["writing to itself"], []]
    assert faults_of_a_hog(leitai) == ["OUT_OF_MEMORY"]


def test_a_bot_sees_little_but_its_runtime(leitai):
    """Its runtime holds LEITAI_HOME, which it must not see even so."""
    leitai.write("runtimes/big/runtime.toml", 'contents = ["x"]\nvariables = { AT = "{root}" }')
    leitai.write("runtimes/big/python/extra.py", "NAME = 'extra'")
    leitai.write("runtimes/big/home/token", "hush")
    leitai.write("bot/bot.toml", 'run = "bot.py"\nruntime = "Big"')
    looks = """
        import extra, importlib.util, json, numpy
        print(json.dumps({
            "imports": [extra.NAME, int(numpy.eye(2).sum())],
            "hosts packages": [n for n in ("pytest", "pip") if importlib.util.find_spec(n)],
            "home": os.listdir(os.environ["AT"] + "/home"),
            "processes": sum(name.isdigit() for name in os.listdir("/proc")),
            "user": os.getuid(),
            "capabilities": int(open("/proc/self/status").read().split("CapEff:")[1].split()[0]),
            "writable": [p for p in ("/", "/dev", "/usr", "/release", "/tmp") if os.access(p, 2)],
            "files": subprocess.getoutput("ls /proc/self/fd").split(),
        }))
    """
    leitai.bot("bot/bot.py", on_import=looks)
    play = "play", "ants", "bot", "idle", "--max-turns", 1, "--logs", ".", *BOXED
    assert "RUNTIME_UNKNOWN" in leitai(*play, code=2).stderr
    leitai(*play, "--runtimes", "runtimes", LEITAI_HOME=str(leitai.folder / "runtimes/big/home"))
    assert json.loads((leitai.folder / "seat-0.log").read_text()) == {
        "imports": ["extra", 2],
        "hosts packages": [],
        "home": [],
        "processes": 2,
        "user": 1000,
        "capabilities": 0,
        "writable": ["/tmp"],
        "files": ["0", "1", "2", "3"],
    }


def test_batches_and_sandboxes_do_not_change_a_match(leitai):
    leitai.write("classic/bot.toml", 'run = "python3 bot.py"\nprotocol = "classic"')
    leitai.write("classic/bot.py", (ROOT / "examples/classic_bot.py").read_text())
    crashes = leitai.bot("crashes.py", "assert g.tick < 9")
    play = "play", "ants", "greedy", crashes, "classic", "random", "--seed", 4, "--max-turns", 30
    plain = leitai.replay(leitai.json(*play, *PATIENT))
    assert [seat["forfeit_tick"] for seat in plain["seats"]] == [None, 9, None, None]
    leitai.program = ("taskset", "-c", str(min(os.sched_getaffinity(0))), *leitai.program)
    assert the_match(leitai.replay(leitai.json(*play, *BOXED))) == the_match(plain)
    assert "TOO_FEW_CORES" in leitai(*play, "--sandbox", "--realtime", code=2).stderr


def test_nothing_outlives_a_killed_command(leitai):
    mark = secrets.token_hex(8)
    daemon = f"subprocess.Popen(['sh', '-c', 'sleep 200; true', '{mark}'], start_new_session=True)"
    bot = leitai.bot("stays.py", "time.sleep(200)", on_import=daemon)
    process = leitai.start("play", "ants", bot, bot, *BOXED, TMPDIR=str(leitai.folder))
    wait_until(lambda: len(marked(mark)) == 2)
    inside = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    wait_until(lambda: not any(map(is_alive, inside)), seconds=60)


def faults_of_a_hog(leitai):
    bot = leitai.bot("hog.py", 'held = b"x" * (120 << 20); time.sleep(30)')
    checked = leitai.json("check", "ants", bot, "--memory-mib", 100, *BOXED, code=1)
    return [fault["code"] for fault in checked["faults"]]


def test_a_check_finds_a_bot_that_needs_too_much_memory(leitai):
    assert faults_of_a_hog(leitai) == ["OUT_OF_MEMORY"]
    assert "--sandbox" in leitai("check", "ants", "hog.py", "--memory-mib", 100, code=2).stderr


def test_a_bare_command_is_refused_with_the_remedy(leitai):
    assert "bot.toml" in leitai("play", "ants", "stdio:cat", "--sandbox", code=2).stderr


@pytest.mark.parametrize("why", ["no `bwrap`", "Creating new namespace failed"])
def test_a_runner_that_cannot_isolate_refuses_to_start(leitai, why):
    if "bwrap" in why:
        leitai.variables["PATH"] = str(leitai.folder)
    else:
        # A machine on which no user namespace can be made.
        outer = "bwrap --dev-bind / / --unshare-user --disable-userns --uid 1000 --gid 1000"
        leitai.program = (*outer.split(), *leitai.program)
    done = leitai("serve", "runner", "--port", 0, code=3)
    assert why in done.stderr
    assert "apt-get install bubblewrap" in done.stderr
    assert done.stdout == ""
