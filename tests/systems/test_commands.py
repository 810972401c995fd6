"""A bot author's commands, in all that differs between systems. On Linux, tests/cli has more."""

import base64
import gzip
import json
import os
import re
import subprocess
import sys
import textwrap
import urllib.request
import venv
import zipfile

import psutil
import pytest

from leitai_core.system import commands
from tests.support.command import PATIENT, ROOT, Leitai, the_match, wait_until
from tests.support.hosting import Host
from tests.support.json_bots import json_bot
from tests.support.metered import SEARCH, script, timed_match
from tests.support.wasm_bots import wasm_bot

SHORT = ("--seed", 1, "--max-turns", 3, *PATIENT)
STARTER = str(ROOT / "cartridges/ants/starters/bot.py")
LEAVES_A_CHILD = """
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    pathlib.Path(f"{os.getpid()} {child.pid}.pids").touch()
"""
LINES = """
    import json, sys
    print('{"t": "ready"}', flush=True)
    for line in sys.stdin:
        if (message := json.loads(line))["t"] == "obs":
            answer = {"t": "act", "tick": message["tick"], "notes": sys.argv[1:] + ["蚁"]}
            print(json.dumps(answer, ensure_ascii=False), flush=True)
"""


@pytest.fixture
def leitai(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUTF8", raising=False)
    (folder := tmp_path / "Zoë's 蚂蚁 bots").mkdir()
    with Leitai(folder) as command:
        yield command


def started(leitai):
    """The ids of the processes that `LEAVES_A_CHILD` has recorded."""
    return [int(pid) for file in leitai.folder.glob("*.pids") for pid in file.stem.split()]


def wait_until_gone(pids):
    assert pids
    wait_until(lambda: not set(pids) & set(psutil.pids()))


def unpacked(replay):
    return json.loads(gzip.decompress(base64.b64decode(replay)))


def notes(leitai, report):
    return leitai.replay(report)["private"][0]["notes"]["0"]


def test_a_new_bot_is_checked_and_plays_a_match_that_verifies_and_is_shown(leitai):
    said = leitai("new", "bot", "ants", "my bot").stdout
    assert commands.split(said.splitlines()[-1]) == ["leitai", "play", "ants", "my bot/", "idle"]
    assert leitai.json("check", "ants", "my bot", *PATIENT)["ok"]
    report = leitai.json("play", "ants", "my bot", "idle", "--seed", 3, *PATIENT)
    assert (report["ranks"], report["seats"][0]["strikes"]) == ([1, 2], 0)
    leitai("verify", report["replay"])
    leitai("view", report["replay"], "--html", "page.html", "--with-notes")
    server = leitai.start("view", report["replay"], "--no-open")
    url = re.search(r"http://\S+", server.stderr.readline())[0]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        pages = answer.read().decode(), (leitai.folder / "page.html").read_text("utf-8")
    served, saved = (json.loads(re.search(r'id="contents">(.*?)</script>', it)[1]) for it in pages)
    assert served["viz"] == saved["viz"]
    assert unpacked(served["replay"]) == unpacked(saved["replay"]) == leitai.replay(report)


def test_text_beyond_the_systems_code_page_reaches_logs_and_reports(leitai):
    leitai.write("words.txt", "蚁后")
    bot = leitai.bot("蚁.py", "print(open('words.txt').read()); raise ValueError('Ω')")
    done = leitai("play", "ants", bot, "idle", "--logs", "logs", *SHORT)
    assert "蚁.py, line 6: ValueError: Ω" in done.stdout + done.stderr
    assert (leitai.folder / "logs/seat-0.log").read_text("utf-8").splitlines()[0] == "蚁后"


def test_a_command_may_have_the_systems_own_paths(leitai):
    leitai.write("some code/lines.py", LINES)
    words = [sys.executable, str(leitai.folder / "some code/lines.py"), "a b"]
    report = leitai.json("play", "ants", f"stdio:{commands.join(words)}", "idle", *SHORT)
    assert notes(leitai, report) == ["a b", "蚁"]


@pytest.mark.parametrize("run", ["python3 lines.py 'a b'", "./lines.py 'a b'"])
def test_a_zip_made_on_windows_runs_by_the_command_that_a_ladder_takes(leitai, run):
    files = {"bot.toml": f'\ufeffrun = "{run}"\n', "lines.py": "#!/usr/bin/env python3"}
    files["lines.py"] += textwrap.dedent(LINES)
    with zipfile.ZipFile(leitai.folder / "bot.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"My Bot\\{name}", text.replace("\n", "\r\n"))
    assert notes(leitai, leitai.json("play", "ants", "bot.zip", "idle", *SHORT)) == ["a b", "蚁"]


def test_a_games_bridge_starts_a_program_of_the_bots_folder(leitai):
    leitai.write("old/bot.toml", 'run = "python3 old.py"\nprotocol = "classic"')
    answer = "[print('go', flush=True) for it in sys.stdin if it.strip() in ('ready', 'go')]"
    leitai.write("old/old.py", f"import sys; {answer}")
    [seat, _] = leitai.json("play", "ants", "old", "idle", *SHORT)["seats"]
    assert (seat["strikes"], seat["forfeit"]) == (0, None)


def test_a_bots_virtual_environment_is_used(leitai):
    leitai.write("bot/bot.toml", 'run = "bot.py"\nbuild = "python3 install.py"')
    install = "open(sysconfig.get_path('purelib') + '/mine.py', 'w').write('N = 7')"
    leitai.write("bot/install.py", f"import sys, sysconfig\nassert 'bots' in sys.prefix\n{install}")
    leitai.bot("bot/bot.py", "g.note(mine.N)", on_import="import mine")
    venv.create(leitai.folder / "bot/.venv", symlinks=sys.platform != "win32")
    assert "7" in json.dumps(notes(leitai, leitai.json("play", "ants", "bot", "idle", *SHORT)))


def test_a_missing_program_and_a_crash_are_named(leitai):
    leitai.write("bot/bot.toml", 'run = "./absent"\nbuild = "python3 -c pass"')
    crash = json_bot(leitai, "import ctypes; ctypes.c_int.from_address(8).value")
    for bot, cause in [
        ("bot", "Cannot run ./absent: No such file or directory"),
        (crash, "access violation|Segmentation fault"),
    ]:
        assert re.search(cause, leitai("play", "ants", bot, "idle", *SHORT).stderr)


def test_what_a_bot_starts_ends_with_the_match(leitai):
    bot = leitai.bot("bot.py", on_import=LEAVES_A_CHILD)
    [seat, _] = leitai.json("play", "ants", bot, "idle", *SHORT)["seats"]
    assert seat["strikes"] == 0
    wait_until_gone(started(leitai))


@pytest.mark.parametrize("command", ["play", "compare"])
def test_no_bot_outlives_a_command_that_is_killed(leitai, command):
    bot = leitai.bot("bot.py", "time.sleep(600)", on_import=LEAVES_A_CHILD)
    process = leitai.start(command, "ants", bot, "idle", "--turn-ms", 600_000, *PATIENT[2:])
    wait_until(lambda: started(leitai))
    process.kill()
    wait_until_gone(started(leitai))


def test_a_comparison_finds_the_data_beside_a_script_and_leaves_it_there(leitai):
    data = [leitai.write(name, "N") for name in ("way.txt", "tables/way.txt")]
    read = f"[(pathlib.Path(__file__).parent / it).read_text() for it in {data}]"
    bot = leitai.bot("bot.py", on_import=f"assert {read} == ['N', 'N']")
    leitai("compare", "ants", bot, "idle", "--games", 2, "--out", "run", *SHORT)
    games = (leitai.folder / "run/games.jsonl").read_text("utf-8").splitlines()
    assert (len(games), "exited" in "".join(games)) == (2, False)
    assert not (leitai.folder / "run/bots").exists()
    assert all((leitai.folder / name).exists() for name in data)


def test_a_tournament_writes_its_page(leitai):
    bots = leitai.bot("蚁.py"), "idle"
    leitai("tournament", "ants", *bots, "--games", 2, "--out", "cup", *SHORT)
    [page] = (leitai.folder / "cup").glob("*.html")
    assert "蚁" in page.read_text("utf-8")


def test_a_bot_that_joins_plays_as_it_would_at_home(leitai):
    host = Host(leitai, "ants", "remote", "random", *SHORT)
    leitai(*host.join_command(0, STARTER))
    at_home = leitai.json("play", "ants", STARTER, "random", *SHORT)
    assert the_match(host.replay()) == the_match(leitai.replay(at_home))


def test_a_module_plays_on_both_clocks_and_a_trap_stops_only_it(leitai):
    (leitai.folder / "fine.wasm").write_bytes(wasm_bot())
    (leitai.folder / "wild.wasm").write_bytes(wasm_bot("(drop (i32.load (i32.const -8)))"))
    for clock in ([], ["--metered"]):
        done = leitai("play", "ants", "fine.wasm", "wild.wasm", *SHORT, *clock)
        assert re.search(r"(?m)^ +1 +0 +fine ", done.stdout)
        assert "out of bounds" in done.stdout + done.stderr


@pytest.mark.timeout(900)
def test_a_metered_python_bot_repeats_its_match(leitai):
    bot = leitai.write("bot.py", script(SEARCH))
    reports = [leitai.json("play", "ants", bot, "greedy", "--metered", *SHORT) for _ in range(2)]
    first, second = (timed_match(leitai.replay(each)) for each in reports)
    assert first == second
    leitai("verify", reports[0]["replay"], "--bot", f"0={bot}")


@pytest.mark.windows
@pytest.mark.parametrize(
    "words",
    ["serve", "play ants --sandbox", "compare ants idle idle --sandbox", "cartridge cargo x"],
)
def test_what_needs_linux_says_so(leitai, words):
    assert "WSL" in leitai(*words.split(), code=3).stderr


@pytest.mark.windows
def test_a_batch_file_with_spaces_in_its_path_is_a_program(leitai):
    leitai.write("bot/lines.py", LINES)
    leitai.write("bot/start.cmd", f'@"{sys.executable}" lines.py %*\r\n')
    leitai.write("bot/bot.toml", """run = "./start 'a b'" """)
    assert notes(leitai, leitai.json("play", "ants", "bot", "idle", *SHORT)) == ["a b", "蚁"]


@pytest.mark.windows
@pytest.mark.parametrize("command", ["play", "compare"])
def test_ctrl_c_stops_a_command_cleanly(leitai, command):
    """The command gets a console of its own, and a program on that console presses the keys."""
    bot = leitai.bot("bot.py", "time.sleep(600)", on_import=LEAVES_A_CHILD)
    words = [
        *leitai.program,
        command,
        "ants",
        bot,
        "idle",
        "--turn-ms=600000",
        "--startup-ms=99999",
    ]
    press = f"""
        import glob, signal, subprocess, sys, time, win32api
        win32api.SetConsoleCtrlHandler(None, False)
        signal.signal(signal.SIGINT, lambda number, frame: None)
        process = subprocess.Popen({words!r})
        while process.poll() is None and not glob.glob("*.pids"):
            time.sleep(0.1)
        win32api.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
        sys.exit(process.wait())
    """
    (scratch := leitai.folder.with_name("scratch")).mkdir()
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(press)],
        cwd=leitai.folder,
        env={**os.environ, "TMPDIR": str(scratch)},
        input=b"",
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (130, False), done.stderr
    wait_until_gone(started(leitai))
    assert not list(scratch.iterdir())


@pytest.mark.windows
def test_a_signal_to_a_busy_loop_prints_no_warning():
    """Calls from other threads can fill the socket by which a signal wakes the loop."""
    program = """
        import asyncio, contextlib, signal
        from leitai_core.system import event_loop, signals

        async def main():
            stopped = asyncio.Event()
            signals.add_handler(signal.SIGINT, lambda number: stopped.set(), [])
            for size in (4096, 1):
                with contextlib.suppress(BlockingIOError):
                    while True:
                        asyncio.get_running_loop()._csock.send(bytes(size))
            signal.raise_signal(signal.SIGINT)
            await stopped.wait()

        event_loop.run(main())
    """
    words = [sys.executable, "-c", textwrap.dedent(program)]
    done = subprocess.run(words, input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
