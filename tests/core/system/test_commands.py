import os
import sys

import pytest

from leitai_core.system import commands
from leitai_core.system.commands import resolve_for_windows


@pytest.fixture
def resolve(tmp_path):
    """Resolves in the folder `bot`, and gives paths from the folder that holds it."""
    names = """
        bot/bot bot/bot.exe bot/plain bot/node.exe WindowsApps/python3.exe one/npm one/npm.cmd
        one/python.exe one/mingw32-make.exe two/python3.exe two/java.exe two/node.exe two/bash.exe
    """
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"MZ")
    (tmp_path / "bot/run").write_bytes(b"\xef\xbb\xbf#!/usr/bin/env bash\r\n")
    (tmp_path / "bot/fast.py").write_bytes(b"#!/usr/bin/python3 -O\n")
    (tmp_path / "bot/gem").write_bytes(b"#!/usr/bin/ruby\n")

    def resolve(command, folders=("WindowsApps", "one", "two")):
        path = os.pathsep.join(str(tmp_path / it) for it in folders)
        words = resolve_for_windows(command.split(), tmp_path / "bot", path)
        return " ".join(words).replace(os.sep, "/").replace(f"{tmp_path.as_posix()}/", "")

    return resolve


@pytest.mark.parametrize(
    ("command", "started"),
    [
        ("./bot -x", "bot/bot.exe -x"),
        ("./plain", "bot/plain"),
        ("npm install", "one/npm.cmd install"),
        ("node bot.js", "two/node.exe bot.js"),
        ("make", "one/mingw32-make.exe"),
        ("python3 a.py", "one/python.exe a.py"),
        ("./run 1", "two/bash.exe bot/run 1"),
        ("./fast.py", "one/python.exe -O bot/fast.py"),
        ("java -cp classes:lib/* Bot a:b", "two/java.exe -cp classes;lib/* Bot a:b"),
        ("java -cp C:/x.jar;D:/y:a:b", "two/java.exe -cp C:/x.jar;D:/y;a;b"),
    ],
)
def test_a_command_for_linux_finds_its_program_on_windows(resolve, command, started):
    assert resolve(command) == started


def test_leitais_own_python_stands_in_for_the_stores_stub(resolve):
    assert resolve("python3", ["WindowsApps"]) == sys.executable.replace(os.sep, "/")


@pytest.mark.parametrize(
    ("command", "lacking"), [("bot", "bot"), ("./no", "./no"), ("./gem", "ruby")]
)
def test_what_is_missing_is_named(resolve, command, lacking):
    with pytest.raises(FileNotFoundError) as raised:
        resolve(command)
    assert raised.value.filename == lacking


def test_a_command_that_is_shown_splits_into_its_words():
    words = [r"C:\Program Files\Zoë's\bot.exe", r"\\server\share\a.py", "a&b", "--depth=3", ""]
    assert commands.split(commands.join(words)) == words
