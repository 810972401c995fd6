"""The engines that are kept because they were played here."""

import tarfile

import pytest

from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.local.played_engines import find_played, keep_played
from leitai_core.local.release_files import release_folder
from tests.support import releases
from tests.support.command import ROOT
from tests.support.components import TRAPS

RELEASE_1 = ROOT / "tests/compatibility/release-1"


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LEITAI_HOME", str(tmp_path / "100% home#"))


@pytest.fixture
def duel():
    """The game that was played in the first release's home, which is now LEITAI_HOME."""
    with tarfile.open(RELEASE_1 / "home.tar.gz") as archive:
        archive.extractall(home.folder(), [it for it in archive if it.name.startswith("played")])
    return Release.read(release_folder(RELEASE_1 / "duel-0.1.0.tar.gz"))


def test_each_engine_is_kept_with_its_latest_viewer():
    for viewer in (b"faulty", b"mended"):
        keep_played(echo := Release(releases.files() | {"viz.js": viewer}))
    other = releases.release(TRAPS)
    assert find_played(other.engine_digest) is None
    keep_played(other)
    assert find_played(other.engine_digest).wasm == other.wasm
    assert find_played(echo.engine_digest).files["viz.js"] == b"mended"


def test_a_changed_copy_is_not_used_and_playing_again_mends_it():
    keep_played(release := releases.release())
    [wasm] = home.played_folder().glob("*/game.wasm")
    wasm.write_bytes(TRAPS)
    assert find_played(release.engine_digest) is None
    keep_played(release)
    assert find_played(release.engine_digest).wasm == release.wasm


def test_the_first_releases_database_gives_its_engines_beside_new_ones(duel):
    keep_played(new := releases.release())
    assert find_played(duel.engine_digest).digest == duel.digest
    assert find_played(new.engine_digest).wasm == new.wasm
    assert find_played(releases.release(TRAPS).engine_digest) is None


def test_a_changed_or_lost_blob_is_not_used(duel):
    blob = home.played_folder() / "blobs" / duel.engine_digest.replace(":", "/")
    blob.write_bytes(TRAPS)
    assert find_played(duel.engine_digest) is None
    blob.unlink()
    assert find_played(duel.engine_digest) is None


def test_a_damaged_database_is_named(duel):
    (home.played_folder() / "registry.db").write_bytes(b"damaged" * 100)
    with pytest.raises(LeitaiError, match=r"registry\.db.*BAD_DATABASE"):
        find_played(duel.engine_digest)
