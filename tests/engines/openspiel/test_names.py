"""One game has one name, and a wrong or hostile name is refused."""

import re

import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_adapter import RefusedError
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import GAME_IN_ADAPTER
from leitai_core.local.catalogue import find_adapter
from leitai_core.outside.engine import describe
from openspiel_adapter import games
from openspiel_adapter.library import game_types
from openspiel_adapter.names import parse


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("Go( komi = 6.50, BOARD_SIZE=+09 )", "go(board_size=9,komi=6.5)"),
        ("go(board_size=19,komi=7.5)", "go"),
        ("go()", "go"),
        ("go(komi=-0)", "go(komi=0.0)"),
        ("bargaining(prob_end=.00001)", "bargaining(prob_end=0.00001)"),
        ("goofspiel(imp_info=true)", "goofspiel(imp_info=True)"),
        ("misere(game=Tic_Tac_Toe)", "misere(game=tic_tac_toe())"),
        ("misere(game=mnk(n=4,m=15,k=3))", "misere(game=mnk(k=3,n=4))"),
        ("hex(board_size=5,num_cols=11)", "hex(board_size=5,num_cols=11)"),
        ("universal_poker(numplayers=2,stack=50  50)", "universal_poker(stack=50 50)"),
    ],
)
def test_a_game_has_one_spelling_which_openspiel_reads_too(typed, standard):
    assert str(parse(typed)) == str(parse(standard)) == standard
    assert re.fullmatch(GAME_IN_ADAPTER, standard)
    if "poker" not in standard:
        assert str(pyspiel.load_game(standard)) == str(games.load(parse(typed), 0).game)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("kuhn", "Did you mean kuhn_poker"),
        ("conect_four", "Did you mean connect_four"),
        ("go(size=9)", "Choose from: board_size, handicap, komi"),
        ("tic_tac_toe(size=9)", "It takes none"),
        ("go(board_size=nine)", "must be a whole number"),
        ("go(board_size=9.5)", "must be a whole number"),
        ("go(board_size=99999999999)", "no further from 0 than"),
        ("go(komi=1,komi=2)", "twice"),
        ("go(9)", "Cannot read"),
        ("go(board_size=9))(", "Cannot read"),
        ("bargaining(instances_file=notes.txt)", "read a file"),
        ("misere(game=efg_game(filename=a.efg))", "read a file"),
        ("tarok(rng_seed=1)", "could work out the deal"),
        ("misere(game=hanabi(seed=1))", "could work out the deal"),
        ("misere(game=misere(game=misere(game=nim)))", "nested"),
        ("misere(game=mfg_garnet)", "mean-field"),
    ],
)
def test_a_wrong_name_is_refused_with_its_remedy(typed, said):
    with pytest.raises(RefusedError, match=said):
        games.check_playable(parse(typed))


WORDS = "go misere game komi board_size chess fen 9 -1 .5 True ( ( ) ) , = = +"


@given(st.lists(st.sampled_from([*WORDS.split(), " "]), max_size=12).map("".join))
def test_any_text_is_refused_or_has_a_spelling_that_gives_itself(tail):
    for typed in (tail, f"go(komi={tail})", f"chess(chess960={tail})", f"antichess(fen={tail})"):
        try:
            standard = str(parse(typed))
        except RefusedError:
            continue
        assert str(parse(standard)) == standard


def test_every_parameter_that_openspiel_reads_a_file_by_is_refused():
    kinds = game_types(with_python_games=True).values()
    texts = {
        (it.short_name, key)
        for it in kinds
        for key, default in it.parameter_specification.items()
        if default == ""
    }
    allowed = set()
    for game, key in texts:
        try:
            parse(f"{game}({key}=a)")
            allowed.add(key)
        except RefusedError:
            pass
    # After an upgrade, read what any new one does before you add it here.
    assert allowed == {
        *("blind_schedule", "boardCards", "fen", "handReaches", "history", "maxRaises"),
        *("observation_type", "subgame"),
    }


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("coin_game(rows=40000,columns=40000)", "takes over 512 MiB"),
        pytest.param("blotto(coins=900,fields=90)", "take.? over", marks=pytest.mark.heavy),
        ("kuhn_poker(players=1)", "OpenSpiel says"),
        ("pig(horizon=900000)", "500,000 moves"),
    ],
)
def test_parameters_that_openspiel_cannot_bear_are_refused(name, said):
    with pytest.raises(LeitaiError, match=said) as raised:
        describe(find_adapter("openspiel"), f"openspiel/{name}")
    assert raised.value.code == "ENGINE_REFUSED"
