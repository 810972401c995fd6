"""The whole product, with its sandboxed runner, as people use it in Chromium."""

import csv
import functools
import io
import json
import re
import signal
import zipfile

import pytest

from tests.services.web.visiting import board_called
from tests.support.command import new_home
from tests.support.ladder import PASSWORD
from tests.support.site import api
from tools.browser import chromium

pytestmark = pytest.mark.slow

PATIENCE_MS = 120_000
BOT = """from leitai import Bot


class Mine(Bot):
    def on_tick(self, g):
        print("thinking")
"""


def zipped(files, system):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = system
            archive.writestr(member, text)
    return {"name": "my bot.zip", "mimeType": "application/zip", "buffer": packed.getvalue()}


MAC_ZIP = zipped(
    {
        "my bot/": "",
        "my bot/.DS_Store": "\0",
        "my bot/bot.py": BOT,
        "my bot/bot.toml": 'run = "bot.py"\n',
        "__MACOSX/my bot/._bot.py": "\0",
    },
    system=3,
)
WINDOWS_ZIP = zipped(
    {
        "My Bot\\Thumbs.db": "\0",
        "My Bot\\build.sh": "#!/bin/sh\r\ncp source.py bot.py\r\necho built it\r\n",
        "My Bot\\source.py": BOT.replace("\n", "\r\n"),
        "My Bot\\bot.toml": '\ufeffbuild = "./build.sh"\r\nrun = "bot.py"\r\n',
    },
    system=0,
)


@pytest.fixture
def admin_api(leitai):
    """Starts the site, and calls its API as the admin, for chores that would take many pages."""
    leitai.variables["LEITAI_HOME"] = new_home(leitai.folder / "home")
    with (leitai.folder / "serve.log").open("w") as log:
        flags = ("--port", 0, "--admin-password", PASSWORD, "--json")
        serving = leitai.start("serve", *flags, stderr=log)
    leitai.site = json.loads(serving.stdout.readline())["site"]
    session = api(leitai, "POST", "/session", name="admin", password=PASSWORD)["session"]
    call = functools.partial(api, leitai, token=session)
    # The first seasons' matches are of full length, and are already scheduled.
    for season in call("GET", "/seasons")["seasons"]:
        call("POST", f"/seasons/{season['id']}/move", state="closed")
    yield call
    serving.send_signal(signal.SIGINT)
    serving.wait()


@pytest.fixture
def visitor(leitai, admin_api):
    """Opens the site as a new person. An error in any console, or a foreign request, fails."""
    site, complaints = leitai.site, []
    with chromium() as browser:

        def visitor(path, width=1200):
            page = browser.new_page(base_url=site, viewport={"width": width, "height": 800})
            # Animation, drawn without a GPU, would take the cores from the runner.
            page.emulate_media(reduced_motion="reduce")
            page.set_default_timeout(PATIENCE_MS)
            page.on("console", lambda it: it.type == "error" and complaints.append(it.text))
            page.on("pageerror", complaints.append)
            own = (f"{site}/", "blob:", "data:")
            page.on("request", lambda it: it.url.startswith(own) or complaints.append(it.url))
            page.goto(path)
            return page

        yield visitor
    assert complaints == []


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name, exact=True).click()


def follow(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("link", name=name).first.click()


def sees(page, text):
    page.get_by_text(text).first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def saved(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return download.value.path().read_bytes()


def rows(sheet):
    return list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))


def close_season(admin, number):
    admin.goto(f"/admin/seasons/{number}")
    press(admin, "Close it now")
    press(admin, "Close the season")
    sees(admin, "The season is closed.")


def prepare_season(admin, admin_api, game):
    """Its matches are short duels. It opens only when it is told to."""
    admin.goto("/admin")
    admin.get_by_role("combobox").select_option(game)
    admin.get_by_label("Name").fill("Spring")
    admin.get_by_label("Opens").fill("2099-01-01T00:00")
    press(admin, "Make the season")
    limits = {"Most ticks": 12, "Time for a turn": 60_000, "Time to start": 120_000}
    for label, value in limits.items():
        admin.get_by_label(label).fill(str(value))
    press(admin, "Save the settings")
    sees(admin, "The settings are saved.")
    crowded = admin.get_by_role("listitem").filter(has_text=re.compile(r"In play\s+[3-8] seats"))
    count = crowded.count()
    press(admin, "Shelve", crowded.first)
    assert crowded.count() == count - 1

    season = f"/seasons/{admin.url.rpartition('/')[2]}"
    for board in admin_api("GET", season)["boards"]:
        if board["players"] > 2 and board["state"] == "in_play":
            admin_api("PATCH", f"/boards/{board['id']}", state="shelved")
    # Or their matches with each other would keep the runner busy.
    for anchor in admin_api("GET", f"{season}/standings")["standings"][1:]:
        admin_api("PATCH", f"/entries/{anchor['entry_id']}", retired=True)
    return admin.url


def upload(page, season, archive, name):
    page.goto("/entries")
    follow(page, "Upload a bot", page.locator("section", has_text=season))
    page.get_by_label("Your bot").set_input_files(archive)
    page.get_by_label("Its name").fill(name)
    press(page, "Upload")


