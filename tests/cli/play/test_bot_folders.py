import json
import sys
import venv

import pytest

from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import find_program
from tests.support.command import PATIENT
from tests.support.json_bots import json_bot
from tests.support.ladder import zipped

PYTHON = json.dumps(sys.executable)


@pytest.fixture
def find(ants, tmp_path):
    def find(text, name="bot.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return find_program(str(tmp_path), ants.release.cartridge, ants.folder)

    return find


def test_a_folder_is_built_once_and_run_in_its_own_place(leitai):
    json_bot(leitai, 'act([open("built").read()])', name="my bot/main.py")
    build = json.dumps("open('built', 'a').write('E')")
    toml = f'name = "Ada"\nbuild = [{PYTHON}, "-c", {build}]\nrun = [{PYTHON}, "main.py"]'
    leitai.write("my bot/bot.toml", toml)
    replay = leitai.replay(
        leitai.json("play", "ants", "my bot", "my bot/", "--max-turns", 1, *PATIENT)
    )
    assert [turn["action"] for turn in replay["ticks"][0]] == [["E"], ["E"]]
    assert replay["seats"][0]["name"] == "Ada"


def test_a_python_folder_brings_its_seat_options_and_a_flag_overrides_them(leitai):
    leitai.bot("orc/main.py")
    leitai.write("orc/bot.toml", 'run = "main.py"\n[seat_options]\nrace = "orc"\nhandicap = 90')
    flags = "--seat-option", "1:handicap=80", "--max-turns", 1
    replay = leitai.replay(leitai.json("play", "skirmish", "orc", "orc", *flags, *PATIENT))
    assert replay["seat_options"] == [{"race": "orc", "handicap": n} for n in (90, 80)]
    assert [seat["forfeit"] for seat in replay["seats"]] == [None, None]


def test_a_zip_from_windows_and_a_folder_with_a_venv_play_as_they_are(leitai):
    json_bot(leitai, "act([sys.prefix])", name="b/main.py")
    leitai.write("b/bot.toml", 'run = "python3 main.py"')
    venv.create(leitai.folder / "b/.venv", symlinks=True)
    files = {
        "Mine\\bot.toml": 'run = "run.sh"',
        "Mine\\run.sh": f"#!/bin/sh\r\nexec {PYTHON} main.py\r\n",
        "Mine\\main.py": (leitai.folder / "b/main.py").read_text(),
    }
    (leitai.folder / "My Bot.ZIP").write_bytes(zipped(files))
    (scratch := leitai.folder / "scratch").mkdir()
    leitai.variables["TMPDIR"] = str(scratch)
    report = leitai.json("play", "ants", "My Bot.ZIP", "b", "--max-turns", 1, *PATIENT)
    assert [(it["name"], it["forfeit"]) for it in report["seats"]] == [
        ("My Bot", None),
        ("b", None),
    ]
    assert leitai.replay(report)["ticks"][0][1]["action"] == [str(leitai.folder / "b/.venv")]
    assert not list(scratch.iterdir())


def test_a_failed_build_shows_its_output_and_plays_nothing(leitai):
    leitai.write("b/bot.toml", """build = "sh -c 'echo line 3: oops; exit 4'"\nrun = "./bot" """)
    said = leitai("play", "ants", "b", code=2).stderr
    assert "  line 3: oops\nerror: The build of b failed: it exited with code 4" in said
    assert not list(leitai.folder.glob("replays/*"))


def test_a_file_as_people_save_it_means_the_same(find, tmp_path):
    clean = find('run = "sh go.sh"\nprotocol = "grpc"\n')
    (tmp_path / "bot.toml").unlink()
    assert find('\ufeff\r\nRun = "sh go.sh"\r\n\r\nPROTOCOL = "gRPC"', "Bot.TOML") == clean
    assert clean.command == ["sh", "go.sh"]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("", "`run`"),
        ('run = ""', "`run` is empty"),
        ("run = ./bot", "line 1"),
        ('run = "sh"\nbiuld = "make"', "with the keys run, name, build"),
        ('run = "sh"\nRun = "sh"', "differ only in their case"),
        ('run = "sh"\nprotocol = "http"', "Choose from: python"),
        ('run = "sh x"\nprotocol = "python"', r"\.py file"),
        ('run = "./missing"', "Cannot run './missing'"),
        ('run = "sh"\nbuild = "no-such-compiler x"', "Check that it is installed"),
        ('run = "sh"\nbuild = "make && strip bot"', "Write: sh -c 'make && strip bot'"),
        ('run = "sh \'x"', "quotes"),
        ('run = ["sh", "\\u0000"]', "NUL"),
    ],
)
def test_a_mistake_names_its_remedy(find, text, remedy):
    with pytest.raises(LeitaiError, match=remedy):
        find(text)


def test_a_folder_without_a_bot_toml_says_how_to_get_one(find):
    with pytest.raises(LeitaiError, match="leitai new bot"):
        find("", "notes.txt")
