import pytest

from tests.support.viewer import is_on_screen, wait_for_turn

pytestmark = pytest.mark.slow
PHONES = {"width": 667, "height": 375}, {"width": 375, "height": 667}, {"width": 568, "height": 320}


def test_on_a_phone_every_control_is_on_the_screen_and_none_is_on_the_board(page, sent_page):
    page.goto(sent_page)
    wait_for_turn(page, 5)
    for screen in PHONES:
        page.set_viewport_size(screen)
        board = page.locator(".lv-board").bounding_box()
        assert board["height"] > 200
        controls = page.locator(".lv-main :is(button, select, input)").all()
        assert len(controls) == 12
        for control in controls:
            assert is_on_screen(page, control)
            assert control.bounding_box()["y"] >= board["y"] + board["height"]


def test_no_note_pushes_the_action_off_the_screen(page, mount, site):
    notes = {"0": "word " * 3000, "1": "line\n" * 3000, "2": "w" * 15000}
    assert mount("ants", site.replay("ants") | {"private": [{"notes": notes}]}, seat=0)
    for turn in notes:
        page.evaluate(f"viewers.a.seek({turn})")
        wait_for_turn(page, turn)
        assert is_on_screen(page, page.locator(".lv-action"))
        assert page.locator(".lv-note").bounding_box()["height"] < 250
        assert page.locator(".lv-side").evaluate("(it) => it.scrollWidth === it.clientWidth")
