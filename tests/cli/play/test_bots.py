"""Real bot processes that misbehave, each in one way."""

import json
import shlex
import signal
import sys
import venv

import pytest

from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES
from tests.support.command import PATIENT, wait_until, without_progress

RAW_BOT = """
    import os, queue, sys, grpc
    from leitai.v1 import seat_pb2 as pb, seat_pb2_grpc

    channel = grpc.insecure_channel(os.environ["LEITAI_ADDRESS"])
    requests = queue.SimpleQueue()
    requests.put(pb.PlayRequest(join=pb.Join(ticket=os.environ["LEITAI_TICKET"])))
    requests.put(pb.PlayRequest(ready=pb.Ready()))
    for response in seat_pb2_grpc.SeatServiceStub(channel).Play(iter(requests.get, None)):
        if response.HasField("observation"):
            tick = response.observation.tick + int(sys.argv[1])
            requests.put(pb.PlayRequest(action=pb.Action(tick=tick, action_json=sys.argv[2])))
"""

# Each would end by itself after two minutes, should the runner fail to end it.
LITTER = """
    subprocess.Popen(["sleep", "120"])
    subprocess.Popen(["sleep", "120"], start_new_session=True)
    subprocess.run(["sh", "-c", "trap '' TERM HUP INT; sleep 120 &"], start_new_session=True)
"""


def play(leitai, bot, *options):
    """Gives the report, the replay, and what the user was told. No process may be left."""
    done = leitai("play", "ants", "idle", bot, "--max-turns", 8, *PATIENT, *options, "--json")
    assert leitai.survivors() == []
    report = json.loads(done.stdout)
    return report, leitai.replay(report), done.stderr


def raw_bot(leitai, *arguments):
    return "grpc:" + shlex.join([sys.executable, leitai.write("raw bot.py", RAW_BOT), *arguments])


def strikes(replay):
    return [tick[1]["strike"] for tick in replay["ticks"]]


def test_a_bot_in_a_folder_with_a_space_runs_and_imports_its_neighbours(leitai):
    leitai.write("my bot/plan.py", "ACTION = ['-']")
    bot = leitai.bot("my bot/x.py", "g.act(plan.ACTION)", on_import="import plan")
    report, replay, told = play(leitai, bot)
    assert (report["seats"][1]["name"], told) == ("x", "")
    assert [tick[1]["action"] for tick in replay["ticks"]] == [["-"]] * 8


def test_a_bot_finds_its_pickled_classes_its_own_queue_and_its_venv(leitai):
    leitai.write("my/queue.py", "import queue\nMOVE, Standard = 'N', queue.Queue")
    leitai.write("my/signal/__init__.py", "")
    leitai.write("my/signal/flag.py", "from queue import MOVE")
    leitai.write("my/random.py", "def on_tick(): 'An opponent, which is not to be imported.'")
    venv.create(leitai.folder / "my/.venv", symlinks=True)
    [packages] = leitai.folder.glob("my/.venv/lib/*/site-packages")
    (packages / "numpy.py").write_text("from queue import Queue\nMOVE = 'S'")
    on_import = """
        import numpy, pickle, random, signal.flag
        class Path:
            MOVE = random.choice("E")
        loaded = pickle.loads(b"c__main__\\nPath\\n.")
    """
    on_tick = "g.act([signal.flag.MOVE, loaded.MOVE, numpy.MOVE])"
    _, replay, told = play(leitai, leitai.bot("my/my-bot.py", on_tick, on_import=on_import))
    assert (told, replay["ticks"][0][1]["action"]) == ("", ["N", "E", "S"])


def test_a_module_that_a_library_takes_for_pythons_own_is_named(leitai):
    leitai.write("my/decimal.py", "")
    told = play(leitai, leitai.bot("my/b.py", on_import="import fractions"))[2]
    assert "b.py, line 3: ImportError" in told
    assert "`decimal`, beside the bot, has the name of a module of Python's" in told


def test_a_bot_may_fork_run_an_event_loop_and_set_an_alarm(leitai):
    on_tick = """
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            move = pool.apply(str.upper, "n")
        g.act([asyncio.run(asyncio.sleep(0, move))])
    """
    on_import = "import asyncio, multiprocessing, signal"
    _, replay, _ = play(leitai, leitai.bot("busy.py", on_tick, on_import=on_import))
    assert [tick[1]["action"] for tick in replay["ticks"]] == [["N"]] * 8


def test_a_forked_child_may_exit_through_the_sdk_and_the_bot_plays_on(leitai):
    bot = leitai.bot("forks.py", "os.wait() if os.fork() else sys.exit()")
    assert strikes(play(leitai, bot)[1]) == [None] * 8


def test_a_program_written_from_the_protos_plays(leitai):
    _, replay, _ = play(leitai, raw_bot(leitai, "0", '["-"]'))
    assert strikes(replay) == [None] * 8
    assert str(leitai.folder) not in json.dumps(replay)


def test_a_slow_start_costs_no_turn_time(leitai):
    bot = leitai.bot("slow.py", on_import="time.sleep(3)")
    _, replay, _ = play(leitai, bot, "--turn-ms", 2000)
    assert strikes(replay) == [None] * 8


