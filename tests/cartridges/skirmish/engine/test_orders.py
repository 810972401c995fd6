"""What is read as an order, and what is refused."""

import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_skirmish import RULES, SPELLS, UNITS
from tests.cartridges.skirmish.engine.playing import DIST, Match, order, trees
from tests.cartridges.skirmish.engine.scenes import (
    HOME,
    MINE,
    SITE,
    armies,
    cost,
    earn,
    field,
    found,
    less,
    opening,
)

API = json.loads((DIST / "api.json").read_text())
EDGE = 24 * RULES.cell


def _assert_refused(match, sent, reason, *, before=(), seat=0):
    """The match goes on just as if it had not been sent."""
    without = match.fork()
    without.step({seat: list(before)})
    match.step({seat: [*before, sent]})
    assert without.reasons(seat) == []
    errors = match.views[seat]["errors"]
    assert [(error["index"], error["reason"]) for error in errors] == [(len(before), reason)]
    assert reason == "BAD_ORDER" or errors[0]["unit"] == sent["unit"]
    assert match.replay == without.replay
    match.wait(1)
    without.wait(1)
    assert match.state == without.state


@pytest.fixture(scope="module")
def busy():
    """Seat 0 has a foe in sight, an unfinished tower, and a worker on its way to a site."""
    match = armies()
    tower = found(match, "tower", (0, 0))
    match.post((match.one("worker", 1), (600, 0)))
    match.give(order("build", match.own("worker")[1], (2048, -1024), code="hhou"))
    things = {role: match.one(role) for role in ("hall", "barracks", "food", "melee", "hero")}
    return match, things | {
        "tower": tower,
        "worker": match.one("worker"),
        "foe": match.one("worker", 1),
        "hidden": match.one("hero", 1),
        "hidden tree": trees(match.board)[-1],
        "mine": match.nearest("ngol"),
        "tree": match.nearest("tree"),
    }


REFUSED = {
    "BAD_ORDER": [
        None,
        "stop",
        ["stop", 1],
        {},
        {"do": "stop"},
        {"do": "dance", "unit": "worker"},
        {"do": {"stop": None}, "unit": "worker"},
        {"do": "stop", "unit": "1"},
        {"do": "move", "unit": "worker", "x": 0},
        {"do": "move", "unit": "worker", "x": "0", "y": 0},
        {"do": "move", "unit": "worker", "x": True, "y": 0},
        {"do": "attack", "unit": "melee"},
        {"do": "gather", "unit": "worker"},
        {"do": "train", "unit": "hall", "code": "hdra"},
        {"do": "train", "unit": "hall", "code": {"hpea": None}},
        {"do": "cast", "unit": "hero", "spell": "thunderbolt"},
        {"do": "cast", "unit": "hero", "spell": {"thunderclap": None}},
    ],
    "NOT_YOURS": [order("stop", it) for it in (0, "foe", "hidden", "mine")],
    "CANNOT": [
        order("move", "hall", (0, 0)),
        order("hold", "hall"),
        order("attack", "hall", target="foe"),
        order("gather", "melee", target="mine"),
        order("repair", "melee", target="hall"),
        order("build", "melee", SITE, code="hhou"),
        order("build", "worker", SITE, code="otrb"),
        order("build", "worker", SITE, code="hfoo"),
        order("train", "worker", code="hhou"),
        order("train", "hall", code="hfoo"),
        order("train", "barracks", code="ogru"),
        order("rally", "food", (0, 0)),
        order("rally", "worker", (0, 0)),
        order("cast", "hero", (0, 0), spell="earthquake"),
        order("cast", "melee", spell="thunderclap"),
    ],
    "NO_SUCH_TARGET": [
        order("attack", "melee", target=0),
        order("attack", "melee", target="hidden"),
        order("repair", "worker", target="hidden"),
        order("gather", "worker", target="hidden tree"),
        order("cast", "hero", spell="thunderbolt", target="hidden"),
    ],
    "WRONG_TARGET": [
        order("attack", "melee", target="worker"),
        order("attack", "melee", target="tree"),
        order("gather", "worker", target="hall"),
        order("repair", "worker", target="melee"),
        order("repair", "worker", target="foe"),
        order("cast", "hero", spell="thunderbolt", target="hero"),
    ],
    "OFF_BOARD": [
        order("move", "worker", (EDGE, 0)),
        order("attack", "melee", (0, -EDGE)),
        order("rally", "hall", (1e300, 0)),
        order("build", "worker", (-(2**31), 2**32), code="hhou"),
    ],
    "SITE_BLOCKED": [
        order("build", "worker", site, code=code)
        for site, code in [
            (HOME, "hhou"),
            (MINE, "hhou"),
            ((-2560, -1920), "hhou"),
            ((2048, -1024), "hhou"),
            ((EDGE - 1, 0), "hhou"),
            ((-MINE[0] - 704, -MINE[1] - 192), "htow"),
        ]
    ],
    "NOT_READY": [order("attack", "tower", target="foe")],
    "NOTHING_TO_CANCEL": [order("cancel", "hall")],
}


