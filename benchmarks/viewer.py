"""How soon the viewer shows a long match, how it scrubs, and how much memory it takes.

python -m benchmarks.viewer [--keep DIR]
"""

import argparse
import contextlib
import json
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page

from benchmarks.command import leitai
from tools.browser import chromium

_BOTS = Path(__file__).with_name("bots")
_MATCHES = {
    "Ants, 2 seats": ["ants", "idle", "idle", "--max-turns=10"],
    "Ants, 8 seats": ["ants", *[str(_BOTS / "grazer.py")] * 8],
    "Skirmish, 2 seats": ["skirmish", *[str(_BOTS / "crowd.py")] * 2],
}
# The longest gap between two paints is the longest that the page was frozen.
_WATCH = """
    let last;
    window.frozen = 0;
    (function watch(now) {
        if (window.firstFrame) frozen = Math.max(frozen, now - last);
        else if (document.querySelector("[data-turn]")) window.firstFrame = performance.now();
        last = now;
        requestAnimationFrame(watch);
    })(0);
"""
_JUMP = """async (share) => {
    const [root, slider] = [".leitai-viewer", ".lv-slider"].map((it) => document.querySelector(it));
    const [began, turn] = [performance.now(), `${Math.round(slider.max * share)}`];
    slider.value = turn;
    slider.dispatchEvent(new Event("input"));
    while (root.dataset.turn !== turn) await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""


def page_memory() -> int:
    """Return the memory of the browser's largest renderer, which holds the page and its worker."""
    sizes = [0]
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if "--type=renderer" in " ".join(process.cmdline()):
                sizes.append(process.memory_info().rss)
    return max(sizes)


def measure(page: Page, html: Path) -> list[float]:
    page.wait_for_timeout(2000)  # The browser itself is still starting.
    page.add_init_script(_WATCH)
    page.goto(html.as_uri())
    page.wait_for_selector("[data-turn]")
    began, peak = time.monotonic(), page_memory()
    first_jump = page.evaluate(_JUMP, 0.9)
    while page.get_attribute(".lv-timeline", "aria-busy") != "false":
        peak = max(peak, page_memory())
        page.wait_for_timeout(250)
    surveyed, jumps = time.monotonic() - began, []
    for number in range(60):
        if number == 30:
            page.click("button.lv-seat")
        jumps.append(page.evaluate(_JUMP, number * 0.618 % 1))
        peak = max(peak, page_memory())
    first_frame, frozen = page.evaluate("[firstFrame, frozen]")
    return [first_frame, first_jump, median(jumps), frozen, surveyed, peak / 1e6]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="keep the replays here, and use them again")
    keep = parser.parse_args().keep
    print(
        "| match | ticks | first frame, ms | a jump to 90% at once, ms | later jumps, ms "
        "| longest freeze, ms | all markers, s | MB |\n" + "| --- " * 8 + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in _MATCHES.items():
            replay, html = Path(keep or scratch, f"{name}.json"), Path(scratch, "page.html")
            if not replay.exists():
                leitai("play", *arguments, "--seed=1", "--strikes=0", f"--replay={replay}")
            leitai("view", str(replay), f"--html={html}", "--turn=0")
            with chromium() as browser:
                figures = measure(browser.new_page(), html)
            figures.insert(0, json.loads(replay.read_bytes())["turns"])
            print(f"| {name} | {' | '.join(f'{each:,.0f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
