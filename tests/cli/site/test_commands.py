"""The entrant's and the organiser's commands, against one real `leitai serve`."""

import contextlib
import json
import os
import pty
import subprocess
import termios
import zipfile

import pytest

from leitai_common.storage.location import Storage
from leitai_core.archives import write_files
from leitai_core.local.catalogue import find_game
from leitai_ladder.tables import jobs
from tests.support.command import wait_until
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

pytestmark = pytest.mark.slow


def log_in_at_a_terminal(leitai, site, name):
    """Gives what the terminal showed."""
    ours, theirs = pty.openpty()
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command, variables = [*leitai.program, "login", site], os.environ | leitai.variables
    with subprocess.Popen(command, env=variables, start_new_session=True, **terminal) as process:
        try:
            os.write(ours, f"{name}\n".encode())
            wait_until(lambda: not termios.tcgetattr(theirs)[3] & termios.ECHO)
            os.write(ours, f"{PASSWORD}\n".encode())
            assert process.wait(60) == 0
            return os.read(ours, 1 << 16)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    """Logged in, in the server's own home. The first seasons are closed, to free the runner."""
    with serving(tmp_path_factory.mktemp("site")) as leitai:
        session = api(leitai, "POST", "/session", name="admin", password=PASSWORD)["session"]
        for season in api(leitai, "GET", "/seasons")["seasons"]:
            api(leitai, "POST", f"/seasons/{season['id']}/move", session, state="closed")
        log_in(leitai, leitai.site, "--name=admin", "--password-stdin")
        yield leitai


@pytest.fixture
def entrant(tmp_path):
    return InProcess(tmp_path, LEITAI_HOME=str(tmp_path / "home"))


def test_logging_in_keeps_one_private_token_and_logging_out_revokes_it(admin, entrant):
    session = api(admin, "POST", "/accounts", name="cy", password=PASSWORD)["session"]
    by_password = (admin.site, "--name=cy", "--password-stdin")
    assert "WRONG_PASSWORD" in log_in(entrant, *by_password, secret="wrong", code=2).stderr
    assert "BAD_FLAGS" in log_in(entrant, admin.site, code=2).stderr

    assert b"horse" not in log_in_at_a_terminal(entrant, admin.site, "cy")
    file = entrant.folder / "home/logins.json"
    assert (file.stat().st_mode & 0o777, "horse" in file.read_text()) == (0o600, False)
    assert "cy is no admin" in entrant("admin", "season", "list", code=2).stderr

    made = api(admin, "POST", "/tokens", session, label="pasted")["secret"]
    told = json.loads(log_in(entrant, "--token-stdin", "--json", secret=made).stdout)
    assert told == {"site": admin.site, "name": "cy", "admin": False}
    assert [it["label"] for it in api(admin, "GET", "/tokens", session)["tokens"]] == ["pasted"]
    entrant("admin", "site", "show", LEITAI_SITE_TOKEN=kept_token(admin, admin.site))
    entrant("logout")
    assert api(admin, "GET", "/tokens", session)["tokens"] == []
    assert "leitai login" in entrant("submit", "ants", entrant.bot("bot.py"), code=2).stderr


def test_a_season_from_its_opening_to_the_exports(admin, entrant):
    def season(*arguments, code=0):
        return admin.json("admin", "season", *arguments, code=code)

    made = season("create", "ants", "name=Spring", "upload_mib=1", *QUICK)
    assert (made["state"], made["settings"]["max_turns"]) == ("open", 3)
    # Matches among the built-in bots would keep the runner busy.
    token = kept_token(admin, admin.site)
    for anchor in season("standings", "ants"):
        api(
            admin,
            "PATCH",
            f"/entries/{anchor['entry_id']}",
            token,
            retired=anchor["entry"] != "random",
        )
    assert season("list")[0]["id"] == made["id"]
    assert "turn_ms=50000" in admin("admin", "season", "set", "ants", "turn-ms=50000").stdout

    session = api(admin, "POST", "/accounts", name="ada", password=PASSWORD)["session"]
    entrant.variables |= {"LEITAI_SITE": admin.site, "LEITAI_SITE_TOKEN": session}
    entrant.bot("mine/bot.py")
    entrant.write("mine/bot.toml", 'run = "bot.py"')
    entrant.write("mine/.env", "KEY=secret")
    done = entrant("submit", "ants", "mine", "--entry", "=Rover")
    assert "Version 1 of =Rover is active" in done.stdout
    assert "Packed 2 files" in done.stderr
    assert "Left out: .env" in done.stderr

    broken = entrant.bot("broken.py", on_import="import no_such_package")
    rejected = entrant("submit", "ants", broken, code=1).stdout
    [version, _] = api(admin, "GET", "/entries", session)["entries"][0]["versions"]
    assert version["state"] == "rejected"
    for part in (version["code"], version["remedy"], "| ModuleNotFoundError"):
        assert part in rejected
    sent = entrant.json("submit", "ants", broken, "--no-wait", "--season", made["id"])
    assert (sent["version"]["number"], sent["packed"]) == (3, ["broken.py"])
    (entrant.folder / "mine/weights").write_bytes(os.urandom(1 << 20))
    assert "at most 1 MiB" in entrant("submit", "ants", "mine", code=2).stderr

    admin("board", "generate", "ants", "--seed", 3, "-o", "board.json")
    board = admin.json("admin", "board", "add", "ants", "board.json")
    assert board["state"] == "shelved"
    admin("admin", "board", "move", "ants", board["name"], "held")
    assert board | {"state": "held"} in admin.json("admin", "board", "list", "ants")

    wait_for_state(admin, "version", sent["version"]["id"], "rejected", session)
    assert season("lock", "ants")["state"] == "locked"
    assert "NO_OPEN_SEASON" in entrant("submit", "ants", broken, code=2).stderr
    assert "--yes" in admin("admin", "season", "final", "ants", "--anchors", code=2).stderr
    plan = season("final", "ants", "--games=4", "--anchors", "--preview")
    assert (len(plan["finalists"]), plan["matches"]) == (2, 4)
    assert season("final", "ants", "--games=4", "--anchors", "--yes")["final_matches"] == 4
    warned = admin("admin", "season", "standings", "ants").stderr
    assert "not over" in warned or season("show", "ants")["state"] == "closed"
    wait_for_state(admin, "season", made["id"], "closed")

    table = season("standings", made["id"], "-o", "table.csv")
    assert {(row["entry"], row["games"]) for row in table} == {("=Rover", 4), ("random", 4)}
    assert {row["entry"] for row in read_csv(admin.folder / "table.csv")} == {"'=Rover", "random"}
    admin("admin", "season", "sources", made["id"], "-o", "sources.zip")
    with zipfile.ZipFile(admin.folder / "sources.zip") as sources:
        assert any("ada" in name for name in sources.namelist())
    assert season("rebuild", made["id"])["differing_entry_ids"] == []
    admin("admin", "season", "anchors", made["id"], "-o", "anchors.csv")
    assert [row["members"] for row in read_csv(admin.folder / "anchors.csv")] == ["ada"]

    [entry] = admin.json("admin", "entry", "list", made["id"])
    admin("admin", "entry", "disqualify", entry["id"], "It was copied.")
    assert [row["entry"] for row in season("standings", made["id"])] == ["random"]
    assert "It was copied." in admin.json("admin", "site", "log")[0]["what"]
    admin("admin", "entry", "reinstate", entry["id"])
    assert len(season("standings", made["id"])) == 2