@pytest.mark.parametrize(
    ("reason", "sent"), [(reason, it) for reason, all_ in REFUSED.items() for it in all_], ids=str
)
def test_an_invalid_order_is_refused_and_changes_nothing(busy, reason, sent):
    match, things = busy
    if isinstance(sent, dict):
        named = {key: things[sent[key]] for key in ("unit", "target") if sent.get(key) in things}
        sent = sent | {key: it["id"] if isinstance(it, dict) else it for key, it in named.items()}
    _assert_refused(match.fork(), sent, reason)


def _until_refused(match, each):
    """The orders that are obeyed before the first that is not, and that one."""
    trial = match.fork()
    trial.step({0: each})
    first = trial.views[0]["errors"][0]["index"]
    return each[first], each[:first]


def _houses(match, code):
    sites = [(-512 + 640 * (n % 3), -1280 + 640 * (n // 3)) for n in range(RULES.start_workers)]
    pairs = zip(match.own("worker"), sites, strict=False)
    return [order("build", worker, site, code=code) for worker, site in pairs]


def test_there_is_no_building_without_the_gold():
    match = opening()
    sent, before = _until_refused(match, _houses(match, "htow"))
    assert len(before) == RULES.start_gold // UNITS["htow"].gold
    _assert_refused(match, sent, "NO_GOLD", before=before)


def test_there_is_no_building_without_the_lumber():
    match = opening()
    sent, before = _until_refused(match, _houses(match, "hgtw"))
    assert len(before) == RULES.start_lumber // UNITS["hgtw"].lumber
    _assert_refused(match, sent, "NO_LUMBER", before=before)


def test_a_queue_has_a_limit():
    match = armies()
    train = order("train", match.one("hall"), code="hpea")
    _assert_refused(match, train, "AT_LIMIT", before=[train] * RULES.max_queue)


def test_there_is_no_training_without_the_food_and_queues_count():
    match = opening()
    earn(match, *cost("Hmkg", *["hpea"] * UNITS["htow"].feeds))
    worker, hero = (order("train", match.one("hall"), code=code) for code in ("hpea", "Hmkg"))
    used, given_ = match.res()["food"]
    match.give(hero)
    _assert_refused(
        match, worker, "NO_FOOD", before=[worker] * (given_ - used - UNITS["Hmkg"].food)
    )


def test_an_unfinished_building_trains_nothing():
    match = opening()
    barracks = found(match, "barracks", (-1216, -1856))
    _assert_refused(match, order("train", barracks, code="hfoo"), "NOT_READY")


def test_a_spell_needs_its_cooldown_and_its_mana():
    match, stats = armies(), SPELLS["thunderclap"]
    clap = order("cast", match.one("hero"), spell="thunderclap")
    match.give(clap)
    _assert_refused(match, clap, "NOT_READY")
    for _ in range(20):
        match.until(lambda: match.one("hero")["cooldowns"]["thunderclap"] == 0)
        if match.one("hero")["mana"] < stats.mana:
            break
        match.give(clap)
    _assert_refused(match, clap, "NO_MANA")


def test_errors_are_at_most_32_and_last_one_tick():
    match = opening()
    train = order("train", match.one("hall"), code="hpea")
    match.step({0: [None] * 100 + [train]})
    assert [error["index"] for error in match.views[0]["errors"]] == list(range(32))
    assert match.purse() == less(match.purse(1), cost("hpea"))
    match.wait(1)
    assert match.reasons() == []


@pytest.mark.parametrize(
    ("sent", "read"),
    [(12.9, 12), (-12.9, -12), (-0.5, 0), (1e3, 1000), (1e-300, 0), (EDGE - 0.01, EDGE - 1)],
)
def test_fractions_are_cut_off(sent, read):
    match = opening()
    match.give(order("move", match.one("worker"), (sent, -sent)))
    assert match.one("worker")["order"] == {"do": "move", "x": read, "y": -read}


@pytest.mark.parametrize(("text", "read"), [("1.2345E+2", 123), ("0.00012e7", 1200), ("0e999", 0)])
def test_a_number_may_have_an_exponent(text, read):
    match = opening()
    match.give(order("rally", match.one("hall"), (msgspec.Raw(text.encode()), 0)))
    assert match.one("hall")["rally"] == {"x": read, "y": 0}


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e308, 1e308) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["do", "unit", "target", "x", "m", ""]), inner)
    ),
    max_leaves=8,
)
EXTREMES = [EDGE - 1, EDGE, 2**31 - 1, 2**31, 2**32, 2**63, 10**30, 1e308, 5e-324, 0]
NUMBERS = st.sampled_from([sign * it for it in EXTREMES for sign in (1, -1)])


