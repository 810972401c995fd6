from pathlib import Path

import pytest

from leitai_cli.series.grading.sources import find_sources
from leitai_core.errors import LeitaiError


@pytest.fixture
def names(leitai, monkeypatch):
    """Writes empty files, and gives the names of the submissions that the BOTs lead to."""
    monkeypatch.chdir(leitai.folder)

    def names(files, bots=("class",)):
        for each in files:
            leitai.write(f"class/{each}", "")
        return [each.name for each in find_sources(bots, ["idle"], [Path("class/grades.csv")])]

    return names


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (["b.ZIP", "a b.py", "c.tar.gz", "d.rar"], ["a b.py", "b.ZIP", "c.tar.gz", "d.rar"]),
        (["a.zip", ".DS_Store", "._a.zip", "__MACOSX/b.zip", "grades.csv"], ["a.zip"]),
        (["red-1/v1-bot.zip", "blue-2/v1-bot.zip"], ["blue-2/v1-bot.zip", "red-1/v1-bot.zip"]),
        (["a/bot.toml", "a/data.zip", "b/bot.py", "b/lib/util.py"], ["a/", "b/"]),
        (["all/a.py", "all/late/b.zip", "all/c.pdf"], ["all/a.py", "all/c.pdf", "all/late/b.zip"]),
        (["a/src/Bot.java", "a/pom.xml", "b/.DS_Store"], ["a/", "b/"]),
        (["manifest.json", "a.zip"], ["a.zip", "manifest.json"]),
        (["bot.toml", "data.zip"], ["class/"]),
        (["a.py", "runs/old/leitai-run.json", "runs/old/games.jsonl"], ["a.py"]),
    ],
)
def test_all_that_is_in_a_folder_is_in_some_submission_but_for_litter(names, files, found):
    assert names(files) == found


def test_several_bots_are_named_as_typed_and_told_apart(names):
    bots = "class/a", "idle", "class/a/bot.zip"
    assert names(["a/bot.zip"], bots) == ["class/a/bot.zip", "idle", "class/a/bot.zip (2)"]


def test_a_link_to_a_folder_is_not_searched(names):
    Path("class").mkdir()
    Path("class/circle").symlink_to("..")
    assert names(["a.zip"]) == ["a.zip", "circle/"]


def test_an_empty_folder_is_an_error(names):
    with pytest.raises(LeitaiError, match="class is empty"):
        names([".DS_Store"])
