import json

import pytest

from leitai_core.digests import digest_of
from tests.support.viewer import SEAT_COLORS, colors, wait_for_markers, wait_for_turn

pytestmark = pytest.mark.slow
MARK = 0xFF00FF


def test_keys_buttons_and_the_scrubber_move_through_the_match(page, mount):
    assert mount("ants")
    wait_for_markers(page)
    root = page.locator(".leitai-viewer")
    moves = {"ArrowRight": 1, "Shift+ArrowRight": 11, "ArrowLeft": 10, "End": 50, "Home": 0, "]": 7}
    for key, turn in moves.items():
        root.press(key)
        wait_for_turn(page, turn)
    page.get_by_title("Step forward").click()
    wait_for_turn(page, 8)
    page.get_by_label("Tick", exact=True).fill("44")
    wait_for_turn(page, 44)
    root.press("ArrowUp")
    assert page.get_by_label("Speed").input_value() == "2"
    root.press(" ")
    wait_for_turn(page, 50)


def test_space_plays_after_any_click_and_presses_a_button_that_was_tabbed_to(page, mount):
    assert mount("ants", turn=5, speed=0.1)
    clicked = "[title='Step forward']", "[title='See as seat 0 did']", "summary", "select"
    for selector in (*clicked, ".lv-slider", ".lv-tabs button", "[title='Copy the command']"):
        page.locator(selector).first.click()
        if selector == "select":
            page.keyboard.press("Escape")
        for title in ("Pause", "Play"):
            page.keyboard.press(" ")
            page.wait_for_selector(f"button[title={title}]")
    assert page.get_attribute(".lv-seat", "aria-pressed") == "true"
    assert page.is_visible(".lv-view")

    page.get_by_title("Step forward").click()
    page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    turn = int(page.input_value(".lv-slider"))
    page.keyboard.press(" ")
    wait_for_turn(page, turn + 1)
    assert page.locator("button[title=Play]").count() == 1


def test_a_forfeit_or_a_stop_is_marked_on_the_timeline_with_its_cause(page, mount, site):
    replay = site.replay("ants")
    illegal = {"forfeit": "illegal_move", "forfeit_detail": "<b>9</b> is not legal"}
    replay["seats"][0] |= {"name": "Ada", "human": True, "forfeit_tick": 5, **illegal}
    replay["ticks"][5][0] |= {"action": None, "action_digest": None, "illegal_action": 9}
    replay["seats"][1]["stop"] = "OUT_OF_FUEL"
    assert mount("ants", replay, seat=0)
    marks = page.locator(".lv-forfeits button")
    assert [each.get_attribute("title") for each in marks.all()] == [
        "Tick 5: Ada made an illegal move: <b>9</b> is not legal",
        "Tick 50: greedy was stopped (OUT_OF_FUEL)",
    ]
    page.locator(".leitai-viewer").press("]")
    wait_for_turn(page, 5)
    assert page.inner_text(".lv-action") == "9"
    assert "made an illegal move" in page.inner_text(".lv-warning")
    assert "person" in page.inner_text(".lv-seat")
    marks.last.click()
    wait_for_turn(page, 50)


def test_zoom_and_pan_change_the_picture_and_fitting_brings_it_back(page, mount):
    assert mount("ants", turn=20)
    page.click(".lv-board canvas")
    whole = colors(page)
    page.mouse.wheel(0, -300)
    page.wait_for_function("document.querySelector('canvas').style.touchAction === 'none'")
    zoomed = colors(page)
    page.mouse.down()
    page.mouse.move(300, 100, steps=3)
    page.mouse.up()
    assert whole != zoomed != colors(page)
    page.keyboard.press("0")
    assert colors(page) == whole


@pytest.mark.parametrize("game", ["ants", "skirmish"])
def test_a_seats_view_is_the_one_that_was_sent_wherever_one_jumps(page, mount, site, game):
    ticks = site.replay(game)["ticks"]
    for seat in (0, 1):
        assert mount(game, seat=seat, turn=2)
        page.click("summary")
        for tick in (41, 40, 0, 1, len(ticks) - 1, 39, 40, 8):
            page.evaluate(f"viewers.a.seek({tick})")
            wait_for_turn(page, tick)
            view = json.loads(page.inner_text(".lv-view"))
            spelled = json.dumps(view, separators=(",", ":")).encode()
            assert digest_of(spelled) == ticks[tick][seat]["view_digest"]
            shown = page.inner_text(".lv-action").replace("none", "null")
            assert json.loads(shown) == ticks[tick][seat]["action"]
        page.evaluate("viewers.a.destroy()")


@pytest.mark.parametrize("game", ["ants", "skirmish"])
def test_a_seat_is_shown_no_enemy_that_it_cannot_see(page, mount, game):
    assert mount(game, seat=1)
    assert [colors(page)[seat] > 0 for seat in SEAT_COLORS] == [False, True]
    assert not colors(page)[MARK]
    assert page.locator(".lv-note").count() == 0


def test_time_strikes_and_refusals_stand_beside_the_view(page, mount, site):
    assert mount("skirmish", seat=0, turn=40)
    dropped, refused = page.inner_text(".lv-refused").splitlines()
    assert dropped == 'NOT_YOURS {"do":"stop","unit":1}'
    assert json.loads(refused.removeprefix("CANNOT"))["do"] == "train"
    time_ms = float(page.inner_text(".lv-fact").split()[1])
    assert time_ms == pytest.approx(
        site.replay("skirmish")["ticks"][40][0]["time_us"] / 1000, abs=0.1
    )
    assert mount("ants", seat=0, turn=7, into="b")
    assert page.inner_text("#b .lv-warning").split() == ["Strike", "bad_action"]


def test_marks_are_drawn_until_they_are_turned_off(page, mount):
    assert mount("ants", turn=3)
    assert colors(page)[MARK]
    page.locator(".leitai-viewer").press("m")
    assert not colors(page)[MARK]


def test_a_seat_that_has_forfeited_keeps_its_last_view_and_the_scores_go_on(page, mount, site):
    replay = site.replay("ants")
    replay["seats"][0] |= {"forfeit": "exited", "forfeit_tick": 5}
    assert mount("ants", replay, turn=50)
    scores = page.locator(".lv-numbers").all_inner_texts()
    page.locator(".leitai-viewer").press("v")
    page.get_by_text("was last asked on tick 5").wait_for()
    assert page.locator(".lv-numbers").all_inner_texts() == scores