def test_a_bot_that_never_connects_forfeits_and_is_ended(leitai):
    done = leitai("play", "ants", "grpc:sleep 120", "grpc:sleep 120", "--startup-ms", 200, "--json")
    report = json.loads(done.stdout)
    assert [seat["forfeit"] for seat in report["seats"]] == ["never_joined"] * 2
    assert (report["ranks"], report["reason"], report["turns"]) == ([1, 1], "forfeit", 0)
    assert "Seat 1 (sleep 120) forfeited on tick 0: it did not join" in done.stderr
    assert leitai.survivors() == []
    assert leitai.json("verify", report["replay"])["ok"]


def test_a_bot_that_sleeps_for_good_forfeits_by_strikes(leitai):
    bot = leitai.bot("sleeper.py", "time.sleep(120)")
    report, replay, told = play(leitai, bot, "--turn-ms", 1000, "--strikes", 2)
    assert strikes(replay) == ["timeout"] * 2
    assert (report["seats"][1]["forfeit"], report["ranks"]) == ("strikes", [1, 2])
    assert "did not answer within 1,000 ms" in told
    assert "sleeper.py, line 6: tick 0 ran out of time" in told


def test_a_bot_that_has_forfeited_is_paused_and_still_told_the_end(leitai):
    loser = leitai.bot(
        "loser.py",
        """
        pathlib.Path("pid").write_text(str(os.getpid()))
        type(self).on_end = lambda self, g, result: pathlib.Path("told").write_text(result.reason)
        g.act(float("nan"))
        """,
    )
    watcher = leitai.bot(
        "watcher.py",
        """
        while g.tick and psutil.Process(int(pathlib.Path("pid").read_text())).status() != "stopped":
            time.sleep(0.01)
        """,
        on_import="import psutil",
    )
    limits = ("--max-turns", 2, "--strikes", 1, *PATIENT)
    report = leitai.json("play", "ants", loser, watcher, "idle", *limits)
    assert [seat["forfeit"] for seat in report["seats"]] == ["strikes", None, None]
    assert (leitai.folder / "told").read_text() == report["reason"]


def test_a_bot_that_oversleeps_skips_to_the_newest_view(leitai):
    bot = leitai.bot(
        "late.py", "time.sleep(4 if g.tick == 1 else 0); g.act([g.tick]); print(g.tick)"
    )
    _, replay, _ = play(leitai, bot, "--turn-ms", 1100, "--strikes", 0, "--logs", "logs")
    assert strikes(replay)[:4] == [None, "timeout", "timeout", "timeout"]
    assert strikes(replay)[-1] is None
    for tick, (_, turn) in enumerate(replay["ticks"]):
        assert turn["action"] == (None if turn["strike"] else [tick])
    assert {"2", "3"}.isdisjoint((leitai.folder / "logs/seat-1.log").read_text().split())


def test_the_time_bank_covers_a_slow_turn(leitai):
    bot = leitai.bot("thinker.py", "time.sleep(0.5 if g.tick == 1 else 0)")
    _, replay, _ = play(leitai, bot, "--turn-ms", 1, "--time-bank-ms", 60_000)
    assert strikes(replay) == [None] * 8
    assert replay["ticks"][1][1]["time_us"] > replay["settings"]["turn_ms"] * 1000