def _near_orders(units, targets):
    coordinate = st.integers(-EDGE, EDGE) | NUMBERS
    fields = {
        "do": st.sampled_from(sorted(API["commands"])),
        "unit": st.sampled_from(units),
        "code": st.sampled_from(sorted(UNITS)),
        "spell": st.sampled_from(sorted(SPELLS)),
        "x": coordinate,
        "y": coordinate,
    }
    whole = st.fixed_dictionaries(fields, optional={"target": st.sampled_from(targets)})
    flaw = st.dictionaries(st.sampled_from([*fields, "target"]), NUMBERS | ANY_JSON, max_size=1)
    return whole | st.builds(dict.__or__, whole, flaw)


def _ids(match, seat):
    return [unit["id"] for unit in match.views[seat]["units"]]


@settings(max_examples=120)
@given(data=st.data())
def test_no_action_makes_a_step_fail_or_is_obeyed_by_a_foreign_unit(busy, data):
    match = busy[0].fork()
    own = {seat: _ids(match, seat) for seat in (0, 1)}
    creeps = [unit["id"] for unit in Match(field()).frame()["units"] if "owner" not in unit]
    everything = [*own[0], *own[1], *creeps, 1, 2, 3]
    action = ANY_JSON | st.lists(_near_orders(everything, everything) | ANY_JSON, max_size=10)
    actions = {seat: data.draw(action) for seat in (0, 1)}

    def is_own(seat, sent):
        return isinstance(sent, dict) and sent.get("unit") in own[seat]

    proper = match.fork()
    proper.step(
        {
            seat: [it for it in sent if is_own(seat, it)] if isinstance(sent, list) else []
            for seat, sent in actions.items()
        }
    )
    match.step(actions)
    assert match.views.keys() == {0, 1}
    match.wait(5)
    proper.wait(5)
    assert match.state == proper.state


def test_a_seat_cannot_give_the_orders_that_another_could(busy):
    match, things = busy
    unmoved = match.fork()
    unmoved.wait(2)
    for sent in [
        order("move", things["melee"], (0, 0)),
        order("attack", things["melee"], target=things["foe"]),
        order("gather", things["worker"], target=things["mine"]),
        order("train", things["hall"], code="hpea"),
        order("cancel", things["tower"]),
        order("cast", things["hero"], spell="thunderclap"),
    ]:
        _assert_refused(match.fork(), sent, "NOT_YOURS", seat=1)
        obeyed = match.fork()
        obeyed.give(sent)
        obeyed.wait(1)
        assert obeyed.state != unmoved.state
