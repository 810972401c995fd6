"""A seat is told the same in two matches that differ only in what it may not know."""

import json
from collections import Counter
from random import Random

import pytest

from openspiel_adapter import games
from openspiel_adapter.adapter import OpenSpielAdapter
from openspiel_adapter.leaks import remove_leaks
from openspiel_adapter.library import game_types
from openspiel_adapter.names import parse
from openspiel_position import Position, plain
from tests.engines.openspiel.playing import begin, random_play
from tests.support.command import PATIENT
from tests.support.json_bots import PYTHON

EAVESDROPPER = """
    import json, sys
    print('{"t": "ready"}', flush=True)
    with open(sys.argv[1], "wb", buffering=0) as heard:
        for line in sys.stdin.buffer:
            heard.write(line)
            if (m := json.loads(line))["t"] == "obs":
                call = m["legal"][m["legal_names"].index("Call")]
                print(json.dumps({"t": "act", "tick": m["tick"], "actions": call}), flush=True)
"""
VARIANTS = [
    "goofspiel(imp_info=True)",
    "laser_tag(fully_obs=False)",
    "leduc_poker(players=3)",
    "turn_based_simultaneous_game(game=goofspiel(num_cards=4))",
    "turn_based_simultaneous_game(game=matrix_rps)",
    "repeated_poker(max_num_hands=3,reset_stacks=True,universal_poker_game_string=universal_poker)",
]


def leduc_deal(seed):
    """Return seat 0's card, seat 1's, and the public one."""
    position = begin("leduc_poker", seed)
    position.step({0: 1})
    position.step({1: 1})
    history = position.state.history()
    return history[0], history[1], history[4]


def test_a_poker_seat_is_sent_the_same_bytes_whatever_the_others_card(leitai):
    own, rivals, public = leduc_deal(1)
    deals = ((seed, leduc_deal(seed)) for seed in range(2, 500))
    other = next(seed for seed, it in deals if it[::2] == (own, public) and it[1] != rivals)
    leitai.write("listener.py", EAVESDROPPER)

    def heard(seed):
        bots = [f"stdio:{PYTHON} listener.py heard{seat}" for seat in (0, 1)]
        leitai("play", "openspiel/leduc_poker", *bots, "--seed", seed, *PATIENT)
        for seat in (0, 1):
            start, *lines = (leitai.folder / f"heard{seat}").read_bytes().splitlines()
            # Two keys are hashes of the seed, and the last message has the showdown's result.
            yield (
                json.loads(start) | {"botSeed": 0, "seedCommitment": 0},
                [it for it in lines if b'"t":"end"' not in it],
            )

    (first, first_rival), (second, second_rival) = heard(1), heard(other)
    assert len(first[1]) == 2
    assert f"[Private: {own}]".encode() in first[1][0]
    assert first == second
    assert first_rival[1] != second_rival[1]


def view_of(name, state, seat, remove=remove_leaks):
    rules = games.Rules(name, state.get_game(), hides_nothing=False)
    position = Position(rules, state, 0, to_move={seat: state.legal_actions(seat)})
    return remove(parse(name), position.view(seat))


def after(name, history):
    state = games.load(parse(name), 0).game.new_initial_state()
    for action in history:
        state.apply_action(state.string_to_action(action) if isinstance(action, str) else action)
    return state


def go_fish_draws():
    position = begin("go_fish")
    for _ in random_play(position):
        state = position.state
        if state.current_player() == 1:
            *earlier, _ = state.history()
            draws = after("go_fish", earlier).chance_outcomes()
            return [[*earlier, card] for card, _ in draws if card != earlier[-1] % 13][:2]
    raise AssertionError


@pytest.mark.parametrize(
    ("name", "histories"),
    [
        ("go_fish", go_fish_draws),
        ("kriegspiel", lambda: [["a2a3"], ["b1c3"]]),
        ("repeated_leduc_poker", lambda: [[0, card, "Raise", "Fold"] for card in (2, 4)]),
    ],
)
def test_what_openspiel_gives_away_is_removed(name, histories):
    one, other = (after(name, each) for each in histories())
    seat = one.current_player()
    assert view_of(name, one, seat) == view_of(name, other, seat)
    unchanged = [view_of(name, each, seat, lambda _, view: view) for each in (one, other)]
    assert unchanged[0] != unchanged[1]


def options(state):
    return (
        [it for it, _ in state.chance_outcomes()]
        if state.is_chance_node()
        else state.legal_actions()
    )


