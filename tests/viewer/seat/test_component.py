"""`mountSeat`, given the referee's messages by hand."""

import functools
import itertools
import json

import pytest

from leitai_authoring.game.build.viewer import _viewer
from tests.support.command import ROOT
from tests.support.pages import blocks
from tests.support.seat import CANVAS, chromium_only, middle_of, press, shows
from tests.support.viewer import SEAT_COLORS, colors

pytestmark = pytest.mark.slow

MOUNT = """async ([source, options]) => {
    const viz = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    window.sent = [];
    const send = (text) => sent.push(JSON.parse(text));
    window.seat = viz.mountSeat(document.querySelector("main"), { ...options, send });
}"""
QUICK_RIVAL = """(view) => {
    const push = sent.push.bind(sent);
    sent.push = (act) => {
        push(act);
        const next = { t: "obs", tick: act.tick + 2, deadlineMs: 1, bankMs: 0, ...view };
        queueMicrotask(() => seat.receive(JSON.stringify(next)));
    };
}"""
RECORDER = """export default {
  input: (seat) => ({
    size: [10, 10],
    home: { at: [5, 5], span: 10 },
    draw() {},
    click: (at, gesture) => calls.push(["click", at.map(Math.floor), gesture.secondary]),
    drag: (from, to) => calls.push(["drag", from.map(Math.floor), to.map(Math.floor)]),
    buttons: () => [{ label: "Break", key: "b", press() { throw new Error("oops"); } }],
    orders: () => [],
  }),
};"""
DISCS = {"rows": 2, "columns": [[], [1], [1, 0]], "legal": [0, 1]}
PHONES = [{"width": 375, "height": 667}, {"width": 667, "height": 375}]


@functools.cache
def viewer(painter):
    if painter is None:
        return (ROOT / "viewer/dist/plain.js").read_text()
    return _viewer(painter, "").decode()


def starter(language):
    return ROOT / "cartridges/templates" / language / "viz/painter.ts"


class Seat:
    def __init__(self, page, painter=None, start=(), **options):
        self.page = page
        page.set_content(
            '<!doctype html><meta name=viewport content="width=device-width">'
            '<body style="margin: 0"><main style="height: 100vh"></main>'
        )
        page.evaluate(MOUNT, [viewer(painter), {"labels": ["Ada", "<b>bot</b>"], **options}])
        self.start = {"t": "start", "me": 0, "players": 2, "turnMs": 1000, **dict(start)}
        self.tell(self.start)

    def tell(self, message, age_ms=0):
        self.page.evaluate("(it) => seat.receive(...it)", [json.dumps(message), age_ms])

    def ask(self, tick, view, age_ms=0):
        self.tell({"t": "obs", "tick": tick, "deadlineMs": 9000, "bankMs": 0, **view}, age_ms)

    @property
    def acts(self):
        sent = self.page.evaluate("sent")
        return [(it["tick"], it.get("actions")) for it in sent if it["t"] == "act"]


