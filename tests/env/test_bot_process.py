import gc
import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from leitai import Result
from leitai.v1 import seat_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.local.engines import load_engine
from leitai_core.match.seeds import Seeds
from leitai_env import _bot_process
from leitai_env._bot_process import BotProcess
from tests.support.command import PATIENT, wait_until
from tests.support.json_bots import PYTHON, json_bot
from tests.support.languages import with_compilers
from tools import toolchain

RESULT = Result(ranks=[2, 1], scores=[0, 3], reason="turn_limit")
OBEDIENT = """
    print("on tick", m["tick"], file=sys.stderr, flush=True)
    exec(m["do"])
"""
"""Runs the code in its view."""
RECORDER = """
    import json, pathlib
    from leitai import Bot

    class Recorder(Bot):
        def on_tick(self, g):
            g.act([g.random.choice("NESW") for _ in g.ants])

        def on_end(self, g, result):
            pathlib.Path("result.json").write_text(json.dumps(vars(result)))
"""
NODE = """
    let seed;
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { t, tick, botSeed, mine } = JSON.parse(line);
      seed ??= botSeed;
      const actions = mine?.map(() => "NESW"[(seed >> tick) & 3]);
      if (t === "start") console.log(JSON.stringify({ t: "ready" }));
      if (t === "obs") console.log(JSON.stringify({ t: "act", tick, actions }));
    });
"""
USER = """
    import os, sys, time
    from leitai.v1 import seat_pb2 as pb
    from leitai_core.errors import LeitaiError
    from leitai_core.local.catalogue import find_game
    from leitai_env._bot_process import BotProcess

    def ask(seat, code):
        seat.observe(pb.Observation(view_json='{"do": "%s"}' % code))
        return seat.act()

    def refusal(seat):
        try:
            ask(seat, "act()")
        except LeitaiError as error:
            return error.code

    bot, start = BotProcess(find_game("ants"), sys.argv[1]), pb.Start(game="ants", startup_ms=10**5)
    seat = bot.start(start)
    pid = ask(seat, "act(os.getpid())")
"""
FORKER = """
    if not os.fork():
        assert refusal(seat) == "BOT_FAILED"
        assert ask(bot.start(start), "act(os.getpid())") != pid
        seat.close()
        sys.exit()
    assert os.wait()[1] == 0
    assert ask(seat, "act(os.getpid())") == pid
    if not (sleeper := os.fork()):
        time.sleep(300)
    print(sleeper, flush=True)
    time.sleep(300)
"""
INTERRUPTED = """
    try:
        ask(seat, f"time.sleep(0.2); os.kill({os.getpid()}, signal.SIGINT); time.sleep(300)")
    except KeyboardInterrupt:
        assert refusal(seat) == "BOT_FAILED"
        assert ask(bot.start(start), "act(5)") == "5"
        print("went on")
"""


@pytest.fixture
def here(leitai, monkeypatch):
    """Bots start in the command's folder, and count among its `survivors`. None may be left."""
    monkeypatch.chdir(leitai.folder)
    for name, value in leitai.variables.items():
        monkeypatch.setenv(name, value)
    yield leitai
    gc.collect()
    wait_until(lambda: not leitai.survivors())


def start(**more):
    return pb.Start(**{"game": "ants", "players": 2, "startup_ms": 120_000, **more})


def tell(seat, code, tick=0):
    seat.observe(pb.Observation(tick=tick, view_json=json.dumps({"do": code})))


def ask(seat, code, tick=0):
    tell(seat, code, tick)
    return json.loads(seat.act() or "null")


def is_running(here, pid):
    return pid in [process.pid for process in here.survivors()]


def assert_plays_as_under_a_referee(here, ants, name):
    report = here.json("play", "ants", "idle", name, "--seed", 5, "--max-turns", 8, *PATIENT)
    replay = here.replay(report)
    record, turns = replay["seats"][1], [tick[1] for tick in replay["ticks"]]
    assert any(set(turn["action"]) - {"-"} for turn in turns)

    bot = BotProcess(ants, name)
    assert (bot.name, bot.digest) == (record["name"], record["bot_digest"] or "")
    bot_seed = Seeds.draw(5, [False, False]).bots[1]
    seat = bot.start(start(seat=1, bot_seed=bot_seed, max_turns=8, turn_ms=60_000))
    engine = load_engine(ants.release.plugin, ants.release.wasm)
    wave = engine.call("worldgen", seeds=[replay["seed"]], map=replay["map"])
    for tick, turn in enumerate(turns):
        view = engine.call("observe", wave_state=wave["wave_state"])["views"][1]["view"]
        seat.observe(pb.Observation(tick=tick, deadline_ms=60_000, view_json=json.dumps(view)))
        assert json.loads(seat.act()) == turn["action"]
        wave = engine.call("step", wave_state=wave["wave_state"], actions=[[], turn["action"]])
    seat.end(RESULT)
    bot.close()
    assert not here.survivors()


@pytest.mark.linux
def test_a_node_command_plays_as_under_a_referee(here, ants):
    node = shlex.quote(str(toolchain.which("node")))
    assert_plays_as_under_a_referee(here, ants, f"stdio:{node} {here.write('bot.js', NODE)}")


@pytest.mark.heavy
@pytest.mark.linux
@pytest.mark.parametrize("language", ["node", "go"])
def test_a_starter_plays_as_under_a_referee(here, ants, monkeypatch, language):
    monkeypatch.setenv("PATH", with_compilers()["PATH"])
    here("new", "bot", "ants", "starter", "--language", language)
    assert_plays_as_under_a_referee(here, ants, "starter")


