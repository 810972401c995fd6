from itertools import pairwise

import pytest

from tests.support.viewer import (
    go_to_address,
    pasted,
    press_back,
    wait_for_address,
    wait_for_turn,
)
from tools.toolchain import ROOT

pytestmark = pytest.mark.slow
COUNT_WRITES = """() => {
    const replace = history.replaceState.bind(history);
    window.writes = [];
    history.replaceState = (...values) => (writes.push(performance.now()), replace(...values));
}"""


def chosen_seats(page):
    return page.locator(".lv-seat").evaluate_all("(all) => all.map((it) => it.ariaPressed)")


def test_the_address_beats_the_flags_follows_the_viewer_and_survives_a_reload(page, sent_page):
    page.goto(f"{sent_page}#turn=30&seat=1")
    wait_for_turn(page, 30)
    assert chosen_seats(page) == ["false", "true"]
    page.keyboard.press("ArrowRight")
    page.get_by_title("See as seat 1").click()
    wait_for_address(page, "#turn=31")
    page.get_by_text("Copy link").click()
    assert pasted(page) == f"{sent_page}#turn=31"

    page.reload()
    wait_for_turn(page, 31)
    assert chosen_seats(page) == ["false", "false"]
    assert page.locator("button[title=Play]").count() == 1

    for rubbish in ("#turn=-1&seat=x", "#turn=1e1&seat=%", "#top"):
        go_to_address(page, rubbish)
        wait_for_address(page, "#turn=31")
    go_to_address(page, "#turn=999999999999&seat=7")
    wait_for_address(page, "#turn=50")
    press_back(page)
    wait_for_turn(page, 31)


def test_play_adds_nothing_to_the_history_and_back_or_escape_closes_only_the_help(page, sent_page):
    page.goto(sent_page)
    wait_for_address(page, "#turn=5&seat=0")
    entries = page.evaluate("history.length")
    page.evaluate(COUNT_WRITES)
    page.get_by_label("Speed").select_option("4")
    page.keyboard.press(" ")
    wait_for_address(page, "#turn=50&seat=0")
    writes = page.evaluate("writes")
    # Safari throws an error at the 101st in 30 seconds.
    assert all(later - earlier > 300 for earlier, later in pairwise(writes))
    assert page.evaluate("history.length") == entries

    closings = [lambda: press_back(page), lambda: page.keyboard.press("Escape")]
    closings.append(page.get_by_title("Close the help").click)
    for turn, close in zip((49, 48, 47), closings, strict=True):
        page.keyboard.press("?")
        page.wait_for_selector(".lv-help")
        page.keyboard.press("ArrowLeft")
        wait_for_address(page, f"#turn={turn}&seat=0")
        close()
        page.wait_for_selector(".lv-help", state="hidden")
        page.wait_for_function("() => !history.state.depth", polling=50)
        wait_for_address(page, f"#turn={turn}&seat=0")
        wait_for_turn(page, turn)
    assert page.evaluate("history.length") == entries + 1


def test_the_address_holds_for_the_viewer_of_the_first_release(page, leitai):
    leitai("view", ROOT / "tests/compatibility/release-1/ants.json.gz", "--html", "old.html")
    page.goto(f"{(leitai.folder / 'old.html').as_uri()}#turn=20&seat=1")
    wait_for_turn(page, 20)
    assert chosen_seats(page) == ["false", "true"]
    page.keyboard.press("ArrowRight")
    wait_for_address(page, "#turn=21&seat=1")
    assert not page.is_visible("#warning")
