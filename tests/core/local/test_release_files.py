import os

import pytest

from leitai_core.local.release_files import release_folder

EDITED = ["engine/src/rules/battle.rs", "engine/game.py", "boards/small.json", "plugin.toml"]


@pytest.mark.parametrize("edited", EDITED)
def test_a_source_that_was_edited_after_its_build_is_warned_of(tmp_path, caplog, edited):
    for name in ("cartridge.toml", *EDITED, "dist/cartridge.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1, 1))
    os.utime(tmp_path / "dist", (2, 2))
    assert release_folder(tmp_path) == tmp_path / "dist"
    assert not caplog.text

    os.utime(tmp_path / edited, (3, 3))
    release_folder(tmp_path)
    assert "has changed since `leitai cartridge build`" in caplog.text
