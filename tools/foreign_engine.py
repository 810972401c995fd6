"""Builds the certifier's test engine, which is written with another platform's SDK.

The component is committed, since that SDK's macros take longer to compile than its tests to run.
"""

import hashlib
from pathlib import Path

from leitai_authoring.game.build.rust_component import build_rust_component
from tools.toolchain import ROOT

_CRATE = ROOT / "tests/authoring/game/certify/foreign"
_SOURCES = ("Cargo.toml", "Cargo.lock", "src/lib.rs")


def component_path() -> Path:
    """Return where the component is kept. Its name has its source's digest, so none is stale."""
    digest = hashlib.sha256(b"".join((_CRATE / name).read_bytes() for name in _SOURCES))
    return _CRATE / f"foreign-{digest.hexdigest()[:12]}.wasm"


def main() -> None:
    # The SDK asks for a newer Rust than ours, and does not need it.
    wasm = build_rust_component(_CRATE, "--locked", "--ignore-rust-version")
    for old in _CRATE.glob("*.wasm"):
        old.unlink()
    component_path().write_bytes(wasm)


if __name__ == "__main__":
    main()
