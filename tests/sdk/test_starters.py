import json
import shlex
import subprocess
import sys
import tomllib
from itertools import product
from unittest.mock import ANY

import pytest

from leitai_core.local.catalogue import game_names
from tests.sdk.chess_starters import assert_plays_chess
from tests.support.command import PATIENT, ROOT, the_match
from tests.support.hosting import Host
from tests.support.languages import LANGUAGES, SOURCES
from tests.support.pages import blocks
from tools import toolchain

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

# They play that game in tests/cli/play/test_sandbox_languages.py, and a second build is costly.
PLAYED_IN_A_SANDBOX = {("ants", "rust"), ("ants", "java")}


def starters():
    """CI builds a starter in every language, and leaves the other games' builds to `--heavy`."""
    for game, language in sorted({*product(game_names(), LANGUAGES)} - PLAYED_IN_A_SANDBOX):
        is_heavy = game != "ants" and language not in ("python", "node")
        yield pytest.param(game, language, marks=[pytest.mark.heavy] * is_heavy)


@pytest.mark.parametrize(("game", "language"), list(starters()))
def test_a_new_bot_beats_idle_as_it_is(leitai, starter, game, language):
    folder = starter(game, language)
    if game == "chess":
        assert_plays_chess(leitai, folder, *PATIENT)
        return
    report = leitai.json("play", game, "idle", folder, "--seed", 3, "--max-turns", 2000, *PATIENT)
    assert report["ranks"] == [2, 1]
    assert report["reason"] in ("lone_survivor", "rank_stabilized", "last_standing")
    assert [seat["strikes"] for seat in report["seats"]] == [0, 0]
    assert not any(tick[1]["refused"] for tick in leitai.replay(report)["ticks"])
    if language == "go":
        toolchain.run("go", "vet", ".", "leitai/...", cwd=folder)


def with_notes(source):
    """Make the bot that a game with no starter gets send each tick as its notes."""
    edits = {
        "{ tick, view }": "turn",
        "console.log(tick, view)": "turn.notes = turn.tick",
        "log.Println(turn.Tick, turn.View)": "turn.Notes = turn.Tick",
        "std::cerr << obs.dump() << '\\n'": 'notes = obs["tick"]',
        "struct MyBot;": "struct MyBot(Json);",
        "play(MyBot)": "play(MyBot(Json::Null))",
        "for MyBot {": "for MyBot { fn notes(&mut self) -> Json { self.0.clone() }",
        'eprintln!("{obs}")': 'self.0 = obs["tick"].clone()',
        "System.out.println(obs)": 'System.out.println(notes = obs.get("tick"))',
    }
    for old, new in edits.items():
        source = source.replace(old, new)
    return source


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_each_sdk_passes_the_check_and_sends_notes(leitai, language):
    leitai("new", "bot", "ants", "bot", "--language", language)
    template = ROOT / "sdk/starters" / language / SOURCES[language]
    source = with_notes(template.read_text())
    leitai.write(f"bot/{SOURCES[language]}", source)
    checked = leitai.json("check", "ants", "bot", *PATIENT)
    assert (checked["faults"], [it["code"] for it in checked["warnings"]]) == ([], ["NEVER_ACTS"])
    replay = leitai.replay(leitai.json("play", "ants", "bot", "idle", "--max-turns", 3, *PATIENT))
    assert replay["private"][0]["notes"] == {"0": 0, "1": 1, "2": 2}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_manuals_bot_runs_as_printed(leitai, language):
    leitai("new", "bot", "ants", "bot", "--language", language)
    [source] = blocks("docs/bot-authors/languages.md", "js" if language == "node" else language)
    leitai.write(f"bot/{SOURCES[language]}", source)
    replay = leitai.replay(leitai.json("play", "ants", "bot", "idle", "--max-turns", 1, *PATIENT))
    assert replay["ticks"][0][0]["action"] == ["N"]


ASKS = {
    "cpp": (
        "std::cerr << obs.dump() << '\\n'",
        'notes = leitai::ask(leitai::Json::object({{"t", "simulate"}, {"id", obs["tick"]}}))',
    ),
    "rust": (
        'eprintln!("{obs}")',
        'self.0 = leitai::ask(&Json::object([("t", "simulate".into()), ("id", obs["tick"].clone())])).unwrap()',  # noqa: E501
    ),
    "java": (
        "System.out.println(obs)",
        'notes = ask(java.util.Map.of("t", "simulate", "id", obs.get("tick")))',
    ),
}


