"""What `leitai new bot` writes builds and plays in a sandbox, with no network."""

import shutil

import pytest

from tests.support.command import PATIENT, Leitai
from tests.support.languages import LANGUAGES, with_compilers

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


@pytest.fixture
def leitai(tmp_path):
    with Leitai(tmp_path, **with_compilers()) as command:
        yield command


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_bot_beats_idle_as_it_is(leitai, language):
    leitai("new", "bot", "ants", "my bot", "--language", language)
    # What a build on the author's own computer leaves behind, and a zip of the folder keeps.
    (leitai.folder / "my bot/bot").write_bytes(b"\xcf\xfa\xed\xfe for a Mac".ljust(100))
    leitai.write("my bot/package-lock.json", "{ locked to other versions }")
    shutil.make_archive(leitai.folder / "bot", "zip", leitai.folder, "my bot")
    report = leitai.json("play", "ants", "idle", "bot.zip", "--seed", 3, "--sandbox", *PATIENT)
    assert (report["ranks"], report["reason"]) == ([2, 1], "lone_survivor")
    assert [seat["strikes"] for seat in report["seats"]] == [0, 0]
