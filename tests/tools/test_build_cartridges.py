import pytest

from leitai_core.errors import LeitaiError
from tests.support import releases
from tests.support.components import TRAPS
from tools.build_cartridges import keep_released


def test_the_check_fails_until_an_engine_is_among_the_released_with_its_viewer(tmp_path):
    def viewers():
        return sorted(path.read_text() for path in tmp_path.glob("released/*/viz.js"))

    releases.write(tmp_path / "dist", releases.files() | {"viz.js": b"first"})
    keep_released(tmp_path, check=False, release=True)
    releases.write(tmp_path / "dist", {"viz.js": b"mended"})
    with pytest.raises(LeitaiError, match=r"differs: viz\.js"):
        keep_released(tmp_path, check=True, release=False)
    keep_released(tmp_path, check=False, release=False)

    releases.write(tmp_path / "dist", releases.files(TRAPS) | {"viz.js": b"second"})
    keep_released(tmp_path, check=False, release=False)
    assert viewers() == ["mended"]
    with pytest.raises(LeitaiError, match="--release"):
        keep_released(tmp_path, check=True, release=False)
    keep_released(tmp_path, check=False, release=True)
    keep_released(tmp_path, check=True, release=False)
    assert viewers() == ["mended", "second"]