@pytest.mark.parametrize("language", ASKS)
def test_an_sdk_on_json_lines_simulates_and_keeps_what_arrives_meanwhile(leitai, language):
    leitai("new", "bot", "ants", "bot", "--language", language)
    template = (ROOT / "sdk/starters" / language / SOURCES[language]).read_text()
    source = with_notes(template.replace(*ASKS[language]))
    leitai.write(f"bot/{SOURCES[language]}", source)
    replay = leitai.replay(leitai.json("play", "ants", "bot", "idle", "--max-turns", 2, *PATIENT))
    answers = replay["private"][0]["notes"].values()
    assert [(it["id"], it["views"]["0"]["mine"]) for it in answers] == [(0, ANY), (1, ANY)]

    folder = leitai.folder / "bot"
    run = shlex.split(tomllib.loads((folder / "bot.toml").read_text())["run"])
    lines = [{"t": "start"}, *({"t": "obs", "tick": n} for n in (0, 1)), {"t": "sim", "id": 7}]
    given = "".join(f"{json.dumps(each)}\n" for each in [*lines, {"t": "end"}])
    printed = subprocess.check_output(run, cwd=folder, input=given, text=True).splitlines()
    acts = [it for it in map(json.loads, printed) if it["t"] == "act"]
    assert [(it["tick"], it.get("notes")) for it in acts] == [(0, lines[-1]), (1, None)]


def test_one_strategy_gives_one_match_over_every_transport(leitai, starter):
    terms = "greedy", "--seed", 5, "--max-turns", 60, *PATIENT
    replays = [
        leitai.replay(leitai.json("play", "ants", starter("ants", language), *terms))
        for language in ("cpp", "node", "go")
    ]

    host = Host(leitai, "ants", "remote", *terms)
    leitai(*host.join_command(0, starter("ants", "go")))
    replays.append(host.replay())

    host = Host(leitai, "ants", "remote", *terms)
    relay = """
        import subprocess, sys, threading
        from websockets.sync.client import connect
        bot = subprocess.Popen(sys.argv[2], stdin=-1, stdout=-1, text=True, bufsize=1)
        with connect(sys.argv[1], proxy=None) as socket:
            threading.Thread(target=lambda: [socket.send(line) for line in bot.stdout]).start()
            for message in socket:
                print(message, file=bot.stdin)
    """
    script = leitai.folder / leitai.write("relay.py", relay)
    program = starter("ants", "cpp") / "bot"
    subprocess.run([sys.executable, script, host.seats[0].url, program], check=True)
    replays.append(host.replay())

    assert len({"".join(tick[0]["action"]) for tick in replays[0]["ticks"]}) > 10
    assert all(the_match(each) == the_match(replays[0]) for each in replays)


def test_four_seats_of_four_kinds_play_one_match_that_verifies(leitai, starter):
    classic = shlex.join([sys.executable, str(ROOT / "examples/classic_bot.py")])
    bots = starter("ants", "python"), starter("ants", "go"), "remote", f"classic:{classic}"
    host = Host(leitai, "ants", *bots, "--max-turns", 40, "--replay", "four.json", *PATIENT)
    toolchain.run("node", ROOT / "examples/websocket_bot.mjs", host.seats[0].url)
    replay = host.replay()
    assert [(seat["strikes"], seat["forfeit"]) for seat in replay["seats"]] == [(0, None)] * 4
    for seat in range(4):
        assert {move for tick in replay["ticks"] for move in tick[seat]["action"]} - {"-"}
    assert leitai.json("verify", "four.json")["ok"]


def test_a_folder_that_is_in_use_is_left_alone(leitai):
    leitai.write("mine/bot.py", "precious")
    assert "not empty" in leitai("new", "bot", "ants", "mine", code=2).stderr
    assert "mine/bot.py" in leitai("new", "bot", "ants", "mine/bot.py", code=2).stderr
    assert (leitai.folder / "mine/bot.py").read_text() == "precious"
