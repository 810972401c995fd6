"""A replay outlives the build of the game that it was played on."""

import json
import shutil

import pytest

from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_authoring.game.publish import publish_bundled, sign_release
from leitai_cli.serve.registry_admin import find_release
from leitai_core.archives import write_archive
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.local.catalogue import find_game
from leitai_core.local.released_engines import for_replays, keep
from tests.support import releases
from tests.support.command import PATIENT, new_home
from tests.support.components import ECHOES, TRAPS
from tests.support.registry import open_registry
from tests.support.viewer import SEAT_COLORS, colors, wait_for_turn
from tools.browser import chromium


def build(source, files):
    shutil.rmtree(source / "dist", ignore_errors=True)
    releases.write(source, {"cartridge.toml": b""})
    return Release.read(releases.write(source / "dist", files))


@pytest.mark.slow
def test_a_replay_verifies_and_plays_after_its_game_is_rebuilt(leitai, ants):
    first = dict(ants.release.files)
    first["cartridge.json"] = json.dumps(
        json.loads(first["cartridge.json"]) | {"game": "colony"}
    ).encode()
    build(leitai.folder / "colony", first)
    leitai.write("games.toml", "[games.colony]\npath = 'colony'")
    leitai("cartridge", "sign", "colony")
    replay = leitai.json("play", "colony", "idle", "idle", "--max-turns", 5, *PATIENT)["replay"]

    # The new build could neither play that match again nor draw it.
    build(leitai.folder / "colony", first | {"ants.wasm": ECHOES, "viz.js": b"throw 1"})
    leitai.variables["LEITAI_HOME"] = new_home(leitai.folder / "never played")
    assert leitai.json("verify", replay)["ok"]
    assert leitai.json("debug", replay, "idle", "--seat", 0)["differences"] == 0
    assert leitai.json("export", replay, "--out", "rows.parquet")["rows"] == 10
    leitai("view", replay, "--html", "match.html", "--turn", 4)
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto((leitai.folder / "match.html").as_uri())
        wait_for_turn(page, 4)
        assert all(colors(page)[seat] for seat in SEAT_COLORS)

    shutil.rmtree(leitai.folder / "colony/released")
    leitai.variables["LEITAI_HOME"] = new_home(leitai.folder / "nor here")
    assert "`released`" in leitai("verify", replay, code=2).stderr


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, whose games.toml has the source of `echo`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEITAI_HOME", new_home(tmp_path / "home"))
    (tmp_path / "games.toml").write_text("[games.echo]\npath = 'echo'\n")
    return tmp_path


def engines():
    return [each.engine_digest for each in find_game("echo").released_engines()]


@pytest.mark.parametrize("signed", ["echo", "echo/dist", "echo/echo.tar.gz"])
def test_signing_in_a_source_folder_keeps_the_engine_with_its_last_viewer(folder, signed):
    for viewer in (b"faulty", b"mended"):
        first = build(folder / "echo", releases.files() | {"viz.js": viewer, "rules.md": b""})
        (folder / "echo/echo.tar.gz").write_bytes(write_archive(first.files))
        sign_release(folder / signed, None)
    build(folder / "echo", releases.files(TRAPS))
    [kept] = find_game("echo").released_engines()
    assert kept.engine_digest == first.engine_digest
    assert sorted(kept.files) == ["cartridge.json", "game.wasm", "plugin.json", "viz.js"]
    assert kept.files["viz.js"] == b"mended"


def test_a_player_names_a_folder_of_the_archives_that_were_handed_out(folder):
    build(folder / "echo", releases.files(TRAPS))
    with (folder / "games.toml").open("a") as file:
        file.write("released = 'old ones'")
    with pytest.raises(LeitaiError, match="old ones is not a folder"):
        engines()
    handed_out = {
        "ECHO-1.TAR.GZ": write_archive(releases.files()),
        "._ECHO-1.TAR.GZ": b"what a Mac leaves",
        "another.tar.gz": write_archive(releases.files(TRAPS, "another")),
        "notes.txt": b"",
    }
    releases.write(folder / "old ones", handed_out)
    assert engines() == [releases.release().engine_digest]
    releases.write(folder / "old ones", {"cut.zip": b"PK"})
    with pytest.raises(LeitaiError, match=r"cut\.zip: The archive is refused"):
        engines()


@pytest.fixture
async def registry(folder):
    async with open_registry(folder / "registry") as client:
        yield client


@pytest.mark.unix
async def test_a_registry_stores_earlier_engines_and_never_lets_one_serve(folder, registry):
    key = home.key("publisher")
    earlier = Release(releases.files() | {"viz.js": b"its viewer"})
    current = build(folder / "echo", releases.files(TRAPS))
    keep(current, folder / "echo/released")
    assert await publish_bundled(registry, key) == []
    # So it comes to the registry last, and has the same version.
    keep(earlier, folder / "echo/released")
    for _ in range(2):
        assert await publish_bundled(registry, key) == []

    assert [(it.release_digest, it.active) for it in await registry.releases("echo")] == [
        (current.digest, True),
        (for_replays(earlier).digest, False),
    ]
    stored = await registry.release(GetReleaseRequest(engine_digest=earlier.engine_digest))
    assert await registry.file(stored, "viz.js") == b"its viewer"
    for wanted in (None, "1.0.0"):
        assert (await find_release(registry, "echo", wanted)).release_digest == current.digest
    with pytest.raises(LeitaiError, match="REPLAYS_ONLY"):
        await registry.activate(stored.release_digest)
