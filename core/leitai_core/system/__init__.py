"""All that differs between Linux, macOS and Windows, behind one interface.

No other portable module tests the platform. Bots' processes import this package too, so each of
its modules keeps its imports few.
"""

import io
import sys

from leitai_core.errors import Blame, LeitaiError

CAN_SANDBOX = sys.platform == "linux"

if sys.platform == "win32":
    _ELSEWHERE = "in WSL, which `wsl --install` sets up"
else:
    _ELSEWHERE = "on Linux, such as in a virtual machine"


def check_can_sandbox() -> None:
    if not CAN_SANDBOX:
        raise LeitaiError(
            "CANNOT_ISOLATE",
            f"Bots cannot be sandboxed here, as that takes Linux. Run Leitai {_ELSEWHERE}, or use "
            "--metered, which confines Python and WebAssembly bots on any system.",
            Blame.PLATFORM,
        )


def check_not_windows(what: str) -> None:
    """Refuse to go on under Windows. `what` is the subject of the error's first sentence."""
    if sys.platform == "win32":
        message = f"{what} does not work on Windows itself. Run it {_ELSEWHERE}."
        raise LeitaiError("NEEDS_WSL", message, Blame.PLATFORM)


def use_unicode_output() -> None:
    """On Windows, write UTF-8 to a pipe or a file, in place of a code page that lacks most text."""
    if sys.platform == "win32":
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
