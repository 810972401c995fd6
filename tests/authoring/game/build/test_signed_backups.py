import json

import pytest

from leitai_authoring.game.build.signed_backups import archive_name, back_up_signed
from leitai_authoring.game.publish import sign_release, signed_release
from leitai_core.archives import write_archive
from leitai_core.game.release import Release
from tests.support import releases
from tests.support.components import TRAPS

OLD = releases.release()
CHANGED = Release(releases.files(TRAPS))


@pytest.fixture
def source(tmp_path):
    releases.write(tmp_path / "dist", OLD.files)
    (tmp_path / archive_name(OLD)).write_bytes(write_archive(OLD.files))
    return tmp_path


def told_before(built, source):
    said = []
    back_up_signed(source, built, said.append)
    return " ".join(said)


@pytest.mark.parametrize("signed", ["dist", archive_name(OLD)])
def test_a_signed_release_is_named_and_kept_before_another_takes_its_place(source, signed):
    assert told_before(CHANGED, source) == ""
    _, signatures = sign_release(source / signed, None)
    assert told_before(OLD, source) == ""
    assert "of the same version" in told_before(CHANGED, source)
    [copy] = source.glob("*-signed-*")
    kept, its_signatures = signed_release(str(copy), None)
    assert (kept.digest, its_signatures) == (OLD.digest, signatures)


def test_a_signed_dist_of_an_earlier_version_is_kept_without_a_warning(source):
    sign_release(source / "dist", None)
    cartridge = json.loads(OLD.files["cartridge.json"]) | {"version": "9.0.0"}
    later = Release({**OLD.files, "cartridge.json": json.dumps(cartridge).encode()})
    assert told_before(later, source).startswith("The signed echo")
    assert len(list(source.glob("*-signed-*"))) == 1
