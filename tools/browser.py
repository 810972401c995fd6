"""The system's Chromium and Firefox, for the tests and the benchmarks."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from leitai_authoring.game.build.toolchain import ToolError

_FIREFOX_SETTINGS: dict[str, str | float | bool] = {
    # With no proxy and no names, nothing that Firefox does in the background leaves the machine.
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    # As on a phone, and as in headless Chromium, a scroll bar takes no room.
    "ui.useOverlayScrollbars": 1,
    # Playwright relaxes this, and users' browsers do not.
    "security.fileuri.strict_origin_policy": True,
}


@contextlib.contextmanager
def chromium(downloads: Path | None = None) -> Iterator[Browser]:
    # The headless shell is the same engine without the windows, and needs a third of the CPU.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    program = os.environ.get("CHROMIUM") or installed
    if not program:
        raise ToolError("There is no `chromium` on the PATH. Install it, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu"], downloads_path=downloads
        )


@contextlib.contextmanager
def firefox(downloads: Path | None = None) -> Iterator[Browser]:
    """Drive Debian's Firefox through WebDriver BiDi. See `scripts/test-firefox`."""
    if not (program := shutil.which("firefox-esr")):
        raise ToolError("There is no `firefox-esr` on the PATH. Run scripts/test-firefox.")
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program,
            firefox_user_prefs=_FIREFOX_SETTINGS,
            downloads_path=downloads,
        )


def viewer_browser(downloads: Path | None = None) -> contextlib.AbstractContextManager[Browser]:
    """Launch the browser for the viewer's tests, which the variable VIEWER_BROWSER may name."""
    launch = {"chromium": chromium, "firefox": firefox}[
        os.environ.get("VIEWER_BROWSER", "chromium")
    ]
    return launch(downloads)
