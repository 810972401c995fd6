"""The checks of orders that need no game."""

import re

import msgspec
import pytest
from hypothesis import given, settings

from tests.support.zeroad import hostile_actions, made_up_world, unit
from zeroad_adapter.catalog import TEMPLATES
from zeroad_adapter.orders import PER_TICK, Command, check

WORLD = made_up_world(
    unit(1, "worker", 0),
    unit(2, "cavalry", 0),
    unit(3, "barracks", 0, public={"unfinished": True}),
    unit(4, "field", 0),
    unit(5, "field", 1, seen_by=3),
    unit(6, "worker", 1),
)
WORKER, CAVALRY, SITE, FIELD, SEEN, HIDDEN = (WORLD.ids[entity] for entity in range(1, 7))
HALL, SEEN_TREE, HIDDEN_TREE = WORLD.ids[800], 1, 2


def test_an_order_becomes_a_command_in_the_games_own_ids():
    action = [
        {"do": "move", "unit": WORKER, "x": 10.9, "y": 0, "type": "resign"},
        {"do": "attack", "unit": CAVALRY, "target": SEEN, "capture": False},
        {"do": "attack", "unit": CAVALRY, "x": 1, "y": 2},
        {"do": "gather", "unit": WORKER, "target": SEEN_TREE},
        {"do": "train", "unit": HALL, "code": "worker"},
    ]
    commands = [
        Command(0, "move", 1, x=10, y=0),
        Command(1, "attack", 2, target=5),
        Command(2, "advance", 2, x=1, y=2, capture=True),
        Command(3, "gather", 1, target=900),
        Command(4, "train", 800, template=TEMPLATES["worker"]),
    ]
    assert check(WORLD, 0, action) == (commands, [])


@pytest.mark.parametrize(
    ("reason", "do", "id_", "fields"),
    [
        ("BAD_ORDER", "resign", WORKER, {}),
        ("BAD_ORDER", "move", WORKER, {"x": True, "y": 1}),
        ("BAD_ORDER", "attack", WORKER, {"x": 1}),
        ("BAD_ORDER", "attack", WORKER, {"x": 1, "y": 1, "target": SEEN}),
        ("BAD_ORDER", "gather", WORKER, {"target": True}),
        ("NOT_YOURS", "stop", SEEN, {}),
        ("NOT_YOURS", "stop", HIDDEN, {}),
        ("CANNOT", "move", HALL, {"x": 1, "y": 1}),
        ("CANNOT", "gather", CAVALRY, {"target": SEEN_TREE}),
        ("CANNOT", "build", WORKER, {"code": "hall", "x": 1, "y": 1}),
        ("CANNOT", "train", SITE, {"code": "cavalry"}),
        ("NOT_READY", "train", SITE, {"code": "slinger"}),
        ("WRONG_TARGET", "attack", WORKER, {"target": SEEN_TREE}),
        ("WRONG_TARGET", "attack", WORKER, {"target": HALL}),
        ("WRONG_TARGET", "gather", WORKER, {"target": SEEN}),
        ("WRONG_TARGET", "repair", WORKER, {"target": CAVALRY}),
        ("OFF_BOARD", "move", WORKER, {"x": 256, "y": 1}),
        ("OFF_BOARD", "move", WORKER, {"x": float("nan"), "y": 1}),
    ],
)
def test_a_refusal_names_its_cause(reason, do, id_, fields):
    errors = [{"index": 0, "unit": id_, "reason": reason}]
    assert check(WORLD, 0, [{"do": do, "unit": id_, **fields}]) == ([], errors)


@pytest.mark.parametrize("do", ["attack", "gather", "repair"])
@pytest.mark.parametrize("id_", [WORKER, CAVALRY, HALL])
def test_a_hidden_target_is_refused_as_one_that_does_not_exist(do, id_):
    nothing, *hidden = (
        check(WORLD, 0, [{"do": do, "unit": id_, "target": target}])
        for target in (77_777, HIDDEN, HIDDEN_TREE)
    )
    assert hidden == [nothing] * 2
    assert nothing[1][0]["reason"] in ("NO_SUCH_TARGET", "CANNOT")


def test_only_a_ticks_budget_of_orders_is_read():
    commands, _ = check(WORLD, 0, [{"do": "stop", "unit": WORKER}] * 1000)
    assert len(commands) == PER_TICK


@settings(max_examples=60)
@given(hostile_actions([*WORLD.units, *WORLD.resources]))
def test_no_text_of_a_bot_reaches_the_game(action):
    commands, errors = check(WORLD, 0, action)
    assert len(commands) + len(errors) == (len(action) if isinstance(action, list) else 0)
    msgspec.json.encode(errors)
    words = "|".join(
        ["leitai|move|stop|advance|attack|gather|repair|build|train", *TEMPLATES.values()]
    )
    field = f'"(type|index|verb|entity|target|x|y|template|capture)":(\\d{{1,3}}|true|"({words})")'
    for command in commands:
        assert re.fullmatch(f"{{({field},?)+}}", msgspec.json.encode(command).decode())
        assert command.entity in (1, 2, 3, 4, 800)
