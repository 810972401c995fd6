"""Reading and using the page of a person's seat."""

import json
import os
import re

import pytest
from playwright.sync_api import expect

CANVAS = ".lv-play-canvas"
PATIENCE_MS = 120_000
chromium_only = pytest.mark.skipif(
    os.environ.get("VIEWER_BROWSER") == "firefox",
    reason="In Firefox, Playwright reads no WebSocket, and sends no touch or double click",
)


def addresses(process, count=1):
    """Of the pages that `leitai play` prints, by seat."""
    found = (re.search(r"^Play seat .* at (http://\S+)", line) for line in process.stderr)
    urls = (each[1] for each in found if each)
    return [next(urls) for _ in range(count)]


def shows(page, text):
    expect(page.locator(".lv-play-panel")).to_contain_text(text, timeout=PATIENCE_MS)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def resign(page):
    press(page, "Resign")
    press(page, "Yes, resign")


def middle_of(page, cell, size):
    """The pixel in the middle of a (row, col), while the whole board of that size is shown."""
    box = page.locator(CANVAS).bounding_box()
    scale = min(box["height"] / size[0], box["width"] / size[1])
    down, across = ((at + 0.5 - side / 2) * scale for at, side in zip(cell, size, strict=True))
    return box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down


class Recording:
    """All that a page receives, over HTTP and over WebSockets."""

    def __init__(self, page):
        self.responses, self.frames = [], []
        page.on("response", lambda it: it.url.startswith("http") and self.responses.append(it))
        page.on("websocket", lambda it: it.on("framereceived", lambda it: self.frames.append(it)))

    def messages(self, kind=None):
        return [it for it in map(json.loads, self.frames) if kind in (None, it["t"])]
