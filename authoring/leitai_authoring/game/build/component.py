"""From an engine's Rust to a component whose bytes do not depend on where it was built."""

import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct

from leitai_authoring.game.build import toolchain
from leitai_authoring.game.build.floats import refuse_floats
from leitai_authoring.game.build.source import BuildError

_TARGET = "wasm32-unknown-unknown"


class _Package(Struct):
    name: str
    version: str
    source: str | None
    """None for a crate that is a local folder."""
    manifest_path: str

    @property
    def folder(self) -> Path:
        return Path(self.manifest_path).parent


class _Metadata(Struct):
    packages: list[_Package]


class _Message(Struct):
    filenames: list[str] = []


def build_component(engine: Path) -> bytes:
    if not Path(
        toolchain.run("rustc", "--print=target-libdir", f"--target={_TARGET}").strip()
    ).exists():
        raise toolchain.missing(f"Rust's target {_TARGET}", f"Run `rustup target add {_TARGET}`")
    packages = msgspec.json.decode(
        toolchain.run("cargo", "metadata", "--format-version=1", cwd=engine),
        type=_Metadata,
    ).packages
    refuse_floats(package.folder for package in packages if package.source is None)
    with tempfile.TemporaryDirectory() as scratch:
        component = Path(scratch) / "component.wasm"
        toolchain.run("jco", "new", _build_module(engine, packages), "--output", component)
        return component.read_bytes()


def _build_module(engine: Path, packages: list[_Package]) -> Path:
    # Panic messages hold source paths. Cargo already makes the workspace's own relative.
    flags = [
        f"--remap-path-prefix={package.folder}=/crates/{package.name}-{package.version}"
        for package in packages
    ]
    report = toolchain.run(
        "cargo",
        "build",
        "--release",
        f"--target={_TARGET}",
        "--message-format=json-render-diagnostics",
        cwd=engine,
        variables={"CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags)},
    )
    for message in msgspec.json.Decoder(_Message).decode_lines(report):
        for name in message.filenames:
            if name.endswith(".wasm"):
                return Path(name)
    raise BuildError(f'{engine} built no module. Give its Cargo.toml `crate-type = ["cdylib"]`.')
