import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.errors import LeitaiError
from leitai_runner.bots.parameters import join_parameters, split_parameters
from leitai_runner.bots.program import find_program
from leitai_runner.uploads.recipe import read_recipe


@pytest.fixture
def find(ants, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my lr=3").mkdir()
    for name in ("bot.py", "my lr=3/a b=c.py"):
        (tmp_path / name).touch()
    return lambda bot: find_program(bot, ants.release.cartridge, ants.folder)


@pytest.mark.parametrize(
    ("argument", "bot", "values"),
    [
        ("greedy  a=1 b= ", "greedy", {"a": "1", "b": ""}),
        ("bot.py a='x y=z' b=c=d", "bot.py", {"a": "x y=z", "b": "c=d"}),
        ("my lr=3", "my lr=3", {}),
        ("my lr=3 lr=4", "my lr=3", {"lr": "4"}),
        ("my lr=3/a b=c.py", "my lr=3/a b=c.py", {}),
        ("my lr=3/a b=c.py b=d", "my lr=3/a b=c.py", {"b": "d"}),
        ("stdio:./bot depth=3", "stdio:./bot depth=3", {}),
        ("remote:Team x=1", "remote:Team x=1", {}),
    ],
)
def test_trailing_words_are_parameters_unless_part_of_a_path_or_command(
    find, argument, bot, values
):
    assert split_parameters(argument) == (bot, values)


@given(
    st.dictionaries(
        st.text("ab_", min_size=1), st.text("a =/'", max_size=6) | st.text('a "', max_size=6)
    )
)
def test_joined_values_split_again(values):
    assert split_parameters(join_parameters("greedy", values)) == ("greedy", values)


def test_each_setting_is_another_bot_whatever_the_order_of_its_words(find):
    long = "bot.py " + "a" * 70
    bots = [*map(find, ["bot.py", "bot.py a=1", "bot.py a=2", f"{long}=1", f"{long}=2"])]
    assert len({each.name for each in bots}) == len({each.digest for each in bots}) == 5
    assert (bots[1].name, len(bots[3].name)) == ("bot a=1", 60)
    one, other = find("bot.py a=1 b=2"), find("bot.py b=2 a=1")
    assert (one.command, one.digest) == (other.command, other.digest)


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("idle a=1", "idle takes no parameters"),
        ("depth=3", "quote them with their bot"),
        ("bot.py depth = 3", "no space around"),
        ("bot.py a=1 a=2", "sets a twice"),
        ("bot.py a=\udcff", "cannot set a parameter"),
        ("bot.py a=" + "1" * 5000, "at most 200"),
        ("gone.py a=1", "There is no file gone.py."),
    ],
)
def test_a_wrong_argument_is_explained(find, argument, message):
    with pytest.raises(LeitaiError, match=message):
        find(argument)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('run = "./bot.py depth=3"', "sets no parameter there"),
        ('run = "sh"\nparameters = { depth = 3 }', "only a Python bot's class"),
        ('run = "bot.py"\nparameters = { "a b" = 3 }', "cannot set a parameter"),
    ],
)
def test_a_wrong_bot_toml_is_explained_at_home_and_on_a_ladder(find, ants, tmp_path, toml, message):
    files = {"bot.toml": toml.encode(), "bot.py": b"from leitai import Bot"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(LeitaiError, match=message):
        find(".")
    with pytest.raises(LeitaiError, match=message):
        read_recipe(files, ants.release.cartridge)


def test_a_script_that_reads_its_own_arguments_keeps_them(ants):
    files = {"bot.toml": b'run = "bot.py depth=3"', "bot.py": b"#!/usr/bin/env python3"}
    recipe = read_recipe(files, ants.release.cartridge)
    assert (recipe.run, recipe.protocol) == (["./bot.py", "depth=3"], "stdio")


def test_each_set_up_of_a_bridged_program_has_its_own_name_and_digest(find, tmp_path):
    words = ["", "a=1", "a=2", "a=x/y", "a=z/y", f"{'a' * 60}=1", f"{'a' * 60}=2"]
    found = [find(f"classic:sh bot.py {each}") for each in words]
    assert len({it.name for it in found}) == len({it.digest for it in found}) == len(words)
    assert found[1].name == "sh bot.py a=1"
    (tmp_path / "bot.py").write_text("edited")
    assert find("classic:sh bot.py").digest != found[0].digest


def test_words_after_a_bridged_folder_go_to_its_bridge(find, tmp_path):
    (tmp_path / "bot.toml").write_text('protocol = "classic"\nrun = "sh a=1"')
    command = find(". a=2 'option.Two Words=b c' option.x='d e'").command
    assert command[-5:] == ["sh", "a=1", "a=2", "option.Two Words=b c", "option.x=d e"]
    assert len({find(bot).digest for bot in (".", ". a=2", ". a=3")}) == 3
