import pytest
from hypothesis import given
from hypothesis import strategies as st

from uci_settings import option_commands, read_options, read_settings

LISTED = read_options(
    [
        "id name Fake",
        "option name Hash type spin default 16 min 1 max 1024",
        "option  name\tSkill Level type spin default 20 max 20 min -20",
        "option name Clear Hash type button",
        "option name Ponder type check default false",
        "option name UCI_Chess960 type check default false",
        "option name Style type combo default Solid var Solid var Very Risky",
        "option name Book File type string default",
    ]
)


def commands(*words):
    return option_commands(read_settings(["engine", *words]).options, LISTED)


def test_settings_are_split_from_the_engines_own_arguments():
    own = ["env", "A=1", "./engine", "--depth=2", "uci"]
    words = ["args=-x 'y z'", "Nodes=5", "plies=3", "st=0.25", "option.Skill", "Level=2", "nodes=6"]
    assert read_settings([*own, *words]) == (
        [*own, "-x", "y z"],
        {"nodes": 6, "depth": 3, "movetime": 250},
        {"Skill Level": "2"},
    )


def test_options_are_sent_as_the_engine_spells_them():
    words = "option.skill level=-20", "option.style=very risky", "option.Book File=a b=c"
    assert commands(*words, "option.Clear Hash=TRUE", "option.ponder=False") == [
        "setoption name Skill Level value -20",
        "setoption name Style value Very Risky",
        "setoption name Book File value a b=c",
        "setoption name Clear Hash",
        "setoption name Ponder value false",
    ]
    assert commands("option.Clear Hash=false") == []


def test_pondering_is_turned_off():
    listed = read_options(["option name Ponder type check default true"])
    assert option_commands({}, listed) == ["setoption name Ponder value false"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["node=5"], "no setting node=. Choose from nodes=N"),
        (["Hash=5", "nodes=5"], "no setting Hash="),
        (["tc=10+0.1"], "--time-control"),
        (["nodes", "5"], "'nodes' is not NAME=VALUE"),
        (["nodes=5", "--uci"], "own arguments before"),
        (["nodes=0"], "1 or more"),
        (["nodes=20k"], "not '20k'"),
        (["depth="], "from 1 to 1000"),
        (["st=nan"], "must be seconds"),
        (["option.Hash", "64"], "not NAME=VALUE"),
        (["option.Hahs=64"], "no option 'Hahs'. Did you mean 'Hash'"),
        (["option.Threads2000=2"], "It has: Hash, Skill Level"),
        (["option.Hash=1025"], "from 1 to 1024"),
        (["option.Hash=1.5"], "whole number"),
        (["option.Style=Wild"], "one of Solid, Very Risky"),
        (["option.Ponder=yes"], "one of true, false"),
        (["option.Ponder=true"], "other's turn"),
        (["option.UCI_Chess960=true"], "board decides"),
        (["option.Book File=a\nquit"], "not NAME=VALUE"),
    ],
)
def test_a_wrong_word_is_refused(words, said):
    with pytest.raises(ValueError, match=said):
        commands(*words)


@given(st.integers(-30, 30))
def test_a_number_is_accepted_just_when_it_is_in_range(level):
    try:
        sent = commands(f"option.Skill Level={level}")
    except ValueError:
        sent = None
    assert sent == ([f"setoption name Skill Level value {level}"] if abs(level) <= 20 else None)