def see_it_ranked_and_watch_it(page, name):
    sees(page, re.compile("It is on the ladder|It was rejected"))
    assert "It is on the ladder" in page.inner_text("main")
    follow(page, "See how it does")
    while not page.get_by_role("link", name="Log of match").count():
        page.wait_for_timeout(1000)
        page.reload()
    match = page.get_by_role("link", name="Log of match").first.get_attribute("href")
    follow(page, "Spring")
    row = page.get_by_role("row").filter(has_text=name)
    assert re.match(rf"\s*\d\s+{name}\s+Yours.*\d\.\d\?", row.text_content(), re.DOTALL)
    page.goto(match.partition("/logs")[0])
    page.locator("iframe").scroll_into_view_if_needed()
    viewer = page.frame_locator("iframe")
    viewer.get_by_role("button", name=re.compile("^Play")).click()
    viewer.locator(".leitai-viewer[data-turn='12'] canvas").first.wait_for()
    follow(page, "Read its log")
    sees(page, "thinking")


def play_it_by_hand(page, name):
    """From the entry's page, with a reload on the way, to the replay of all 12 ticks."""
    page.goto("/entries")
    follow(page, name)
    follow(page, "Play it")
    page.get_by_label("Your seat").select_option("1")
    press(page, "Play")
    seat = page.frame_locator("iframe")
    seat.get_by_role("button", name="Play one tick").click()
    seat.get_by_role("button", name="Help").click()
    page.wait_for_function("history.state?.depth")
    page.go_back()
    seat.locator("dialog[open]").wait_for(state="detached")
    page.reload()
    with page.expect_navigation(url=re.compile(r"/matches/\d+(#.*)?$")):
        seat.get_by_role("button", name="Play", exact=True).click()
    sees(page, f"{name} v ada")
    sees(page, "Played by hand, not rated")
    page.locator("iframe").scroll_into_view_if_needed()
    page.frame_locator("iframe").locator(".leitai-viewer[data-turn='12'] canvas").first.wait_for()
    follow(page, "Read its log")
    sees(page, "thinking")


@pytest.mark.heavy
@pytest.mark.timeout(600)
def test_entrants_climb_both_ladders_and_an_organiser_runs_a_month(visitor, admin_api):
    admin = visitor("/admin")
    admin.get_by_label("Name").fill("admin")
    admin.get_by_label("Password").fill(PASSWORD)
    press(admin, "Sign in")
    ants, skirmish = (prepare_season(admin, admin_api, game) for game in ("ants", "skirmish"))

    admin.goto("/admin/entrants")
    roster = "Email;Full name;Team\r\nkim@school.example;Kim Lée;=Reds\r\n".encode("utf-8-sig")
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": roster}
    admin.get_by_label("A spreadsheet").set_input_files(file)
    press(admin, "Preview")
    press(admin, "Import")
    [listed] = rows(saved(admin, "Save the links as CSV"))
    kim = visitor(listed["link"], width=360)
    kim.get_by_label("New password").fill(PASSWORD)
    press(kim, "Set it and sign in")
    sees(kim, "You sign in as kim@school.example")

    ada = visitor("/")
    follow(ada, "Join the ladder")
    ada.get_by_label("Name").fill("ada")
    ada.get_by_label("Password").fill(PASSWORD)
    press(ada, "Sign up")

    admin.goto(skirmish)
    press(admin, "Open the season")
    upload(ada, "Skirmish: Spring", WINDOWS_ZIP, "Warlord")
    sees(ada, re.compile("built it|It was rejected"))
    see_it_ranked_and_watch_it(ada, "Warlord")
    close_season(admin, skirmish.rpartition("/")[2])

    admin.goto(ants)
    press(admin, "Open the season")
    upload(ada, "Ants: Spring", MAC_ZIP, "Forager")
    upload(kim, "Ants: Spring", WINDOWS_ZIP, "Raider")
    see_it_ranked_and_watch_it(ada, "Forager")
    see_it_ranked_and_watch_it(kim, "Raider")
    play_it_by_hand(ada, "Forager")

    file = {"name": "b.json", "mimeType": "application/json", "buffer": board_called("surprise")}
    admin.get_by_label("Its file").set_input_files(file)
    press(admin, "Add the board")
    ada.goto("/games/ants")
    follow(ada, "surprise")
    ada.frame_locator("iframe").locator("canvas").first.wait_for()
    press(admin, "Hold for the final", admin.get_by_role("listitem").filter(has_text="surprise"))
    press(admin, "Lock the season")

    kim.goto("/entries")
    follow(kim, "Raider")
    press(kim, "Pick for the final")
    sees(kim, "Picked for the final")
    follow(kim, "Spring")
    admin.get_by_label("Games for each finalist").fill("4")
    press(admin, "Preview the final")
    press(admin, "Start the final")
    sees(admin, "the season is over")
    sees(kim, "Likely rank")
    follow(kim, "Matches")
    sees(kim, "Final · surprise")

    standings = rows(saved(admin, "Standings (CSV)"))
    assert sorted((it["entry"], it["team"], it["members"], it["games"]) for it in standings) == [
        ("Forager", "ada", "ada", "4"),
        ("Raider", "'=Reds", "Kim Lée", "4"),
    ]
    assert all(1 <= int(it["rank_best"]) <= int(it["rank_worst"]) <= 2 for it in standings)
    assert len(zipfile.ZipFile(io.BytesIO(saved(admin, "Final sources"))).namelist()) == 2
    press(admin, "Check the ratings")
    sees(admin, "they equal the stored ones")
