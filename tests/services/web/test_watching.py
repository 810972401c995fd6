import asyncio
import gzip

import pytest

from leitai_core.local.replay_engine import find_release
from leitai_core.match.replay import ReplayFile
from tests.services.web.visiting import duels_only, play
from tests.support.viewer import (
    go_to_address,
    is_on_screen,
    pasted,
    press_back,
    wait_for_address,
)
from tools.browser import viewer_browser
from tools.toolchain import ROOT

pytestmark = pytest.mark.slow


def shows(page, turn):
    viewer = page.frame_locator("iframe")
    viewer.locator(f'.leitai-viewer[data-turn="{turn}"]').wait_for()
    return viewer


def keeps_its_place(page, url, turn):
    page.goto(f"{url}#turn={turn - 1}&seat=1")
    viewer = shows(page, turn - 1)
    assert viewer.locator(".lv-seat").last.get_attribute("aria-pressed") == "true"
    viewer.get_by_title("Step forward").click()
    wait_for_address(page, f"#turn={turn}&seat=1")
    page.get_by_text("Copy link").click()
    assert pasted(page) == f"{url}#turn={turn}&seat=1"
    page.reload()
    shows(page, turn)
    go_to_address(page, "#turn=7")
    shows(page, 7)


def closes_its_help(page):
    viewer = shows(page, 7)
    viewer.get_by_title("See as seat 0").click()
    viewer.get_by_title("Keys and legend").click()
    page.wait_for_function("() => history.state?.depth", polling=50)
    viewer.get_by_title("Step forward").click()
    wait_for_address(page, "#turn=8&seat=0")
    press_back(page)
    viewer.locator(".lv-help").wait_for(state="hidden")
    wait_for_address(page, "#turn=8&seat=0")
    shows(page, 8)


def fits_a_phone(page, url):
    for width, height in (667, 375), (375, 667):
        page.set_viewport_size({"width": width, "height": height})
        page.goto("about:blank")
        page.goto(url)
        viewer = page.frame_locator("iframe")
        viewer.locator("[data-turn]").wait_for()
        for part in (".lv-board", ".lv-zoom", ".lv-controls"):
            assert is_on_screen(page, viewer.locator(part))


async def test_a_matchs_address_holds_the_tick_and_the_seat_through_the_frame(arena, site):
    await duels_only(arena)
    await play(arena, real=True)
    url = f"{site.url}/matches/1"
    old = gzip.decompress((ROOT / "tests/compatibility/release-1/ants.json.gz").read_bytes())
    old_viewer = find_release("ants", ReplayFile(old).replay.engine_digest).files["viz.js"]

    def watch():
        with viewer_browser() as browser:
            page, errors = browser.new_page(), []
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda it: errors.append(it))
            keeps_its_place(page, url, 21)
            closes_its_help(page)
            fits_a_phone(page, url)

            page.route("**/replay", lambda it: it.fulfill(body=old))
            page.route(
                "**/viz.js", lambda it: it.fulfill(body=old_viewer, content_type="text/javascript")
            )
            page.goto("about:blank")
            # Another tick, so that the link already on the clipboard will not do.
            keeps_its_place(page, url, 22)
            assert page.frame_locator("iframe").locator(".lv-strip").count() == 0
            assert errors == []

    await asyncio.to_thread(watch)