def test_an_exception_shows_its_traceback_and_seat(leitai):
    bot = leitai.bot("crash.py", "1 / (3 - g.tick)")
    report, _, told = play(leitai, bot)
    seat = report["seats"][1]
    assert (seat["forfeit"], seat["forfeit_tick"], report["ranks"]) == ("exited", 3, [1, 2])
    assert "Seat 1 (crash) forfeited on tick 3: crash.py, line 6: ZeroDivisionError" in told
    assert 'crash.py", line 6, in on_tick' in told
    assert "ZeroDivisionError" in told
    assert "_stream.py" not in told
    assert leitai.json("verify", report["replay"])["ok"]


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("\nif True\n    pass", "broken.py, line 2: SyntaxError: expected ':'"),
        ("import lost_module", "No module named 'lost_module'"),
        ("x = 1", "must have one subclass of leitai.Bot, and has: none"),
        ("from leitai import Bot\nclass A(Bot): pass\nclass B(Bot): pass", "has: A, B"),
        ("from leitai import Bot\nclass A(Bot): pass", "A needs a method on_tick"),
        ("from leitai import Bot\nclass A(Bot):\n async def on_tick(s, g): pass", "is `async`"),
        ("from leitai import Bot\nclass A(Bot):\n def on_tick(s, g): breakpoint()", "leitai debug"),
        ("import os; os.abort()", "killed by signal 6"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bot_that_cannot_start_is_explained(leitai, source, says):
    report, _, told = play(leitai, leitai.write("broken.py", source))
    assert report["seats"][1]["forfeit"] == "exited"
    assert says in told


@pytest.mark.parametrize(
    ("on_tick", "says"),
    [
        ("return ['N']", "Give it to g.act()"),
        ("g.act({'N'})", "tick 0 is not JSON: it holds a set"),
    ],
)
def test_an_action_that_cannot_be_sent_is_explained(leitai, on_tick, says):
    assert says in play(leitai, leitai.bot("first.py", on_tick))[2]


def test_a_crash_that_leaves_a_thread_running_still_ends_the_bot(leitai):
    thread = "import threading; threading.Thread(target=time.sleep, args=[120]).start()"
    report, _, _ = play(leitai, leitai.bot("crash.py", "1 / 0", on_import=thread))
    assert (report["seats"][1]["forfeit"], report["seats"][1]["strikes"]) == ("exited", 0)


def test_a_script_that_cannot_be_executed_is_explained(leitai):
    (leitai.folder / "bot.sh").write_bytes(b"\xef\xbb\xbf#!/bin/sh\n")
    (leitai.folder / "bot.sh").chmod(0o755)
    told = play(leitai, "grpc:./bot.sh")[2]
    assert "Cannot run ./bot.sh" in told
    assert "byte order mark" in told


def test_a_bot_that_never_acts_is_told_so_and_idle_is_not(leitai):
    told = play(leitai, leitai.bot("silent.py", "return 'N'"))[2]
    assert "Seat 1 (silent) never acted" in told
    assert "The value that on_tick returns is ignored" in told
    assert "idle" not in told


@pytest.mark.parametrize(
    ("arguments", "cause", "says"),
    [
        (["1", "[]"], "wrong_tick", "on tick 4 it answered tick 5"),
        (["0", "}garbage{"], "bad_action", "not strict JSON"),
    ],
)
def test_a_program_that_answers_badly_is_struck_out(leitai, arguments, cause, says):
    report, replay, told = play(leitai, raw_bot(leitai, *arguments))
    assert (strikes(replay), report["seats"][1]["forfeit"]) == ([cause] * 5, "strikes")
    assert says in told


@pytest.mark.parametrize("action", ["[float('nan')]", "'\\ud800'", "'N' * 70_000", "'N' * 2**21"])
def test_a_python_bots_bad_action_is_one_strike(leitai, action):
    _, replay, _ = play(leitai, leitai.bot("bad.py", f"g.tick == 2 and g.act({action})"))
    assert strikes(replay) == [None, None, "bad_action", *[None] * 5]


def test_a_bot_gets_no_token_and_no_control_method(leitai):
    leitai.variables["LEITAI_TOKEN"] = "the-secret"
    bot = leitai.bot(
        "curious.py",
        """
        import grpc
        channel = grpc.insecure_channel(os.environ["LEITAI_ADDRESS"])
        try:
            channel.unary_unary("/leitai.v1.RefereeService/CancelMatch")(b"")
        except grpc.RpcError as error:
            g.act([error.code().name, "the-secret" in os.environ.values()])
        """,
    )
    _, replay, _ = play(leitai, bot)
    assert [tick[1]["action"] for tick in replay["ticks"]] == [["UNIMPLEMENTED", False]] * 8


def test_a_megabyte_a_turn_is_drained_and_its_head_and_tail_are_kept(leitai):
    bot = leitai.bot(
        "noisy.py", "print(f'tick {g.tick}', '.' * 2**20, 'end', g.tick, file=sys.stderr)"
    )
    _, replay, _ = play(leitai, bot, "--logs", "logs")
    log = (leitai.folder / "logs/seat-1.log").read_text()
    assert strikes(replay) == [None] * 8
    assert (log[:6], log[-6:]) == ("tick 0", "end 7\n")
    assert len(log) < HEAD_BYTES + TAIL_BYTES + 100


def test_what_a_bot_prints_or_is_called_cannot_drive_the_terminal(leitai):
    bot = leitai.bot("[red]\x1b[2J.py", r"sys.exit('\x1b]0;title\x07 [/bold]')")
    done = leitai("play", "ants", bot, *PATIENT)
    assert r"[red]\x1b[2J" in done.stdout
    assert r"\x1b]0;title\x07 [/bold]" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize("on_tick", ["pass", "os._exit(1)"], ids=["normal end", "crash"])
def test_children_are_gone_even_those_that_left_the_group(leitai, on_tick):
    report, _, _ = play(leitai, leitai.bot("parent.py", on_tick, on_import=LITTER))
    assert report["seats"][1]["forfeit"] == (None if on_tick == "pass" else "exited")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_when_the_command_is_stopped(leitai, number):
    bot = leitai.bot(
        "parent.py", "pathlib.Path('asked').touch(); time.sleep(120)", on_import=LITTER
    )
    playing = leitai.start("play", "ants", bot, bot, *PATIENT)
    wait_until((leitai.folder / "asked").exists)
    # The command, its fork server, and for each seat a supervisor, a bot and three children.
    assert len(leitai.survivors()) == 2 + 2 * 5
    playing.send_signal(number)
    if number == signal.SIGKILL:
        wait_until(lambda: not leitai.survivors(), seconds=60)
    else:
        assert playing.wait() == 128 + number
        assert leitai.survivors() == []
    assert without_progress("".join(playing.communicate())) == ""
