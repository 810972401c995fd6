"""The system's Chromium, for the tests and the benchmarks."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

from leitai_authoring.game.build.toolchain import ToolError


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    # The headless shell is the same engine without the windows, and needs a third of the CPU.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    program = os.environ.get("CHROMIUM") or installed
    if not program:
        raise ToolError("There is no `chromium` on the PATH. Install it, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
