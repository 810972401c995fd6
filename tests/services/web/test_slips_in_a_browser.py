"""The slips that people make, in Chromium."""

import asyncio

import pytest

from tests.services.web.visiting import duels_only
from tests.support.ladder import PASSWORD
from tools.browser import chromium

pytestmark = pytest.mark.slow


@pytest.fixture
def browse(site):
    """Runs steps in a thread. They get a function that opens a tab, and one that awaits."""

    async def browse(steps):
        loop = asyncio.get_running_loop()

        def wait(work):
            return asyncio.run_coroutine_threadsafe(work, loop).result()

        def run():
            with chromium() as browser:

                def tab(path, session=""):
                    page = browser.new_page(
                        base_url=site.url, viewport={"width": 360, "height": 800}
                    )
                    page.on("pageerror", errors.append)
                    cookie = {"name": "leitai_session", "value": session, "url": site.url}
                    page.context.add_cookies([cookie])
                    page.goto(path)
                    return page

                steps(tab, wait)

        errors = []
        await asyncio.to_thread(run)
        assert errors == []

    return browse


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def sees(page, text):
    page.get_by_text(text).first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def send_twice(page, name):
    """As a slow double click does: the second sending cuts the first one off."""
    with page.expect_event("load"):
        page.get_by_role("button", name=name, exact=True).evaluate(
            "button => { button.click(); setTimeout(() => button.click(), 15); }"
        )


async def test_an_organisers_slips_lose_nothing(arena, browse):
    stranger = await arena.sign_up("red2")
    for name in ("cheat", "good"):
        await arena.enter(await arena.sign_up(name))

    def steps(tab, wait):
        old, page = tab("/admin/site", arena.admin), tab("/admin/site", arena.admin)
        page.get_by_label("Who can sign up").select_option("closed")
        press(page, "Save")
        old.get_by_label("Title").fill("Year 10")
        press(old, "Save")
        assert old.get_by_label("Who can sign up").input_value() == "closed"

        for each, size in ((page, "7"), (old, "9")):
            each.goto("/admin/site")
            each.get_by_label("Largest team").fill(size)
            press(each, "Save")
        page.go_back()
        page.get_by_label("Title").fill("Year 11")
        press(page, "Save")
        assert page.get_by_label("Largest team").input_value() == "9"

        page.goto("/admin/entrants")
        roster = b"Year 10,,\r\nname,team,mark\r\nred1,Red,7\r\nred2,Red,8\r\n"
        file = {"name": "class.csv", "mimeType": "text/csv", "buffer": roster}
        page.get_by_label("A spreadsheet").set_input_files(file)
        press(page, "Preview")
        sees(page, "These columns are not used: mark.")
        sees(page, "This account exists (in the team red2, in use).")
        send_twice(page, "Import")
        sees(page, "/welcome/")
        assert wait(arena.account(stranger)).team.members == ["red2"]

        page.goto("/admin")
        page.get_by_label("Name").fill("Twice")
        send_twice(page, "Make the season")
        press(page, "Delete the season")
        press(page, "Delete the season")
        assert len(wait(arena.call("ListSeasons")).seasons) == 1

        page.goto("/admin/seasons/1")
        press(page, "Close it now")
        sees(page, "No final has been played.")
        press(page, "Close the season")
        press(page, "Prepare a final")
        page.get_by_label("Games for each finalist").fill("4")
        press(page, "Preview the final")
        assert page.locator(".facts dd").all_inner_texts() == ["2", "1", "4"]
        press(page, "Start the final")
        wait(arena.drain({"cheat": 1}))
        wait(arena.tick())
        page.goto("/entries/3")
        page.get_by_label("Reason").fill("It was copied.")
        press(page, "Disqualify this entry")
        page.goto("/seasons/1")
        sees(page, "It was copied.")
        wait(arena.call("CreateSeason", arena.admin, game="ants"))
        page.goto("/")
        sees(page, "Won by good")
        page.goto("/admin/log")
        sees(page, "Disqualified entry 3, cheat: It was copied.")

    await browse(steps)


async def test_an_entrants_slips_lose_nothing(arena, browse):
    await duels_only(arena)
    bob = await arena.sign_up("bob")
    await arena.enter(bob, "His")
    await arena.call("UpdateSite", arena.admin, site={"rules": "Write your own bot."})

    def steps(tab, wait):
        page = tab("/sign-up")
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        send_twice(page, "Sign up")
        sees(page, "Write your own bot.")
        press(page, "I accept these rules")
        ada = wait(arena.call("SignIn", name="ada", password=PASSWORD)).session
        entry_id = wait(arena.enter(ada, "Hers")).entry_id

        page.goto("/account")
        page.get_by_label("What it is for").fill("Laptop")
        press(page, "Make a token")
        token = page.get_by_label("Your new token").input_value()
        page.reload()
        assert page.get_by_label("Your new token").input_value() == token
        assert len(wait(arena.call("ListTokens", ada)).tokens) == 1

        page.get_by_label("Another team's code").fill(wait(arena.call("InviteToTeam", bob)).code)
        press(page, "Join")
        press(page, "Join")
        press(page, "Leave the team")
        sees(page, "These bots go with you, with their sources: Hers.")
        sees(page, "and you can no longer open them: His.")
        press(page, "Leave the team")
        sees(page, "Go back to bob")

        page.goto(f"/entries/{entry_id}")
        page.get_by_label("About").fill("Two lines\nof thought")
        page.context.clear_cookies()
        press(page, "Save")
        sees(page, "Your session has ended")
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        press(page, "Send it")
        assert page.get_by_label("About").input_value() == "Two lines\nof thought"

        page.goto("/entries/3/challenge")
        press(page, "Challenge")
        wait(arena.drain({"Hers": 1}))
        page.reload()
        assert page.locator("#challenges .badge").all_inner_texts() == ["Won", "Won"]

        page.goto("/account")
        page.get_by_text("Delete the account").click()
        page.get_by_label("To confirm").fill("ada")
        page.get_by_label("Your password").fill(PASSWORD)
        send_twice(page, "Delete it for good")
        sees(page, "Your account is deleted.")

    await browse(steps)
