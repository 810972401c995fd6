"""Bots that are forked from one server must each behave like a freshly started process."""

import dataclasses
import json
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest

from leitai_core.errors import Blame, LeitaiError
from leitai_runner.bots.program import Program, find_program
from leitai_runner.processes.bot_process import BotProcess
from leitai_runner.processes.environment import environment
from leitai_runner.processes.launcher import Launcher
from tests.support.command import is_alive, wait_until

SEAT = {"LEITAI_ADDRESS": "unused", "LEITAI_TICKET": "ticket"}
"""These bots exit while they are imported, so they never dial a referee."""

DESCRIBE_PROCESS = """
    streams = [
        [each.name, each.mode, each.encoding, each.errors, each.seekable(), each.write_through]
        for each in (sys.stdout, sys.stderr, sys.__stdout__)
    ]
    report(
        argv=sys.argv,
        path=sys.path,
        folder=os.getcwd(),
        variables=dict(os.environ),
        files=sorted(os.listdir("/dev/fd")),
        hash=hash("text"),
        stdin=sys.stdin.read(),
        streams=streams,
        threads=len(os.listdir("/proc/self/task")),
        signals=[str(signal.getsignal(each)) for each in (signal.SIGINT, signal.SIGTERM)],
    )
"""


@pytest.fixture
async def launcher():
    async with Launcher() as launcher:
        yield launcher


@pytest.fixture
def bot(ants, tmp_path):
    def write(source, name="bot"):
        (folder := tmp_path / name).mkdir()
        (folder / "bot.toml").write_text('run = "bot.py --level 3"\nprotocol = "python"')
        (folder / "bot.py").write_text(
            "import json, os, random, signal, sys, time\n"
            "def report(**facts): print(json.dumps(facts)); os._exit(0)\n" + textwrap.dedent(source)
        )
        return find_program(str(folder), ants.release.cartridge, ants.folder)

    return write


@pytest.fixture
def run(launcher, tmp_path):
    async def run(program, **variables):
        return await BotProcess(launcher, program, tmp_path / "log", SEAT | variables).exited

    return run


@pytest.fixture
def facts(run, tmp_path):
    async def facts(program, **variables):
        ended = await run(program, **variables)
        assert ended.code == 0, ended
        return json.loads((tmp_path / "log").read_text())

    return facts


async def test_a_forked_bot_sees_what_a_new_python_process_would(bot, facts):
    other = bot("report()", "other")
    (other.folder / ".venv").mkdir()
    (other.folder / ".venv/pyvenv.cfg").touch()
    await facts(other, ONLY_FOR_THE_OTHER="1")
    program = bot(DESCRIBE_PROCESS)
    fresh = subprocess.run(
        program.command,
        env=environment(program) | SEAT,
        cwd=program.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    assert await facts(program) == json.loads(fresh.stdout)


async def test_nothing_of_one_bot_reaches_the_next(bot, facts):
    program = bot("""
        import leitai, psutil
        seen = hasattr(leitai, "mark") or "MARK" in os.environ
        leitai.mark = os.environ["MARK"] = "1"
        server = psutil.Process().parent().ppid()
        report(seen=seen, draw=random.random(), pid=os.getpid(), server=server)
    """)
    first, second = await facts(program), await facts(program)
    assert (first["server"], first["seen"], second["seen"]) == (second["server"], False, False)
    assert first["draw"] != second["draw"]
    assert first["pid"] != second["pid"]


async def test_a_forked_bot_exits_as_python_does(bot, run):
    source = """
        import atexit, threading
        atexit.register(print, "at exit")
        threading.Timer(0.1, print, ["thread"]).start()
        sys.exit(3)
    """
    ended = await run(bot(source))
    assert (ended.code, ended.last_lines[-1], "thread" in ended.last_lines) == (3, "at exit", True)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
async def test_a_forked_bot_may_use_multiprocessing(bot, run, method):
    source = f"""
        import multiprocessing
        with multiprocessing.get_context("{method}").Pool(1) as pool:
            sys.exit(pool.apply(abs, [-7]))
    """
    assert (await run(bot(source))).code == 7


async def test_a_bot_is_charged_only_for_its_own_memory(bot, run, ants):
    large = await run(bot("held = b'x' * (100 << 20); report()"))
    small = await run(bot("report()", "small"))
    native = await run(Program("true", ["true"], ants.folder))
    assert native.peak_memory_bytes < small.peak_memory_bytes < 100 << 20 < large.peak_memory_bytes


async def test_a_fork_server_that_was_killed_is_replaced(bot, facts):
    program = bot("import psutil; report(server=psutil.Process().parent().ppid())")
    server = psutil.Process((await facts(program))["server"])
    server.kill()
    wait_until(lambda: not is_alive(server))
    assert (await facts(program))["server"] != server.pid


async def test_a_fork_server_that_cannot_start_is_not_the_bots_fault(bot, run, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "not a number")
    ended = await run(bot("report()"))
    with pytest.raises(LeitaiError, match="could not be started") as raised:
        ended.check_fault()
    assert raised.value.blame is Blame.PLATFORM


async def test_a_bot_whose_supervisor_is_killed_counts_as_killed(bot, run):
    ended = await run(bot("os.kill(os.getppid(), signal.SIGKILL); os._exit(0)"))
    assert ended.code == -signal.SIGKILL


async def test_a_bot_can_be_killed_before_it_has_started(bot, launcher, tmp_path):
    process = BotProcess(launcher, bot("time.sleep(120)"), tmp_path / "log", SEAT)
    process.pause()
    process.kill()
    assert (await process.exited).code == -signal.SIGKILL


async def test_a_folder_that_has_gone_is_explained(bot, run, tmp_path):
    ended = await run(dataclasses.replace(bot(""), folder=tmp_path / "gone"))
    assert ended.last_lines == [f"Cannot run {sys.executable}: No such file or directory."]


async def test_without_preloading_as_on_macos_a_python_bot_is_executed(bot, facts, monkeypatch):
    program = bot("report(command=sys.orig_argv)")
    monkeypatch.setattr("leitai_core.system._fork_spawner._PRELOADS", False)
    assert (await facts(program))["command"] == program.command


async def test_closing_the_launcher_leaves_no_process(bot, tmp_path):
    before = set(psutil.Process().children(recursive=True))
    async with Launcher() as launcher:
        await BotProcess(launcher, bot("report()"), tmp_path / "log", SEAT).exited
    assert set(psutil.Process().children(recursive=True)) <= before
