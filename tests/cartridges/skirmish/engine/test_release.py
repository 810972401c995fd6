"""The manifest and the reference observations in `dist/`."""

import json
from unittest.mock import ANY

from tests.cartridges.skirmish.engine.playing import DIST, Match, basic_board, call

CARTRIDGE = json.loads((DIST / "cartridge.json").read_text())
CASES = json.loads((DIST / "reference" / "observations.json").read_text())["cases"]


def test_the_manifest_holds_what_the_engine_describes():
    described = call("describe")
    assert {key: CARTRIDGE[key] for key in described} == described


def test_each_basic_board_has_a_reference_case_that_starts_with_its_first_view():
    assert {case["board"] for case in CASES} == {header["id"] for header in CARTRIDGE["maps"]}
    for case in CASES:
        first = Match(basic_board(case["board"].removeprefix("basic-"))).views[case["seat"]]
        assert case["views"][0] == {"tick": 0, "view": first, "wave_state": ANY}


def test_the_reference_views_span_the_game():
    views = [seen["view"] for case in CASES for seen in case["views"]]
    lists = ("units", "visibleEnemies", "neutrals", "errors")
    keys = {key for view in views for name in lists for thing in view[name] for key in thing}
    assert keys >= {"unfinished", "asleep", "stunned", "order", "load", "mana", "queue", "reason"}
    assert max(len(view["units"]) for view in views) >= 25
    assert max(len(view["visibleEnemies"]) for view in views) >= 5