@pytest.fixture
def recorder(tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "recorder.js"
    path.write_text(RECORDER)
    return path


def test_with_no_input_the_legal_moves_are_buttons_beside_the_view(page):
    seat = Seat(page)
    shows(page, "Waiting for <b>bot</b>…")
    seat.ask(0, {"pile": 7, "legal": ["take", {"n": 2}]})
    shows(page, "Your turn")
    assert json.loads(page.inner_text(".lv-play-text")) == {"pile": 7, "legal": ["take", {"n": 2}]}
    press(page, '{"n":2}')
    page.get_by_role("button", name="take").click(force=True)
    assert seat.acts == [(0, {"n": 2})]

    seat.ask(2, {"legal": ["take"]})
    shows(page, "tick 2")
    page.evaluate(QUICK_RIVAL, {"legal": ["take"]})
    page.get_by_role("button", name="take").focus()
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")
    assert seat.acts[1:] == [(2, "take")]


def test_with_no_list_of_moves_the_action_is_typed_and_refusals_are_shown(page):
    seat = Seat(page, refusals="errors")
    seat.ask(0, {"view": [1, 2]})
    for text in ("[N]", '["a", "b", "c"]'):
        page.get_by_label("Your action").fill(text)
        page.keyboard.press("Enter")
        assert ("not JSON" in page.inner_text(".lv-play-panel")) == (text == "[N]")
    assert seat.acts == [(0, ["a", "b", "c"])]
    refused = {"first": [{"index": 0, "reason": "NOT_YOURS", "order": "a"}]}
    seat.ask(1, {"refused": refused, "errors": [{"index": 1, "reason": "NO_GOLD"}]})
    shows(page, 'Refused (not yours): "a"\nRefused (no gold): "c"')


def test_a_disc_shows_at_once_and_no_slip_drops_another(page):
    seat = Seat(page, starter("python"), {"me": 1})
    seat.ask(0, DISCS)
    shows(page, "Your turn")
    before = colors(page, CANVAS)[SEAT_COLORS[1]]
    page.mouse.click(*middle_of(page, (0, 2), (2, 3)))
    assert seat.acts == []
    page.mouse.click(*middle_of(page, (0, 1), (2, 3)))
    page.mouse.click(*middle_of(page, (0, 0), (2, 3)))
    assert seat.acts == [(0, 1)]
    assert colors(page, CANVAS)[SEAT_COLORS[1]] == pytest.approx(2 * before, rel=0.05)


@chromium_only
def test_a_double_click_plays_one_move_though_the_rival_replies_at_once(page):
    seat = Seat(page, starter("python"))
    seat.ask(0, DISCS)
    page.get_by_text("Legal moves").click()
    page.evaluate(QUICK_RIVAL, DISCS)
    page.mouse.dblclick(*middle_of(page, (0, 0), (2, 3)), delay=40)
    page.get_by_role("button", name="1").dblclick(delay=40)
    assert seat.acts == [(0, 0), (2, 1)]


def test_the_rust_starter_remembers_walls_and_takes_keys(page):
    seat, wall = Seat(page, starter("rust")), 0x59606B
    view = {"size": [9, 9], "at": [0, 0], "score": 0, "rival": None, "coins": [], "walls": []}
    seat.ask(0, view | {"walls": [[1, 1]]})
    shows(page, "Your turn")
    page.keyboard.press("d")
    seat.ask(1, view | {"at": [5, 5]})
    page.mouse.click(*middle_of(page, (1, 4), (9, 9)))
    assert seat.acts == [(0, "E"), (1, "N")]
    assert colors(page, CANVAS)[wall]


def test_the_manuals_painter_plays(page, tmp_path):
    [source] = blocks("docs/game-authors/painters.md", "js")
    (tmp_path / "painter.js").write_text(source)
    seat = Seat(page, tmp_path / "painter.js")
    seat.ask(0, {"cells": ["o"] + [""] * 8, "mine": "x", "legal": [*range(1, 9)]})
    shows(page, "Your turn")
    for cell in (0, 0), (1, 2):
        page.mouse.click(*middle_of(page, cell, (3, 3)))
    assert seat.acts == [(0, 5)]


def test_a_rejoin_repeats_no_view_and_loses_no_move(page):
    seat = Seat(page)
    seat.ask(4, {"legal": ["a"]})
    press(page, "a")
    page.evaluate("seat.disconnect('The line is down.')")
    shows(page, "The line is down.")
    seat.tell(seat.start)
    seat.ask(0, {"legal": ["old"], "deadlineMs": 0})
    seat.ask(4, {"legal": ["a"]})
    shows(page, "Waiting for")
    assert seat.acts == [(4, "a"), (0, None), (4, "a")]
    assert "old" not in page.inner_text("main")


def test_the_clocks_run_from_when_a_message_was_sent(page):
    seat = Seat(page, start={"turnMs": 0, "timeBankMs": 3_600_000, "incrementMs": 600_000})
    banks = {"deadlineMs": 0, "bankMs": 3_590_500, "banksMs": [3_590_500, 1_799_900]}
    seat.ask(0, {"legal": ["a"], **banks}, age_ms=1_200_000)
    shows(page, "Your turn")
    own, rivals = page.locator(".lv-play-clock").all_inner_texts()
    assert (own[:3], rivals) == ("39:", "29:59")
    seat.tell({"t": "act", "tick": 0, "actions": "a"}, age_ms=600_000)
    shows(page, "Waiting for")
    own, rivals = page.locator(".lv-play-clock").all_inner_texts()
    assert (own[:3], rivals[:3]) == ("59:", "19:")


def test_a_hidden_tab_or_the_help_pauses_and_a_painters_fault_is_shown(page, recorder):
    seat = Seat(page, recorder)
    seat.ask(0, {})
    shows(page, "Paused")
    assert seat.acts == []
    press(page, "Play one tick")
    # The button still has the focus.
    page.keyboard.press(" ")
    shows(page, "Playing")
    page.evaluate(
        """Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"))"""
    )
    shows(page, "Paused")
    for key in " ", "?", "Escape", "b":
        page.keyboard.press(key)
    shows(page, "The game's painter failed: Error: oops")
    shows(page, "Paused")
    assert not page.locator("dialog").is_visible()
    assert seat.acts == [(0, [])]


@chromium_only
@pytest.mark.parametrize("screen", PHONES, ids=["upright", "on its side"])
def test_it_works_by_touch_on_a_phone(browser, recorder, screen):
    with browser.new_context(viewport=screen, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        Seat(page, recorder).ask(0, {})
        page.evaluate("window.calls = []")
        shows(page, "Paused")
        for control in [page.locator(CANVAS), *page.get_by_role("button").all()]:
            box = control.bounding_box()
            assert min(box["width"], box["height"]) >= 36
            assert box["x"] + box["width"] <= screen["width"]
            assert box["y"] + box["height"] <= screen["height"]
        bar = [it.bounding_box() for it in page.locator(".lv-play-bar .lv-play-button").all()]
        assert all(a["x"] + a["width"] <= b["x"] for a, b in itertools.pairwise(bar))
        session = context.new_cdp_session(page)

        def touch(*steps, until="true"):
            for number, cells in enumerate(steps):
                pixels = [middle_of(page, cell, (10, 10)) for cell in cells]
                points = [{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(pixels)]
                kind = "touchMove" if number else "touchStart"
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            page.wait_for_function(until)
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        page.touchscreen.tap(*middle_of(page, (1, 2), (10, 10)))
        touch([(3, 3)], until="calls.length > 1")
        page.evaluate("window.setTimeout = () => {}")
        touch([(1, 1)], [(4, 4)], [(6, 7)])
        touch([(4, 4), (5, 5)], [(3, 3), (6, 6)], [(1, 1), (8, 8)])
        page.touchscreen.tap(*middle_of(page, (0, 0), (10, 10)))
        *calls, zoomed = page.evaluate("calls")
        assert calls == [
            ["click", [2, 1], False],
            ["click", [3, 3], True],
            ["drag", [1, 1], [7, 6]],
        ]
        assert zoomed[0] == "click"
        assert min(zoomed[1]) >= 3
