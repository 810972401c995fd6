import json
import os

import pytest

from leitai_authoring.bot import packing
from leitai_authoring.bot.new import write_bot
from leitai_authoring.bot.packing import pack
from leitai_core.archives import read_archive, write_files
from leitai_core.errors import LeitaiError
from leitai_runner.uploads.source import read_source

PROGRAM = "\x7fELF"


def lay_out(folder, files):
    for name, text in ({"bot.toml": 'run = "bot.py"'} | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def names(upload):
    assert sorted(read_archive(upload.data, 100, 1 << 20)) == sorted(upload.packed)
    return set(upload.packed) - {"bot.toml"}


def test_what_gathers_around_a_bot_is_left_out(tmp_path):
    wanted = {"bot.py", "lib/replays/reader.py", "données.bin"}
    litter = {".git/HEAD", "lib/__pycache__/a.pyc", ".DS_Store", "bot.py~"}
    told = {".env", "any-name/pyvenv.cfg", "replays/1.json", "node_modules/a/index.js"}
    told.add("tournaments/ants-1/bots/1/rival.py")
    upload = pack(lay_out(tmp_path, dict.fromkeys(wanted | litter | told, "")))
    assert names(upload) == wanted
    assert upload.left_out == [".env", "any-name/", "node_modules/", "replays/", "tournaments/"]


def test_gitignore_files_are_obeyed_and_can_bring_things_back(tmp_path):
    rules = {
        ".gitignore": "*.log\r\n/data/\r\n!replays/\r\n*.toml\r\n",
        "a/.gitignore": "!kept.log",
    }
    files = ["1.log", "data/x", "a/data/x", "a/kept.log", "a/2.log", "replays/book.json"]
    upload = pack(lay_out(tmp_path, dict.fromkeys(files, "") | rules))
    assert names(upload) == {*rules, "a/data/x", "a/kept.log", "replays/book.json"}
    assert "bot.toml" in upload.packed


@pytest.mark.unix
def test_links_carry_off_nothing_from_elsewhere(tmp_path):
    (tmp_path / "secret").write_text("secret")
    bot = lay_out(tmp_path / "bot", {"bot.py": "mine"})
    for name, target in {"in": "bot.py", "out": "../secret", "loop": ".", "broken": "x"}.items():
        (bot / name).symlink_to(target)
    os.mkfifo(bot / "pipe")
    upload = pack(bot)
    assert names(upload) == {"bot.py", "in"}
    assert upload.left_out == ["broken", "loop/", "out", "pipe"]


@pytest.mark.parametrize("language", ["cpp", "go"])
def test_a_starters_program_is_left_for_the_ladder_to_build(tmp_path, ants, language):
    write_bot(ants, language, tmp_path)
    (tmp_path / "bot").write_text(PROGRAM)
    assert pack(tmp_path).left_out == ["bot"]
    (tmp_path / "bot.toml").write_text('run = "./bot"')
    assert "bot" in pack(tmp_path).packed


@pytest.mark.parametrize(
    ("language", "built"), [("rust", "target/release/bot"), ("java", "classes/leitai/Bot.class")]
)
def test_a_starters_build_folder_is_left_out(tmp_path, ants, language, built):
    write_bot(ants, language, tmp_path)
    sources = pack(tmp_path).packed
    write_files({built: b""}, tmp_path)
    upload = pack(tmp_path)
    assert (upload.packed, upload.left_out) == (sources, [built.partition("/")[0] + "/"])


@pytest.mark.parametrize(
    ("build", "left_out"),
    [
        ("cargo build --release", ["target/"]),
        ("sh -c 'javac *.java'", ["Bot$1.class", "Bot.class"]),
        ("", []),
    ],
)
def test_what_the_build_makes_again_is_left_out_without_a_gitignore(tmp_path, build, left_out):
    rust = ["Cargo.toml", "target/release/bot", "src/target/mod.rs"]
    java = ["Bot.java", "Bot.class", "Bot$1.class", "Library.class"]
    toml = {"bot.toml": f'run = "x"\nbuild = "{build}"'}
    assert pack(lay_out(tmp_path, dict.fromkeys(rust + java, "") | toml)).left_out == left_out


@pytest.mark.unix
def test_a_vendored_crate_reaches_the_build_unchanged(tmp_path):
    crate = {
        "vendor/a/.cargo-checksum.json": b"{}",
        "vendor/a/.vscode/settings.json": b"{}",
        "vendor/a/src/target/mod.rs": b"#![no_std]\r\n",
        "vendor/a/ci.sh": b"true",
    }
    write_files(crate, lay_out(tmp_path, {".gitignore": "target/"}))
    (tmp_path / "vendor/a/out").symlink_to(__file__)
    files = read_source(pack(tmp_path).data)
    assert {name: data for name, data in files.items() if name.startswith("vendor/")} == crate


def test_node_modules_come_along_only_for_packages_that_a_ladder_lacks(tmp_path, ants):
    write_bot(ants, "node", tmp_path)
    lay_out(tmp_path, {"node_modules/heap/index.js": ""})
    assert pack(tmp_path).left_out == ["node_modules/"]
    package = json.loads((tmp_path / "package.json").read_text())
    package["dependencies"]["heap"] = "1"
    for encoding in ("utf-8", "utf-8-sig"):
        (tmp_path / "package.json").write_text(json.dumps(package), encoding)
        assert "node_modules/heap/index.js" in pack(tmp_path).packed


def test_a_file_is_sent_as_it_is(tmp_path):
    (tmp_path / "Bot.ZIP").write_bytes(b"PK")
    upload = pack(tmp_path / "Bot.ZIP")
    assert (upload.file_name, upload.data) == ("Bot.ZIP", b"PK")


def test_what_is_no_bot_is_refused_before_it_is_sent(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").touch()
    for wrong in (tmp_path, tmp_path / "notes.txt", tmp_path / "absent.py"):
        with pytest.raises(LeitaiError, match="BAD_BOT"):
            pack(wrong)
    monkeypatch.setattr(packing, "BOT_MAX_BYTES", 100)
    with pytest.raises(LeitaiError, match=r"\.gitignore.*UPLOAD_TOO_LARGE"):
        pack(lay_out(tmp_path, {"weights": "0" * 100}))
