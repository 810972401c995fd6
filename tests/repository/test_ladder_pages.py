"""Follows the organiser's page and the entrant's, on one ladder."""

import zipfile

import pytest

from tests.support.command import new_home
from tests.support.pages import blocks, commands
from tests.support.site import PASSWORD, QUICK, InProcess, api, log_in, read_csv, serving

pytestmark = pytest.mark.slow


def enter(organiser, row, folder):
    code = row["link"].rpartition("/")[2]
    api(organiser, "POST", "/password", code=code, password=PASSWORD)
    folder.mkdir()
    entrant = InProcess(folder, LEITAI_HOME=new_home(folder / "home"))
    entrant.write("my_bot.py", *blocks("README.md", "python"))
    for words in commands("docs/entering.md"):
        if words[0] == "login":
            log_in(entrant, organiser.site, "--name", row["name"], "--password-stdin")
        else:
            said = entrant(*words).stdout
    assert "is active" in said


def test_a_month_runs_as_printed(tmp_path):
    with serving(tmp_path) as organiser:
        organiser.variables["LEITAI_SITE"] = organiser.site
        organiser.write("class.csv", *blocks("docs/organising.md", "csv"))
        for words in commands("docs/organising.md"):
            if words[0] == "login":
                log_in(organiser, *words[1:], "--password-stdin")
                # Short matches, and none of the other game, leave the runner free.
                organiser("admin", "season", "set", "ants", *QUICK)
                organiser("admin", "season", "close", "skirmish", "--yes")
            elif words[0] != "serve":
                organiser(*words)
            if "links.csv" in words:
                for row in read_csv(tmp_path / "links.csv")[1:]:
                    enter(organiser, row, tmp_path / row["name"])

    assert {row["team"] for row in read_csv(tmp_path / "standings.csv")} == {"Red", "solo"}
    with zipfile.ZipFile(tmp_path / "sources.zip") as sources:
        assert len(sources.namelist()) == 2
