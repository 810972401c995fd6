"""The settings of wasmtime that depend on the system."""

import sys

import wasmtime

NEEDS_UNWIND_INFO = sys.platform == "win32"
"""Whether wasmtime refuses to turn `native_unwind_info` off."""


def new_config() -> wasmtime.Config:
    """Return the settings that every engine starts from.

    On macOS, wasmtime catches traps through Mach ports by default, and those abort a forked child.
    It also panics if two engines of one process differ in that, so none may be made another way.
    """
    config = wasmtime.Config()
    config.macos_use_mach_ports = False
    return config
