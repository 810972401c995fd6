import codecs

import pytest

from leitai_core.local.catalogue import find_game
from leitai_core.rejection import RejectionError
from leitai_runner.uploads.built_archive import pack
from leitai_runner.uploads.recipe import read_recipe
from leitai_runner.uploads.season_rules import check_seat_options
from leitai_runner.uploads.source import read_source, write_files
from tests.support.ladder import zipped


@pytest.mark.parametrize(
    ("names", "run"),
    [
        (["My Bot/it's mine.py", "__MACOSX/My Bot/._it's mine.py"], "it's mine.py"),
        (["a\\helper.py", "a\\main.py", "a\\more\\x.py"], "main.py"),
        (["main.py", "Bot.PY", "notes.txt"], "Bot.PY"),
    ],
)
def test_without_a_bot_toml_the_obvious_file_is_run(ants, names, run):
    recipe = read_recipe(read_source(zipped(dict.fromkeys(names, ""))), ants.release.cartridge)
    assert (recipe.run, recipe.protocol, recipe.runtime) == ([run], "python", "default")


def test_scripts_from_windows_are_mended_and_data_is_not():
    files = {
        "run": codecs.BOM_UTF8 + b"#!/bin/sh\r\nexec ./bot\r\n",
        "bare.sh": b"make\r\n",
        "Makefile": b"bot:\r\n",
        "table.csv": b"1,2\r\n",
        "self-extracting": b"#!/bin/sh\n\0\r\n",
    }
    assert read_source(zipped(files)) == files | {
        "run": b"#!/bin/sh\nexec ./bot\n",
        "bare.sh": b"#!/bin/sh\nmake\n",
        "Makefile": b"bot:\n",
    }


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({}, "BAD_BOT", "no bot.toml"),
        ({"a.py": "", "b.py": ""}, "BAD_BOT", "no bot.toml"),
        ({"bot.toml.txt": "", "bot.py": ""}, "BAD_BOT", "bot.toml.txt"),
        ({"readme": "", "src/bot.toml": ""}, "BAD_BOT", "src/bot.toml"),
        ({"bot.toml": "", "BOT.TOML": ""}, "BAD_BOT", "2 files"),
        ({"bot.toml": 'run = "x"'.encode("utf-16")}, "BAD_BOT", "UTF-8"),
        ({"bot.toml": "run = "}, "BAD_BOT", "It is TOML"),
        ({"bot.toml": "run = " + "[" * 5000}, "BAD_BOT", "It is TOML"),
        ({"bot.toml": "#" * 20_000}, "BAD_BOT", "Shorten"),
        ({"bot.toml": 'run = [""]'}, "BAD_BOT", "empty"),
        ({"bot.toml": 'run = "a && b. c"'}, "BAD_BOT", "sh -c"),
        ({"bot.toml": 'run = "x"\nprotocol = "morse"'}, "BAD_BOT", "classic"),
        ({"bot.toml": 'run = "x"\nprotocol = "python"'}, "BAD_BOT", ".py file"),
        ({"bot.toml": 'run = "bot.py"', "src/Bot.py": ""}, "BAD_BOT", "Write ./src/Bot.py"),
        ({"bot.toml": 'run = "./bot"'}, "BAD_BOT", "not among"),
        ({"../bot.py": ""}, "BAD_ARCHIVE", "leads out"),
        (dict.fromkeys(map(str, range(5001)), ""), "ARCHIVE_TOO_LARGE", "5,000 files"),
    ],
)
def test_a_rejection_has_a_code_a_cause_and_a_remedy(ants, tmp_path, files, code, words):
    def take():
        source = read_source(zipped(files))
        write_files(source, tmp_path / "bot")
        pack(read_recipe(source, ants.release.cartridge), tmp_path / "bot")

    with pytest.raises(RejectionError) as caught:
        take()
    error = caught.value
    assert error.code == code
    assert words in error.cause or words in error.remedy
    assert min(len(error.cause), len(error.remedy)) > 5
    assert str(tmp_path) not in error.message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"handicap": 200}, "'handicap' is not for a bot to set"),
        ({"race": "elf"}, "race: 'elf' is not one of"),
        ({"race": "x" * 5000}, "4,096"),
    ],
)
def test_seat_options_are_held_to_the_season_and_to_the_game(options, words):
    release = find_game("skirmish").release
    check_seat_options({"race": "orc"}, ["race"], release)
    with pytest.raises(RejectionError, match="SEAT_OPTION_REFUSED") as caught:
        check_seat_options(options, ["race"], release)
    assert words in caught.value.cause
