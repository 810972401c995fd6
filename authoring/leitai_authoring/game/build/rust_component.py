"""Compiles a Rust engine to a WebAssembly component, with the same bytes in any folder."""

import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct

from leitai_authoring.game.build import toolchain
from leitai_authoring.game.build.floats import check_no_floats
from leitai_authoring.game.build.source import BuildError

_TARGET = "wasm32-unknown-unknown"


class _Package(Struct):
    id: str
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
    workspace_members: list[str]


class _Message(Struct):
    filenames: list[str] = []


def build_rust_component(engine: Path, *cargo_flags: str) -> bytes:
    libraries = toolchain.run("rustc", "--print=target-libdir", f"--target={_TARGET}")
    if not Path(libraries.strip()).exists():
        raise toolchain.missing(f"Rust's target {_TARGET}", f"Run `rustup target add {_TARGET}`")
    metadata = msgspec.json.decode(
        toolchain.run("cargo", "metadata", "--format-version=1", cwd=engine), type=_Metadata
    )
    check_no_floats(package.folder for package in metadata.packages if package.source is None)
    module = _build_module(engine, _path_remappings(metadata), cargo_flags)
    with tempfile.TemporaryDirectory() as scratch:
        component = Path(scratch) / "component.wasm"
        toolchain.run("jco", "new", module, "--output", component)
        return component.read_bytes()


def _path_remappings(metadata: _Metadata) -> list[str]:
    """Return the compiler flags that keep this machine's paths out of panic messages.

    Cargo recompiles everything when flags change, so one flag covers all of a registry's crates,
    and none names the workspace, whose paths Cargo already makes relative.
    """
    prefixes = {}
    for package in metadata.packages:
        name = f"{package.name}-{package.version}"
        if package.source and package.folder.name == name:
            prefixes[package.folder.parent] = "/crates"
        elif package.id not in metadata.workspace_members:
            prefixes[package.folder] = f"/crates/{name}"
    return [f"--remap-path-prefix={old}={new}" for old, new in prefixes.items()]


def _build_module(engine: Path, rustc_flags: list[str], cargo_flags: tuple[str, ...]) -> Path:
    flags = "--release", f"--target={_TARGET}", "--message-format=json-render-diagnostics"
    variables = {"CARGO_ENCODED_RUSTFLAGS": "\x1f".join(rustc_flags)}
    report = toolchain.run("cargo", "build", *flags, *cargo_flags, cwd=engine, variables=variables)
    for message in msgspec.json.Decoder(_Message).decode_lines(report):
        for name in message.filenames:
            if name.endswith(".wasm"):
                return Path(name)
    raise BuildError(f'{engine} built no module. Give its Cargo.toml `crate-type = ["cdylib"]`.')
