"""A whole season on an outside engine, under `leitai serve`, with an entrant who has no engine."""

import contextlib
import json
import time

import httpx
import pytest

from tests.support.command import new_home, wait_until
from tests.support.saleroom import GAME, add_saleroom, engine_processes
from tests.support.site import PASSWORD, InProcess, api, log_in
from tools.browser import viewer_browser

pytestmark = pytest.mark.heavy


@contextlib.contextmanager
def serving(admin):
    log = admin.folder / "log"
    with log.open("w") as errors:
        flags = "--port", 0, "--engine", GAME, "--json"
        server = admin.start("serve", *flags, stderr=errors, LEITAI_ADMIN_PASSWORD=PASSWORD)
    try:
        ready = server.stdout.readline()
        assert ready, log.read_text()
        admin.site = json.loads(ready)["site"]
        log_in(admin, admin.site, "--name=admin", "--password-stdin", "--no-games")
        yield log
    finally:
        server.terminate()
        server.wait()


def machine(folder):
    folder.mkdir()
    return InProcess(folder, LEITAI_HOME=new_home(folder / "home"))


def rated_match(admin, season_id, entry):
    def find():
        # The site limits how often one may ask.
        time.sleep(0.3)
        for match in api(admin, "GET", f"/matches?season_id={season_id}")["matches"]:
            is_its = entry in [seat["entry"] for seat in match["seats"]]
            if is_its and (match["kind"], match["replay"]) == ("ladder", "ready"):
                return match["id"]
        return None

    wait_until(find)
    return find()


def watch(url, screenshot):
    with viewer_browser() as browser:
        page, errors = browser.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda it: errors.append(it))
        page.goto(f"{url}#turn=3")
        viewer = page.frame_locator("iframe").locator('.leitai-viewer[data-turn="3"]')
        viewer.get_by_text("coins").first.wait_for()
        page.screenshot(path=screenshot, full_page=True)
        assert errors == []


def test_a_season_from_the_first_upload_to_a_restored_backup_and_a_new_engine(tmp_path):
    with machine(tmp_path / "server") as admin, machine(tmp_path / "laptop") as entrant:
        saleroom = add_saleroom(admin.folder)
        with serving(admin):
            seasons = {it["game"]: it["id"] for it in api(admin, "GET", "/seasons")["seasons"]}
            season_id = seasons.pop(GAME)
            for other in seasons:
                admin("admin", "season", "close", other, "--yes")
            admin("admin", "season", "set", GAME, "turn_ms=60000", "startup_ms=120000")

            api(admin, "POST", "/accounts", name="ada", password=PASSWORD)
            log_in(entrant, admin.site, "--name=ada", "--password-stdin")
            assert GAME in entrant("games").stdout
            entrant("new", "bot", GAME, "mine")
            entrant("check", GAME, "mine", "--turn-ms", 60_000, "--startup-ms", 120_000)
            assert entrant.json("submit", GAME, "mine")["version"]["state"] == "active"

            match_id = rated_match(admin, season_id, "ada")
            watch(f"{admin.site}/matches/{match_id}", tmp_path / "match.png")
            replay = httpx.get(f"{admin.site}/matches/{match_id}/replay", trust_env=False).content
            for each in (admin, entrant):
                (each.folder / "replay.json.gz").write_bytes(replay)
            assert "attested" in entrant("verify", "replay.json.gz").stdout
            assert "attested" not in admin("verify", "replay.json.gz").stdout
            entrant("view", "replay.json.gz", "--html", "page.html")
            assert (entrant.folder / "page.html").stat().st_size > len(replay)
            admin("admin", "backup", "backup.tar")
        wait_until(lambda: not engine_processes(saleroom))

        admin.variables["LEITAI_HOME"] = new_home(admin.folder / "restored")
        admin("admin", "restore", "backup.tar")
        with serving(admin) as log:
            assert "has changed" not in log.read_text()
            again = httpx.get(f"{admin.site}/matches/{match_id}/replay", trust_env=False)
            assert again.content == replay

        (saleroom / "version").write_text("auction 2")
        with serving(admin) as log:
            assert f'leitai admin season create "{GAME}"' in log.read_text()
            admin("admin", "season", "close", GAME, "--yes")
            created = admin.json("admin", "season", "create", GAME, "turn_ms=60000")
            rated_match(admin, created["id"], "random")
            watch(f"{admin.site}/matches/{match_id}", tmp_path / "old match.png")