def test_a_folder_gets_its_seed_and_is_told_the_result_before_it_is_closed(here, ants):
    here.write("mine/bot.py", RECORDER)
    here.write("mine/bot.toml", 'run = "bot.py"\nname = "Recorder"')
    assert_plays_as_under_a_referee(here, ants, "mine")
    assert json.loads((here.folder / "mine/result.json").read_text()) == vars(RESULT)


def test_seats_think_at_once_each_in_a_process_that_goes_with_it(here, ants, monkeypatch):
    monkeypatch.setattr(_bot_process, "MAX_SEATS", 3)
    bot = BotProcess(ants, json_bot(here, OBEDIENT))
    ended, closed, dropped = (bot.start(start()) for _ in range(3))
    with pytest.raises(LeitaiError, match="at most 3 at once"):
        bot.start(start())

    tell(ended, "while not os.path.exists('go'): time.sleep(0.01)\nact(os.getpid())")
    tell(closed, "open('go', 'w').close(); act(os.getpid())")
    pids = [int(ended.act()), int(closed.act()), ask(dropped, "act(os.getpid())")]
    assert len(set(pids)) == 3
    assert all(is_running(here, pid) for pid in pids)

    # More than a pipe holds, an action that is not asked for, and one for an earlier tick.
    tell(ended, "act('unasked')" + " " * 200_000, tick=1)
    assert ask(ended, "act('stale', tick=1); act('x' * 100_000)", tick=2) == "x" * 100_000

    ended.end(RESULT)
    closed.close()
    del dropped
    last = bot.start(start())
    wait_until(lambda: not any(is_running(here, pid) for pid in pids))
    with pytest.raises(LeitaiError, match="has left this match"):
        closed.act()
    assert ask(last, "act(1)") == 1


def test_a_bot_that_fails_is_reported_with_its_log_and_spoils_no_other_seat(here, ants):
    bot = BotProcess(ants, json_bot(here, OBEDIENT))
    faults = {
        "1 / 0": "ZeroDivisionError",
        "os._exit(0)": "it exited with code 0",
        "act(tick=9)": "it sent an action for tick 9",
        "act(tick='soon')": "its action cannot be read",
    }
    sound, *seats = (bot.start(start(seat=1)) for _ in range(1 + len(faults)))
    for seat, (code, cause) in zip(seats, faults.items(), strict=True):
        with pytest.raises(LeitaiError, match=f"in seat 1 on tick 4: .*{cause}") as raised:
            ask(seat, code, tick=4)
        assert raised.value.code == "BOT_FAILED"
        assert "Its log ends:\n  on tick 4" in raised.value.message
    assert ask(sound, "act(1)") == 1


def test_a_bot_that_hangs_is_killed(here, ants, monkeypatch):
    monkeypatch.setattr(_bot_process, "ANSWER_SECONDS", 0.2)
    seat = BotProcess(ants, json_bot(here, OBEDIENT)).start(start(startup_ms=1))
    tell(seat, "open('hung', 'w').write(str(os.getpid())); time.sleep(300)")
    hung = here.folder / "hung"
    wait_until(lambda: hung.exists() and hung.read_text())
    with pytest.raises(LeitaiError, match=r"(?s)no answer in 0\.2 seconds.*  on tick 0"):
        seat.act()
    assert not is_running(here, int(hung.read_text()))


def test_what_is_no_bot_is_refused_in_the_words_of_play(here, ants):
    with pytest.raises(LeitaiError) as raised:
        BotProcess(ants, "nobody")
    assert raised.value.message in here("play", "ants", "nobody", code=2).stderr
    with pytest.raises(LeitaiError, match="Name a bot on this computer"):
        BotProcess(ants, "remote")


def test_a_failed_build_shows_its_output(here, ants, caplog):
    here.write("mine/build.py", "raise SystemExit('line 3: no such type')")
    build = json.dumps(f"{PYTHON} build.py")
    here.write("mine/bot.toml", f'run = "./bot"\nbuild = {build}')
    with pytest.raises(LeitaiError, match="BUILD_FAILED"):
        BotProcess(ants, "mine")
    assert "line 3: no such type" in caplog.text


def test_the_bots_go_if_the_child_is_killed_and_the_next_seat_gets_another(here, ants):
    here.write("mine/bot.toml", 'run = "bot.py"\n[seat_options]\nrace = "orc"')
    here.write("mine/bot.py", RECORDER)
    bot = BotProcess(ants, "mine")
    assert bot.seat_options == {"race": "orc"}
    seat = bot.start(start())
    assert seat.act() == ""
    for process in here.survivors():
        if "leitai_cli.opponent" in process.cmdline():
            process.kill()
    with pytest.raises(LeitaiError, match="The process that runs mine has stopped"):
        seat.act()
    wait_until(lambda: not here.survivors())
    assert bot.start(start()).act() == ""


def run_user(here, then):
    command = [sys.executable, here.write("user.py", USER + then), json_bot(here, OBEDIENT)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.unix
def test_a_forked_process_has_bots_of_its_own_and_keeps_none_of_a_killed_parents_alive(here):
    with run_user(here, FORKER) as user:
        sleeper = int(user.stdout.readline())
        user.kill()
    try:
        wait_until(lambda: [process.pid for process in here.survivors()] == [sleeper])
    finally:
        os.kill(sleeper, signal.SIGKILL)


@pytest.mark.unix
def test_ctrl_c_ends_the_bots_and_a_new_seat_can_still_be_played(here):
    with run_user(here, INTERRUPTED) as user:
        assert user.stdout.read() == "went on\n"
    assert user.returncode == 0
    assert not here.survivors()
