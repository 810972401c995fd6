import gzip
import importlib.metadata
import json
import os
import pty
import shutil

import pytest

from tests.support import components, releases
from tests.support.command import PATIENT, the_match, without_progress

SHORT = ("--max-turns", 5, *PATIENT)


def test_a_match_is_played_reported_and_verified(leitai):
    report = leitai.json("play", "ants", "greedy", "idle", "--seed", 3, *PATIENT)
    replay = leitai.replay(report)
    assert report.keys() == {
        *("ranks", "scores", "reason", "turns", "seed", "replay", "play_seconds"),
        *("seats", "slips", "forks", "time_used"),
    }
    assert (report["ranks"], report["seed"]) == ([1, 2], 3)
    assert report["seats"] == replay["seats"]
    assert [(seat["name"], seat["forfeit"]) for seat in report["seats"]] == [
        ("greedy", None),
        ("idle", None),
    ]
    assert len(replay["ticks"]) == len(replay["deltas"]) == report["turns"]
    assert all(seat["cpu_ms"] > 0 < seat["peak_memory_bytes"] for seat in replay["private"])
    verdict = leitai.json("verify", report["replay"])
    assert (verdict["ok"], verdict["trusted"], verdict["faults"]) == (True, True, [])
    assert leitai.survivors() == []


def test_one_seed_gives_one_match_and_another_seed_another(leitai):
    def play(seed):
        arguments = ("greedy", "random", "--seed", seed, "--max-turns", 40, *PATIENT)
        return the_match(leitai.replay(leitai.json("play", "ants", *arguments, cold=True)))

    assert play(5) == play(5) != play(6)


@pytest.mark.parametrize(
    ("arguments", "board", "names"),
    [
        ([], "basic-tiny-2p", ["greedy", "greedy"]),
        (["idle"], "basic-tiny-2p", ["idle", "greedy"]),
        (["idle"] * 3, "basic-small-3p", ["idle"] * 3),
        (["idle", "--board", "Basic-Small-3p"], "basic-small-3p", ["idle", "greedy", "greedy"]),
    ],
)
def test_the_board_and_empty_seats_are_chosen_for_the_user(leitai, arguments, board, names):
    replay = leitai.replay(leitai.json("play", "ants", *arguments, *SHORT))
    assert (replay["map_id"], [seat["name"] for seat in replay["seats"]]) == (board, names)


def test_a_replay_with_one_action_changed_fails_at_that_tick_and_seat(leitai):
    leitai("play", "ants", "random", "random", "--replay", "a b/r.json.gz", *SHORT)
    replay = json.loads(gzip.decompress((leitai.folder / "a b/r.json.gz").read_bytes()))
    assert "is sound" in leitai("verify", "a b/r.json.gz").stdout
    replay["ticks"][3][1]["action"] = ["X"]
    leitai.write("changed.json", json.dumps(replay))
    assert "tick 3, seat 1" in leitai("verify", "changed.json", code=1).stdout
    fault = leitai.json("verify", "changed.json", code=1)["faults"][0]
    assert (fault["tick"], fault["seat"]) == (3, 1)


def test_another_users_replay_verifies_and_its_key_can_be_trusted(leitai, tmp_path):
    leitai("play", "ants", "idle", "idle", "--replay", "r.json", *SHORT)
    key = leitai("keys", "show", "--referee").stdout.strip()
    leitai.variables["LEITAI_HOME"] = str(tmp_path / "other home")
    leitai("keys", "trust", key)
    assert "NOT trust" in leitai("verify", "r.json").stdout
    leitai("keys", "trust", "--referee", key)
    assert leitai.json("verify", "r.json")["trusted"]


def test_an_engine_once_played_verifies_after_its_game_is_gone(leitai, ants, tmp_path):
    files = dict(ants.release.files)
    files["ants.wasm"] += b"\x00\x03\x01ab"  # A custom section: the same rules, another digest.
    files["cartridge.json"] = files["cartridge.json"].replace(b'"ants"', b'"mine"', 1)
    releases.write(tmp_path / "my game", files)
    leitai.write("games.toml", '[games.mine]\npath = "my game"\n')
    leitai("play", "mine", "--replay", "r.json", *SHORT)
    shutil.rmtree(tmp_path / "my game")
    (tmp_path / "games.toml").unlink()
    assert leitai.json("verify", "r.json")["ok"]
    elsewhere = leitai("verify", "r.json", code=2, LEITAI_HOME=str(tmp_path / "new"))
    assert "ENGINE_UNKNOWN" in elsewhere.stderr


