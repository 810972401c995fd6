"""The starters' own build and run commands. `scripts/test-windows` provides the toolchains."""

import pytest

from leitai_authoring.bot.packing import pack
from tests.support.command import PATIENT


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("language", ["java", "go"])
def test_a_starter_builds_and_plays_and_its_build_is_not_uploaded(leitai, language):
    leitai("new", "bot", "ants", "my bot", "--language", language)
    report = leitai.json("play", "ants", "my bot", "idle", "--max-turns", 5, *PATIENT)
    assert (report["seats"][0]["strikes"], report["seats"][0]["forfeit"]) == (0, None)
    packed = pack(leitai.folder / "my bot").packed
    assert not [it for it in packed if it in ("bot", "bot.exe") or it.endswith(".class")]