def test_people_are_let_in_and_managed(admin):
    def account(*arguments):
        return admin.json("admin", "account", *arguments)

    importing = ("admin", "account", "import", "roster.csv", "-o", "links.csv")
    admin.write("roster.csv", "no,such,columns\n")
    admin(*importing, code=2)
    admin.write("roster.csv", "name;full name;team\ndee;=1+1;Reds\ndee2;Zoë;Reds\n")
    assert admin.json(*importing)["created"] == 2
    assert "FILE_EXISTS" in admin(*importing, code=2).stderr
    assert (admin.folder / "links.csv").stat().st_mode & 0o777 == 0o600
    dee, other = read_csv(admin.folder / "links.csv")
    assert (dee["full name"], other["full name"]) == ("'=1+1", "Zoë")
    code = dee["link"].removeprefix(f"{admin.site}/welcome/")
    session = api(admin, "POST", "/password", code=code, password=PASSWORD)["session"]

    admin.write("roster.csv", "name,full name,mark\nDee,Another Dee,7\ndee2,Zoë Two,8\n")
    importing = (*importing[:-1], "second.csv")
    refused = admin(*importing, "--confirm", "dee2", code=2).stderr
    assert all(it in refused for it in ("not used: mark", "Line 2, Dee", "ROSTER_UNCONFIRMED"))
    admin(*importing, "--confirm", "dee2", "--skip", "dee")
    assert [it["full_name"] for it in account("list", "dee")] == ["=1+1", "Zoë Two"]

    changed = account("set", "DEE", "admin=true", "team=Blues")
    assert (changed["name"], changed["admin"], changed["team"]["name"]) == ("dee", True, "Blues")
    assert account("list", "Blues") == [changed]
    assert account("reset", "dee")["link"].startswith(f"{admin.site}/welcome/")
    assert "account" not in api(admin, "GET", "/site", session)
    assert "disabled" in admin("admin", "account", "set", "dee2", "disabled=true").stdout

    assert admin.json("admin", "site", "set", "sign_up=invitation")["sign_up"] == "invitation"
    try:
        code = account("invite")["link"].removeprefix(f"{admin.site}/sign-up?invitation=")
        api(admin, "POST", "/accounts", name="eve", password=PASSWORD, invitation=code)
    finally:
        admin("admin", "site", "set", "sign_up=open")


def test_a_signed_game_is_uploaded_and_its_queue_is_tended(admin):
    admin("cartridge", "sign", copy_of_game(admin, "skirmish"))
    game = admin.json("admin", "game", "add", "skirmish-copy")
    assert game["version"] == "99.0.0"
    assert game in admin.json("admin", "game", "list")
    season = admin.json("admin", "season", "create", "skirmish", *QUICK)
    assert season["release_digest"] == game["release_digest"]

    def set_one_aside():
        with database.writing() as connection:
            waiting = jobs.select().filter_by(season_id=season["id"], state="queued")
            if job := connection.execute(waiting).first():
                connection.execute(jobs.update().filter_by(id=job.id).values(state="set_aside"))
                aside.append(job.id)
        return len(aside) == 2

    aside = []
    with contextlib.closing(Storage(admin.folder / "home/ladder").connect("ladder")) as database:
        wait_until(set_one_aside)
    assert "2 set aside" in admin("admin", "queue", "list").stdout
    admin("admin", "queue", "retry", aside[0])
    admin("admin", "queue", "drop", aside[1])
    assert admin.json("admin", "queue", "list")["set_aside"] == 0
    assert admin.json("admin", "backup", "live.backup")["services"] == ["ladder", "registry"]
    assert admin.json("admin", "season", "close", "skirmish", "--yes")["state"] == "closed"


def copy_of_game(leitai, name):
    release = find_game(name).release
    cartridge = json.loads(release.files["cartridge.json"]) | {"version": "99.0.0"}
    files = release.files | {"cartridge.json": json.dumps(cartridge).encode()}
    write_files(files, leitai.folder / f"{name}-copy")
    return f"{name}-copy"