def test_playing_and_verifying_import_no_database(leitai):
    for words in (("play", "ants", "--replay", "r.json", *SHORT), ("verify", "r.json")):
        lines = leitai(*words, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
        imported = {line.rpartition("|")[2].strip() for line in lines}
        assert "wasmtime" in imported
        assert not imported & {"sqlalchemy", "alembic", "sqlite3", "leitai_registry"}


def test_first_matches_can_race_on_a_new_machine(leitai, tmp_path):
    arguments = ("play", "ants", "idle", "idle", *SHORT)
    racing = [leitai.start(*arguments, LEITAI_HOME=str(tmp_path / "new")) for _ in range(4)]
    assert [(without_progress(each.stderr.read()), each.wait()) for each in racing] == [("", 0)] * 4


def test_a_terminal_is_shown_progress(leitai):
    screen, terminal = pty.openpty()
    slow = leitai.bot("slow.py", "time.sleep(0.15)")
    process = leitai.start("play", "ants", slow, *SHORT, stderr=terminal, TERM="xterm")
    assert "turn_limit after 5 ticks" in process.communicate()[0]
    shown = b""
    while b"tick 5 of 5" not in shown:
        shown += os.read(screen, 1 << 16)
    assert b"starting: 0 of 2" in shown
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["draughts"], "Choose from: ants"),
        (["ants", "clever"], "greedy, idle, random"),
        (["ants", "lost.py"], "no file lost.py"),
        (["ants", "grpc:"], "command must follow"),
        (["ants", "grpc:./lost"], "Cannot run './lost'"),
        (["ants", "grpc:sh 'open"], "quotes"),
        (["ants", *["idle"] * 5], "No basic board of ants has 5 seats"),
        (["ants", *["idle"] * 3, "--board", "basic-tiny-2p"], "has 2 seats, for 3 bots"),
        (["ants", "--board", "lost.json"], "neither a file nor a basic board"),
        (["ants", "--turn-ms", "0"], "turn_ms is 0"),
        (["ants", "--seed", "-1"], "--seed"),
        (["ants", "--referee", "http://127.0.0.1:1", "--token", "x"], "as HOST:PORT"),
        (["ants", "--replay", "."], "is a folder"),
        (["ants", "--replay", "/dev/null/r.json"], "Cannot write a replay"),
        (["ants", "--logs", "/dev/null/logs"], "Not a directory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_exits_2_and_names_its_cause(leitai, arguments, says):
    done = leitai("play", *arguments, code=2)
    assert says in done.stderr
    assert done.stdout == ""
    assert list(leitai.folder.iterdir()) == []


def test_a_replay_replaces_only_a_replay(leitai):
    bot = leitai.bot("mine.py")
    assert "is not a replay" in leitai("play", "ants", "--replay", bot, code=2).stderr
    for seed in (1, 2):
        report = leitai.json("play", "ants", bot, "--replay", "r.json", "--seed", seed, *SHORT)
        assert (leitai.replay(report)["seed"], report["seats"][0]["forfeit"]) == (seed, None)


def test_the_version_is_told(leitai):
    assert leitai("--version").stdout == f"leitai {importlib.metadata.version('leitai')}\n"


def test_a_broken_game_is_not_blamed_on_the_user(leitai):
    releases.write(leitai.folder / "bad", releases.files(components.IMPORTS, "bad"))
    leitai.write("games.toml", '[games.bad]\npath = "bad"\n')
    leitai.write("board.json", '{"id": "b", "players": 2}')
    assert "IMPORTS_REFUSED" in leitai("play", "bad", "--board", "board.json", code=3).stderr


@pytest.mark.parametrize(
    ("name", "data", "says"),
    [
        ("lost.json", None, "No such file"),
        ("cut.json", b'{"format": "leitai-re', "not a whole replay"),
        ("plain.json.gz", b"{}", "not a whole gzip file"),
        ("cut.json.gz", gzip.compress(b"{}" * 100)[:-9], "not a whole gzip file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verify_tells_bad_input_from_a_fault(leitai, name, data, says):
    if data is not None:
        (leitai.folder / name).write_bytes(data)
    assert says in leitai("verify", name, code=2).stderr
