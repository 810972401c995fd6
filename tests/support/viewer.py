"""Reading a viewer in a page."""

from collections import Counter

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


def colors(page, selector=".lv-board canvas"):
    """How many pixels a canvas has of each."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    counts = page.locator(selector).first.evaluate(_PIXELS)
    return Counter({int(color): count for color, count in counts.items()})


def wait_for_turn(page, turn):
    page.wait_for_selector(f'.leitai-viewer[data-turn="{turn}"]')


def wait_for_markers(page):
    page.wait_for_selector('.lv-timeline[aria-busy="false"]')
