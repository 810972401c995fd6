"""Finds this machine's Rust toolchain, also behind rustup or another version manager."""

import os
import shutil
import subprocess
from pathlib import Path

LIBRARIES = ("rustlib", "librustc_driver-*", "libstd-*", "libLLVM*rust*")
"""What rustc needs of the `lib` folder beside its `bin`."""
_ANSWER_SECONDS = 30


def find_rust() -> dict[str, Path]:
    """Return the real `rustc` and `cargo`, or nothing if the PATH has no Rust that works.

    Those on the PATH may be rustup's proxies, which cannot work without the user's home folder.
    """
    if not (on_path := shutil.which("rustc")) or not (sysroot := _sysroot(on_path)):
        return {}
    found = {
        name: shutil.which(name, path=sysroot / "bin") or shutil.which(name)
        for name in ("rustc", "cargo")
    }
    return {name: Path(path).resolve() for name, path in found.items() if path}


def _sysroot(rustc: str) -> Path | None:
    try:
        answer = subprocess.run(
            [Path(rustc).absolute(), "--print", "sysroot"],
            # In a bot's folder, its rust-toolchain.toml would choose what rustup runs, unconfined.
            cwd="/",
            env=os.environ | {"RUSTUP_AUTO_INSTALL": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ANSWER_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    sysroot = Path(os.fsdecode(answer.stdout.strip()))
    return sysroot if sysroot.is_absolute() else None
