"""0 A.D. through the `leitai` command: real time, proof, and the game's process."""

import contextlib
import socket
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.support.command import PATIENT, is_alive, wait_until
from tests.support.zeroad import Match, scene


def _playing(leitai, *options):
    """Starts a long match, and gives the command and the game's process once it is under way."""
    bot = leitai.bot("waiting.py", 'pathlib.Path("playing").touch(); time.sleep(0.05)')
    command = leitai.start("play", "0ad", bot, "idle", *PATIENT, *options)
    wait_until((leitai.folder / "playing").exists)
    family = psutil.Process(command.pid).children(recursive=True)
    [game] = (each for each in family if is_alive(each) and each.name() in ("main", "pyrogenesis"))
    return command, game


def test_a_replay_is_proved(leitai):
    report = leitai.json("play", "0ad", "normal", "random", "--max-turns", 600, *PATIENT)
    assert "proved" in leitai("verify", report["replay"]).stdout


def test_in_real_time_the_game_waits_for_nobody(leitai):
    sleeper = leitai.bot("sleeper.py", "time.sleep(3)")
    options = "--realtime", "--max-turns", 25, "--startup-ms", 120_000
    report = leitai.json("play", "0ad", "normal", sleeper, *options)
    replay = leitai.replay(report)
    assert (replay["turns"], replay["reason"]) == (25, "adjudicated")
    # 25 ticks of 200 ms. To wait for the sleeper would take 75 s.
    assert 4.5 < report["play_seconds"] < 40
    assert any(tick[0] and tick[0]["action"] for tick in replay["ticks"])
    assert "proved" in leitai("verify", report["replay"]).stdout


def test_if_the_game_dies_the_match_is_void_and_nothing_is_left(leitai):
    command, game = _playing(leitai, "--replay", "replay.json")
    home = Path(game.cwd())
    game.kill()
    stdout, stderr = command.communicate(timeout=60)
    assert command.returncode != 0
    assert "void, and nobody's loss" in " ".join(stderr.split())
    assert "rank" not in stdout
    assert not (leitai.folder / "replay.json").exists()
    wait_until(lambda: not leitai.survivors() and not home.exists())


@pytest.mark.parametrize("victim", ["command", "adapter"])
def test_the_game_ends_with_what_started_it(leitai, victim):
    command, game = _playing(leitai)
    (command if victim == "command" else game.parent()).kill()
    wait_until(lambda: not is_alive(game) and not leitai.survivors())


def test_the_game_is_not_root_and_its_port_is_in_a_network_of_its_own(leitai):
    _, game = _playing(leitai)
    assert 0 not in game.uids()
    assert game.children() == []
    assert Path(f"/proc/{game.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
    devices = Path(f"/proc/{game.pid}/net/dev").read_text().splitlines()[2:]
    assert "lo" in [line.split(":")[0].strip() for line in devices]
    host, port = game.cmdline()[-1].removeprefix("--rl-interface=").split(":")
    # The same address is free out here.
    socket.create_server((host, int(port))).close()


def test_it_starts_no_debugger_when_its_folder_is_within_a_private_one(tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    match = Match(scene())
    with contextlib.closing(match.adapter.game) as game:
        assert psutil.Process(game.pid).children() == []
        assert match.one("hall")


@pytest.mark.timeout(900)
def test_the_certifier_passes_it(leitai):
    said = leitai("cartridge", "check", "0ad", "--turns", 30, "--games", 2).stdout
    assert all(f"passed   {check}" in said for check in ("same-seed", "garbage", "boards"))
