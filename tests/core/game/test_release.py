import hashlib

import pytest

from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from tests.support import releases


def test_the_release_digest_is_that_of_the_documented_listing():
    files = releases.files() | {"Z/é.txt": b""}
    listing = "".join(
        f"sha256:{hashlib.sha256(files[path]).hexdigest()}  {path}\n"
        for path in sorted(files, key=str.encode)
    )
    release = Release(files)
    assert release.digest == "sha256:" + hashlib.sha256(listing.encode()).hexdigest()
    assert release.engine_digest == "sha256:" + hashlib.sha256(files["game.wasm"]).hexdigest()


def test_what_tools_drop_into_a_folder_is_not_part_of_the_release(tmp_path):
    litter = {".DS_Store": b"", "bots/__pycache__/a.pyc": b"", "signatures.json": b"{}"}
    releases.write(tmp_path, releases.files() | litter)
    assert Release.read(tmp_path).digest == releases.release().digest


@pytest.mark.parametrize("path", ["../up", "/root", "a//b", "a/../b", "a\\b", "a\nb", "a\n", ""])
def test_a_path_stays_inside_the_release(path):
    with pytest.raises(LeitaiError, match="cannot be a path"):
        Release(releases.files() | {path: b""})


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"plugin": {"abi": "orion:plugin@2.0.0"}}, "abi"),
        ({"plugin": {"name": "onesegment"}}, "name"),
        ({"plugin": {"functions": [{"name": "test.echo.step"}]}}, "worldgen"),
        ({"plugin": {"functions": [{"name": "test.echo.Step"}]}}, "test.echo.Step"),
        ({"plugin": {"component": "other.wasm"}}, "other.wasm"),
        ({"cartridge": {"game": "../echo"}}, "game"),
        ({"cartridge": {"extras": {"default_bot": "gredy"}}}, "gredy"),
        ({"cartridge": {"abi": 2}}, "abi"),
        ({"cartridge": {"limits": {"max_turns": 10}}}, "turn_ms"),
        ({"cartridge": {"extras": {"bots": {"lost": "lost.py"}}}}, "lost.py"),
    ],
)
def test_a_fault_in_a_manifest_is_named(changes, named):
    with pytest.raises(LeitaiError, match=named):
        releases.release(**changes)


def test_a_listed_board_may_be_absent_but_not_changed():
    listed = {"maps": [{"id": "b1", "players": 2, "sha256": "sha256:" + "0" * 64}]}
    release = releases.release(cartridge=listed)
    assert (release.cartridge.maps, release.absent_boards) == ([], ["b1"])
    with pytest.raises(LeitaiError, match="b1"):
        Release(releases.files(cartridge=listed) | {"boards/b1.json": b"{}"})


def test_unknown_keys_in_a_manifest_are_ignored():
    release = releases.release(plugin={"later": 1}, cartridge={"later": [1]})
    assert release.cartridge.game == "echo"
