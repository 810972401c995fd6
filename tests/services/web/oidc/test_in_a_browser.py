"""In Chromium, which enforces the content security policy and the cookies' SameSite."""

import asyncio

import pytest

from tests.support.ladder import PASSWORD
from tools.browser import chromium

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def authorize(page):
    page.get_by_label("Subject").fill("fay")
    press(page, "Authorize")


def connect_and_sign_in_again(site):
    with chromium() as browser:
        context = browser.new_context(base_url=site.url)
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto("/sign-in?next=/account")
        page.get_by_label("Name").fill("owner")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        press(page, "Connect Campus ID")
        authorize(page)
        page.get_by_text("You can now sign in with Campus ID.").wait_for()

        page.get_by_label("Team name").fill("Typed with care")
        context.clear_cookies(name="leitai_session")
        press(page, "Rename")
        press(page, "I have signed in")
        page.get_by_text("You are not signed in yet.").wait_for()
        with context.expect_page() as opened:
            page.get_by_role("link", name="Continue with Campus ID").click()
        authorize(opened.value)
        opened.value.get_by_text("Close this tab").wait_for()
        opened.value.close()
        press(page, "I have signed in")
        page.get_by_text("You are signed in again, as owner.").wait_for()
        assert page.get_by_role("alert").count() == 0
        press(page, "Send it")
        page.wait_for_url("/account")


async def test_one_who_has_connected_signs_in_again_and_loses_no_typing(arena, site, provider):
    session = await arena.sign_up("owner")
    provider.add("fay")
    await asyncio.to_thread(connect_and_sign_in_again, site)
    assert (await arena.call("GetSite", session)).account.team.name == "Typed with care"
