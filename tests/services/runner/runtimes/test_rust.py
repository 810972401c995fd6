import dataclasses
import os
import shlex

import pytest

from leitai_core.archives import write_files
from leitai_core.rejection import RejectionError
from leitai_runner.runtimes import tool_versions
from leitai_runner.runtimes.host import host_runtime
from leitai_runner.sandbox.plan import PREFIX
from leitai_runner.sandbox.sandbox import Sandbox
from leitai_runner.uploads.build import build
from leitai_runner.uploads.built_archive import unpack
from leitai_runner.uploads.recipe import Recipe
from tests.support.languages import with_compilers
from tools import toolchain

PACKAGE = b'[package]\nname = "sapper"\nversion = "0.1.0"\nedition = "2021"\n'
BOT = {"Cargo.toml": PACKAGE, "src/main.rs": b"fn main() {}"}


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "a home"
    write_files({".cargo/credentials.toml": b"", ".cargo/registry/private.crate": b""}, folder)
    monkeypatch.setenv("HOME", str(folder))
    return folder


def install(folder, scripts):
    write_files({name: f"#!/bin/sh\n{text}\n".encode() for name, text in scripts.items()}, folder)
    for name in scripts:
        (folder / name).chmod(0o755)


def shown_within(folder):
    prefix = f"{folder}/"
    return {path.removeprefix(prefix) for path in host_runtime().shown if path.startswith(prefix)}


def build_in(runtime, one_core, folder, command, files=BOT):
    sandbox = Sandbox({"default": runtime}, [])
    confinement = dataclasses.replace(one_core, sandbox=sandbox)
    recipe = Recipe(["./target/release/sapper"], "stdio", shlex.split(command))
    return build(files, recipe, confinement, folder / "log")


def test_of_rustup_only_the_default_toolchain_is_shown(user_home, monkeypatch):
    stable = ".rustup/toolchains/stable"
    # As rustup does, it would obey a rust-toolchain.toml in the working folder.
    proxy = f'[ -e rust-toolchain.toml ] || echo "$HOME/{stable}"'
    real = [f"{stable}/bin/rustc", f"{stable}/bin/cargo", f"{stable}/lib/a", ".rustup/settings"]
    install(user_home, dict.fromkeys([".cargo/bin/rustc", ".cargo/bin/cargo"], proxy))
    install(user_home, dict.fromkeys([*real, "bot/rust-toolchain.toml"], ""))
    monkeypatch.setenv("PATH", str(user_home / ".cargo/bin"))
    monkeypatch.chdir(user_home / "bot")
    assert shown_within(user_home) == {f"{stable}/bin", f"{stable}/lib"}


def test_of_a_shared_folder_only_rusts_own_files_are_shown(user_home, monkeypatch):
    own = {".local/bin/rustc", ".local/bin/cargo", ".local/lib/librustc_driver-1.so"}
    others = {".local/lib/rustlib/std", ".local/lib/mine", ".local/bin/mine"}
    install(user_home, dict.fromkeys(own | others, 'echo "$HOME/.local"'))
    monkeypatch.setenv("PATH", str(user_home / ".local/bin"))
    assert shown_within(user_home) == own | {".local/lib/rustlib"}


def test_rustup_with_no_toolchain_is_no_rust(user_home, monkeypatch):
    install(user_home, dict.fromkeys([".cargo/bin/rustc", ".cargo/bin/cargo"], "exit 1"))
    monkeypatch.setenv("PATH", str(user_home / ".cargo/bin"))
    assert (host_runtime().tools, shown_within(user_home)) == ({}, set())


@pytest.mark.slow
async def test_rust_behind_a_proxy_builds_offline_and_is_listed(
    user_home, one_core, tmp_path, monkeypatch
):
    for name in ("rustc", "cargo"):
        real = shlex.quote(str(toolchain.which(name)))
        install(user_home, {f".cargo/bin/{name}": f'exec {real} "$@"'})
    monkeypatch.setenv("PATH", f"{user_home}/.cargo/bin{os.pathsep}{with_compilers()['PATH']}")
    runtime, command = host_runtime(), "cargo build --release"
    unpack(await build_in(runtime, one_core, tmp_path, command), tmp_path / "built")
    assert (tmp_path / "built/target/release/sapper").read_bytes().startswith(b"\x7fELF")

    with_a_crate = BOT | {"Cargo.toml": PACKAGE + b'[dependencies]\nitoa = "1"'}
    with pytest.raises(RejectionError, match="run `cargo vendor` at home"):
        await build_in(runtime, one_core, tmp_path, command, with_a_crate)

    runtimes = {"default": runtime}
    asked = await Sandbox(runtimes, []).run(runtime, ["sh", "-c", tool_versions.SCRIPT])
    [described] = tool_versions.describe(runtimes, asked.last_lines)
    assert "Rust" in {each.split()[0] for each in described.contents}


@pytest.mark.parametrize(
    ("command", "needs"),
    [("cargo build --release", "Rust"), ("/bin/sh -c 'javac Bot.java'", "a JDK")],
)
async def test_a_toolchain_that_the_runner_lacks_is_named(
    one_core, tmp_path, monkeypatch, command, needs
):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        bare = host_runtime()
    # Or the system's own toolchains would be found, under /usr.
    bare = dataclasses.replace(bare, variables=bare.variables | {"PATH": f"{PREFIX}/bin"})
    with pytest.raises(RejectionError, match=f"It needs {needs}, .*BUILD_FAILED") as caught:
        await build_in(bare, one_core, tmp_path, command)
    assert "network" not in caught.value.message
