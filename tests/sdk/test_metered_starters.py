"""`new bot --metered`. Tests that need clang or Rust's WASI target are in wasm_toolchains.py."""

import re
import shutil
import subprocess
import tomllib

import pytest

from leitai.v1 import seat_pb2 as pb
from tests.support.command import ROOT
from tools import toolchain


def files_in(folder):
    return {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def test_python_has_one_starter_for_both_clocks(leitai):
    assert "--metered" not in leitai("new", "bot", "ants", "plain").stdout
    told = leitai("new", "bot", "ants", "metered", "--metered").stdout
    assert told.endswith("leitai play ants metered/ idle --metered\n")
    assert files_in(leitai.folder / "plain") == files_in(leitai.folder / "metered")


def test_java_is_refused_before_anything_is_written(leitai):
    told = leitai("new", "bot", "ants", "bot", "--language", "java", "--metered", code=2).stderr
    assert "leave out --metered" in told
    assert not (leitai.folder / "bot").exists()


def test_a_new_repository_keeps_its_ignore_rules(leitai):
    leitai.write("bot/.gitignore", "secrets")
    leitai("new", "bot", "ants", "bot", "--language", "go", "--metered")
    assert (leitai.folder / "bot/.gitignore").read_text() == "secrets\n/bot.wasm\n"


@pytest.mark.parametrize(
    ("language", "stubs", "remedy"),
    [
        ("go", {}, "apt install golang-go"),
        ("rust", {}, "there is no `cargo`"),
        ("rust", {"cargo": "", "rustc": "echo /nowhere"}, "rustup target add wasm32-wasip1"),
        ("cpp", {}, "apt install clang lld wasi-libc"),
        ("cpp", {"clang++": "echo 'error: no wasm-ld' >&2; exit 1"}, "WASI: error: no wasm-ld"),
        ("node", {}, "there is no `cargo`"),
        ("node", {"cargo": ""}, "apt install clang lld wasi-libc"),
    ],
)
def test_a_build_names_the_missing_tool(leitai, language, stubs, remedy):
    leitai("new", "bot", "ants", "bot", "--language", language, "--metered")
    folder, programs = leitai.folder / "bot", leitai.folder / "sdk/bin"
    programs.mkdir(parents=True)
    for name in ("sh", "cat", "grep", "mktemp", "rm", "make"):
        (programs / name).symlink_to(shutil.which(name, path=leitai.variables["PATH"]))
    for name, body in stubs.items():
        (programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (programs / name).chmod(0o755)
    build = tomllib.loads((folder / "bot.toml").read_text())["build"].split()
    variables = {"PATH": str(programs), "WASI_SDK_PATH": str(programs.parent)}
    done = subprocess.run(build, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode
    assert remedy in done.stderr


def test_gos_plain_messages_have_the_fields_of_the_generated_ones():
    source = (ROOT / "sdk/go/messages.go").read_text()
    messages = {"Match": pb.Start, "Result": pb.End}
    messages |= {each.__name__: each for each in (pb.Observation, pb.Refused, pb.Refusal)}
    for name, message in messages.items():
        fields = [each.name.title().replace("_", "") for each in message.DESCRIPTOR.fields]
        assert re.findall(rf"\*{name}\) Get(\w+)", source) == fields


@pytest.mark.slow
def test_a_new_go_bot_beats_idle_on_the_metered_clock(leitai):
    leitai("new", "bot", "ants", "bot", "--language", "go", "--metered")
    # With no proxy, the build shows that it downloads nothing.
    offline = {"GOPROXY": "off", "GOMODCACHE": str(leitai.folder / "modules")}
    report = leitai.json("play", "ants", "idle", "bot/", "--seed", 3, "--metered", **offline)
    assert report["ranks"] == [2, 1]
    assert [seat["strikes"] for seat in report["seats"]] == [0, 0]
    wasi = {"GOOS": "wasip1", "GOARCH": "wasm"}
    toolchain.run("go", "vet", ".", "leitai", cwd=leitai.folder / "bot", variables=wasi)
