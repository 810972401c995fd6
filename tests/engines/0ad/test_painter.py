"""The painter, on a stored replay, with no game at hand.

In fight.json.gz, seat 0's twenty soldiers charge three spearmen and a hall, and its bot draws a
magenta ring. The scenario is the replay's `map`.
"""

from pathlib import Path

import pytest

from tests.support.command import Leitai
from tests.support.viewer import SEAT_COLORS, colors, wait_for_markers, wait_for_turn
from tools.browser import viewer_browser

pytestmark = pytest.mark.slow

OURS, THEIRS = SEAT_COLORS
ROCK, MARK, METRES = 0xB4B4AC, 0xFF00FF, 256


@pytest.fixture(scope="module")
def watch(tmp_path_factory):
    """Opens the replay's page at a tick, perhaps with a seat's view."""
    folder, complaints = tmp_path_factory.mktemp("painter"), []
    replay = Path(__file__).with_name("fight.json.gz")
    with Leitai(folder, LEITAI_0AD=str(folder / "absent")) as leitai:
        leitai("view", replay, "--html", "fight.html", "--with-notes")
    with viewer_browser(folder) as browser:

        def watch(turn, seat=""):
            page = browser.new_page(viewport={"width": 1100, "height": 800})
            page.on("console", lambda it: it.type == "error" and complaints.append(it.text))
            page.on("pageerror", complaints.append)
            page.goto(f"{(folder / 'fight.html').as_uri()}#turn={turn}&seat={seat}")
            wait_for_turn(page, turn)
            return page

        yield watch
    assert complaints == []


def tip_at(page, x, y):
    """The whole map is fitted to the middle of the canvas."""
    box = page.locator(".lv-board canvas").first.bounding_box()
    scale = min(box["width"], box["height"]) / METRES
    page.mouse.move(
        box["x"] + box["width"] / 2 + (x - METRES / 2) * scale,
        box["y"] + box["height"] / 2 + (y - METRES / 2) * scale,
    )
    colors(page)
    return page.locator(".lv-board .lv-tip").inner_text()


def test_the_whole_world_is_drawn_described_and_measured(watch):
    page = watch(1)
    drawn = colors(page)
    assert all(drawn[color] for color in (OURS, THEIRS, ROCK, MARK))
    assert tip_at(page, 206, 128).startswith("hall, of seat 1\n3300 of 3300 hp")
    assert tip_at(page, 190, 170).startswith("worker, of seat 1\n25 of 25 hp\nidle")
    assert tip_at(page, 60, 80).startswith("tree\n")
    wait_for_markers(page)
    assert "soldiers 20" in page.inner_text("body")


def test_a_seats_view_hides_what_it_did_not_see(watch):
    page = watch(1, seat=0)
    drawn = colors(page)
    assert [bool(drawn[color]) for color in (OURS, THEIRS, ROCK)] == [True, False, False]
    assert tip_at(page, 206, 128).startswith("x ")
    # A rival's full hit points are not told.
    assert tip_at(watch(60, seat=0), 215, 140).startswith("hall, of seat 1\n3300 hp")


def test_the_battle_is_an_event_and_the_camera_follows_it(watch):
    page = watch(0)
    wait_for_markers(page)
    page.locator(".lv-board canvas").first.click()
    page.keyboard.press("]")
    page.wait_for_selector('.leitai-viewer:not([data-turn="0"])')
    assert 10 < int(page.get_attribute(".leitai-viewer", "data-turn")) < 60
    before = colors(page)
    page.keyboard.press("f")
    after = colors(page)
    assert all(after[color] > before[color] for color in SEAT_COLORS)
    assert not after[ROCK]
