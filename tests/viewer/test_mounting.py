import json

import pytest

from tests.support.viewer import SEAT_COLORS, colors, wait_for_markers, wait_for_turn

pytestmark = pytest.mark.slow
GAMES = ["ants", "skirmish"]


@pytest.mark.parametrize("game", GAMES)
def test_every_tier_draws_both_seats_and_fits_a_phone(page, mount, site, game):
    page.set_viewport_size({"width": 360, "height": 700})
    for tier, parts in {"stage": 3, "player": 2, "tile": 1, "thumb": 0}.items():
        assert mount(game, into="b", tier=tier, autoplay=False)
        assert all(colors(page)[seat] for seat in SEAT_COLORS)
        assert page.locator(".lv-seats, .lv-controls, .lv-graph").count() == parts
        wait_for_turn(page, site.replay(game)["turns"] if tier == "thumb" else 0)
        widths = page.locator("html, .leitai-viewer").evaluate_all(
            "(a) => a.map(e => e.scrollWidth)"
        )
        assert widths == [360, 360]
        page.evaluate("viewers.b.destroy()")


@pytest.mark.parametrize("game", GAMES)
def test_a_graph_a_map_and_a_frame_are_drawn_alone(page, mount, site, game):
    assert mount(game, site.replay(game)["map"], by="mountMap")
    assert all(colors(page)[seat] for seat in SEAT_COLORS)
    assert mount(game, into="b", by="mountGraph")
    page.wait_for_selector(".lv-tabs button")
    assert colors(page, ".lv-plot canvas")[SEAT_COLORS[1]]
    page.evaluate(
        """async (game) => {
            const viz = await import(`./${game}.js`);
            const replay = await (await fetch(`${game}.json`)).json();
            const canvas = document.body.appendChild(document.createElement("canvas"));
            Object.assign(canvas, { id: "own", width: 600, height: 600 });
            const onTurn = (_, frame) => viz.drawFrame(canvas, frame, { map: replay.map });
            await viz.mount(document.createElement("div"), replay, { onTurn }).ready;
        }""",
        game,
    )
    assert all(colors(page, "#own")[seat] for seat in SEAT_COLORS)


def test_a_clip_plays_from_its_start_to_its_end_and_stops(page, mount):
    assert mount("ants", autoplay=True, speed=2, to=16, labels=["Ada", "Bo"], **{"from": 10})
    wait_for_turn(page, 16)
    page.wait_for_selector("button[title=Play]")
    assert page.evaluate("turns") == [*range(10, 17)]
    assert page.locator(".lv-name").all_inner_texts() == ["Ada", "Bo"]


def test_the_frame_takes_its_colours_from_the_theme_or_the_host_and_the_board_does_not(page, mount):
    def background(into):
        root = page.locator(f"#{into} .leitai-viewer")
        return root.evaluate("(it) => getComputedStyle(it).backgroundColor")

    assert mount("ants", theme="light", tier="thumb")
    assert mount("ants", theme="dark", tier="thumb", into="b")
    assert (background("a"), background("b")) == ("rgb(255, 255, 255)", "rgb(27, 32, 40)")
    before = colors(page)
    page.evaluate("document.body.style.setProperty('--leitai-background', 'rgb(1, 2, 3)')")
    assert background("a") == background("b") == "rgb(1, 2, 3)"
    assert colors(page) == before


def test_what_cannot_be_shown_gets_a_plain_message(page, mount, site):
    replay = site.replay("ants")
    cases = [
        ("another game or version", site.replay("skirmish")),
        ("another game or version", replay | {"engine_digest": "sha256:" + "0" * 64}),
        ("cut short", json.dumps(replay)[:5000]),
        ("cut short", replay | {"deltas": replay["deltas"][:20]}),
        ("cut short", replay | {"seats": None}),
        ("not a Leitai replay", "hello"),
        ("not a Leitai replay", "null"),
        ("not a Leitai replay", replay["map"]),
        ("newer viewer", replay | {"format": "leitai-replay/2"}),
        ("cannot play this replay", replay | {"map": {"id": "x"}}),
    ]
    for says, broken in cases:
        assert not mount("ants", broken)
        assert says in page.get_by_role("alert").inner_text()
        page.evaluate("viewers.a.destroy()")

    replay["deltas"][30] = {"t": 30, "a": 5}
    mount("ants", replay)
    assert "Turn 30" in page.get_by_role("alert").inner_text()


def test_names_and_notes_are_text(page, mount):
    assert mount("ants", seat=0)
    assert page.locator(".lv-name").first.inner_text() == "<img src=x onerror=alert(1)>"
    assert page.inner_text(".lv-note") == "secret 0 <b>bold</b>"
    assert page.locator("img, b").count() == 0


def test_notes_of_any_shape_are_harmless(page, mount, site):
    marks = [None, 5, {"at": "x"}, {"at": [1, 1], "to": [], "radius": -3, "color": {}, "text": []}]
    odd = [None, 0, "plain", [1], {"marks": 7}, {"marks": marks}, {"note": {"a": 1}}]
    notes = {str(tick): each for tick, each in enumerate(odd)}
    assert mount("ants", site.replay("ants") | {"private": [{"notes": notes}, None]})
    for turn in range(len(odd)):
        page.evaluate(f"viewers.a.seek({turn})")
        wait_for_turn(page, turn)
    assert json.loads(page.inner_text(".lv-note")) == {"a": 1}


def test_two_viewers_leave_the_page_alone_and_nothing_running(page, mount):
    page.evaluate("""() => {
        const request = requestAnimationFrame;
        window.paints = 0;
        window.requestAnimationFrame = (paint) => request((now) => (paints++, paint(now)));
    }""")
    snapshot = """() => [...document.querySelectorAll("html, body, body > p *")].map((it) => {
        const style = getComputedStyle(it);
        return [...style].filter((it) => !/height|-size|origin/.test(it)).map((it) => style[it]);
    })"""
    styles, html = page.evaluate(snapshot), page.content()
    assert mount("ants", autoplay=True, speed=0.1)
    assert mount("skirmish", into="b", turn=20)
    wait_for_markers(page)
    page.locator("#b .leitai-viewer").press("ArrowRight")
    page.wait_for_selector('#b [data-turn="21"]')
    assert page.locator("#a button[title=Pause]").count() == 1
    assert page.evaluate(snapshot) == styles
    assert len(page.workers) == 2

    page.evaluate("viewers.a.destroy(), viewers.b.destroy()")
    assert page.content() == html
    for _ in range(600):
        page.wait_for_timeout(100)
        if not page.workers:
            break
    paints = page.evaluate("paints")
    page.wait_for_timeout(300)
    assert (page.workers, page.evaluate("paints")) == ([], paints)


def test_a_forgotten_await_gets_a_message(page, mount):
    assert not page.evaluate("import('./ants.js').then((viz) => viz.mount(a, fetch('')).ready)")
    assert "as a Blob" in page.get_by_role("alert").inner_text()


def test_a_viewer_that_is_destroyed_at_once_never_appears(page, mount):
    script = """async () => {
        const { mount } = await import("./ants.js");
        const viewer = mount(a, await (await fetch("ants.json")).text());
        viewer.destroy();
        return [await viewer.ready, a.innerHTML];
    }"""
    assert page.evaluate(script) == [False, ""]
