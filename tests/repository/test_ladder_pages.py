"""Follows the organiser's page and the entrant's, on one ladder."""

import zipfile

import pytest

from tests.support.command import new_home
from tests.support.pages import blocks, commands
from tests.support.site import (
    PASSWORD,
    QUICK,
    InProcess,
    api,
    kept_token,
    log_in,
    read_csv,
    serving,
    wait_for_state,
)

pytestmark = pytest.mark.heavy


def free_the_runner(organiser):
    organiser("admin", "season", "set", "ants", *QUICK)
    for game in ("chess", "skirmish"):
        organiser("admin", "season", "close", game, "--yes")
    token = kept_token(organiser, organiser.site)
    for anchor in organiser.json("admin", "season", "standings", "ants"):
        api(organiser, "PATCH", f"/entries/{anchor['entry_id']}", token, retired=True)


def enter(organiser, row, folder):
    code = row["link"].rpartition("/")[2]
    api(organiser, "POST", "/password", code=code, password=PASSWORD)
    folder.mkdir()
    entrant = InProcess(folder, LEITAI_HOME=new_home(folder / "home"))
    entrant.write("my_bot.py", *blocks("README.md", "python"))
    for words in commands("docs/bot-authors/entering.md"):
        if words[0] == "login":
            log_in(entrant, organiser.site, "--name", row["name"], "--password-stdin")
        else:
            said = entrant(*words).stdout
    assert "is active" in said


def test_a_month_runs_as_printed(tmp_path):
    with serving(tmp_path) as organiser:
        organiser.write("class.csv", *blocks("docs/organisers/guide.md", "csv"))
        for words in commands("docs/organisers/guide.md"):
            if words[0] == "login":
                log_in(organiser, organiser.site, *words[2:], "--password-stdin")
                free_the_runner(organiser)
            elif words[:3] == ["admin", "season", "show"]:
                wait_for_state(organiser, "season", organiser.json(*words)["id"], "closed")
            elif words[0] != "serve":
                organiser(*words, *(["--games=2"] if "--games" in words else []))
            if "links.csv" in words:
                for row in read_csv(tmp_path / "links.csv")[1:]:
                    enter(organiser, row, tmp_path / row["name"])

    assert {row["team"] for row in read_csv(tmp_path / "standings.csv")} == {"Red", "solo"}
    with zipfile.ZipFile(tmp_path / "sources.zip") as sources:
        assert len(sources.namelist()) == 2