def twins(game, dice):
    """Yield the states of two matches, which differ in one move that a seat did not make.

    If the other move comes up later, as a card does in a deal, the two are swapped.
    """
    one = game.new_initial_state()
    for _ in range(dice.randrange(dice.choice([3, 10, 60]))):
        if (child := one.child(dice.choice(options(one)))).is_terminal():
            break
        one = child
    if len(options(one)) < 2:
        return
    mover, (move, instead) = one.current_player(), dice.sample(options(one), 2)
    one, other = one.child(move), one.child(instead)
    for _ in range(70):
        if one.is_terminal() or one.current_player() != other.current_player():
            return
        seats = range(game.num_players()) if one.is_simultaneous_node() else [one.current_player()]
        yield from ((one, other, seat) for seat in seats if 0 <= seat != mover)
        action = dice.choice(options(one))
        same = action if action in options(other) or action != instead else move
        if same not in options(other):
            return
        one, other = one.child(action), other.child(same)


def hiding_games():
    """Those that deal inside OpenSpiel are left out, since no history sets their cards."""
    kinds = map(game_types(with_python_games=True).get, games.playable_names())
    return [
        it.short_name
        for it in kinds
        if it.information.name == "IMPERFECT_INFORMATION"
        and it.max_num_players > 1
        and it.chance_mode.name != "SAMPLED_STOCHASTIC"
    ]


@pytest.mark.heavy
@pytest.mark.parametrize("name", [*hiding_games(), *VARIANTS])
def test_no_view_tells_more_than_the_information_state_or_shows_the_whole_state(name):
    game, dice, alike = games.load(parse(name), 0).game, Random(1), 0
    # Scoring a deal of bridge takes a second.
    enough = 12 if name == "bridge" else 80
    for tries in range(20_000):
        if alike and tries >= enough:
            break
        told_apart = Counter()
        for one, other, seat in twins(game, dice):
            views = view_of(name, one, seat), view_of(name, other, seat)
            whole = plain(str(one)).strip()
            assert len(whole) < 20 or whole not in f"{views[0]['text']}"
            alike += views[0] == views[1]
            known = [each["information_state"] for each in views]
            told_apart[seat] += known[0] != known[1]
            if known[0] is not None and not told_apart[seat]:
                assert views[0] == views[1]
    assert alike, "it seems to hide nothing"


@pytest.mark.heavy
@pytest.mark.parametrize(
    "name",
    [
        "bargaining",
        "euchre",
        "gin_rummy",
        "kuhn_poker",
        "leduc_poker",
        "oh_hell",
        "universal_poker",
    ],
)
def test_a_view_is_the_same_in_the_deals_that_openspiel_imagines_for_its_seat(name):
    dice, differing = Random(1), 0
    for seed in range(20):
        position = begin(name, seed)
        for [seat] in random_play(position, seed, ticks=30):
            imagined = position.state.resample_from_infostate(seat, dice.random)
            differing += str(imagined) != str(position.state)
            assert view_of(name, imagined, seat) == view_of(name, position.state, seat)
    assert differing


@pytest.mark.parametrize("name", ["tarok", "negotiation", "python_hangman", *VARIANTS])
def test_a_game_that_hides_something_does_not_show_its_history(name):
    position = begin(name)
    assert not {"history", "game"} & position.view(min(position.to_move)).keys()


def started(name, seed=1):
    adapter = OpenSpielAdapter()
    [board] = adapter.describe(name).boards
    adapter.start(seed, board, 10**6, [{}] * board["players"])
    return adapter


@pytest.mark.parametrize("name", ["phantom_ttt", "phantom_ttt_ir", "dark_hex_ir", "phantom_go"])
def test_the_tick_does_not_tell_that_a_rival_found_a_cell_taken(name):
    def second_turn(rivals_moves):
        adapter, moves = started(name), [[0], rivals_moves]
        for tick in range(1000):
            views = {seat: view for seat in (0, 1) if (view := adapter.observe(seat))}
            if tick and 0 in views:
                assert moves == [[], []]
                return tick, views[0]
            adapter.step({seat: moves[seat].pop(0) for seat in views})
        raise AssertionError("seat 0 was never asked again")

    assert second_turn([4]) == second_turn([0, 4])


def test_hangmans_first_view_does_not_tell_words_of_one_length_apart():
    adapters = [started("python_hangman", seed) for seed in range(20)]
    words = {each._position.state.history()[0] for each in adapters}
    blanks = {each.observe(0)["text"] for each in adapters}
    assert len({json.dumps(each.observe(0)) for each in adapters}) == len(blanks) < len(words)
