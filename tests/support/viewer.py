"""Reading a viewer in a page."""

import contextlib
import gzip
import json
import shutil
from collections import Counter

from tests.support.command import wait_until

_PIXELS = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const counts = {};
    for (let i = 0; i < data.length; i += 4) {
        const color = (data[i] << 16) | (data[i + 1] << 8) | data[i + 2];
        counts[color] = (counts[color] ?? 0) + 1;
    }
    return counts;
}"""
SEAT_COLORS = 0x56B4E9, 0xE69F00


def install_without_viewer(leitai, game):
    """A copy of the game, named `bare`, for which pages use the plain viewer."""
    release = shutil.copytree(game.folder, leitai.folder / "release")
    (release / "viz.js").unlink()
    manifest = json.loads((release / "cartridge.json").read_text()) | {"game": "bare"}
    (release / "cartridge.json").write_text(json.dumps(manifest))
    leitai.write("games.toml", '[games.bare]\npath = "release"')


def colors(page, selector=".lv-board canvas"):
    """How many pixels a canvas has of each."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    counts = page.locator(selector).first.evaluate(_PIXELS)
    return Counter({int(color): count for color, count in counts.items()})


def wait_for_turn(page, turn):
    page.wait_for_selector(f'.leitai-viewer[data-turn="{turn}"]')


def wait_for_markers(page):
    page.wait_for_selector('.lv-timeline[aria-busy="false"]')


def wait_for_address(page, fragment):
    page.wait_for_function("(it) => location.hash === it", arg=fragment, polling=50)


def go_to_address(page, fragment):
    page.evaluate("(it) => { location.hash = it }", fragment)


def press_back(page):
    page.evaluate("history.back()")


def pasted(page):
    """What is on the clipboard. Pasting needs no permission in any browser."""
    # In another tab, since a viewer's frame takes the focus back some time after a copy.
    with page.context.browser.new_page() as other:
        other.set_content("<textarea></textarea>")
        other.press("textarea", "Control+v")
        other.wait_for_function("() => document.querySelector('textarea').value", polling=50)
        return other.input_value("textarea")


def saved_replay(within, downloads):
    """Playwright tells of no such download in Firefox, so this watches the browser's folder."""
    before = set(downloads.iterdir())
    within.get_by_text("Save the replay").click()

    whole = []

    def is_saved():
        for path in set(downloads.iterdir()) - before:
            with contextlib.suppress(EOFError, FileNotFoundError):
                whole.extend(filter(None, [gzip.decompress(path.read_bytes())]))
        return whole

    wait_until(is_saved)
    return whole[0]


def is_on_screen(page, locator):
    box, screen = locator.bounding_box(), page.viewport_size
    sides = ("x", "width"), ("y", "height")
    return all(-1 <= box[at] <= screen[size] - box[size] + 1 for at, size in sides)
