"""A person plays Skirmish in a real browser, and the replay has the orders that they meant."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.command import PATIENT
from tests.support.seat import (
    PATIENCE_MS,
    Recording,
    addresses,
    chromium_only,
    middle_of,
    resign,
    shows,
)

pytestmark = [pytest.mark.slow, chromium_only]

SIDE, CELL = 24, 128


def at(col, row):
    """The game's coordinates of a point that is that many cells from the top left."""
    return {"x": round((col - SIDE / 2) * CELL), "y": round((row - SIDE / 2) * CELL)}


HALL, MINE, TREE, HERO, GRUNT = (10, 4), (2.5, 3.5), (1.5, 8.5), (12.5, 9.5), (20.5, 9.5)
PEASANTS, FOOTMEN, BURROW = [(4.5, 8.5), (6.5, 8.5)], (5.5, 17.5), (22, 3)
BOARD = {
    "id": "drill",
    "scenario": True,
    "players": 2,
    "rows": SIDE,
    "cols": SIDE,
    "terrain": [(".T" if row == 8 else "").ljust(SIDE, ".") for row in range(SIDE)],
    "mines": [at(*MINE) | {"gold": 1000}],
    "res": [{"gold": 300, "lumber": 100}] * 2,
    "units": [
        {"type": "htow", "owner": 0, **at(*HALL)},
        *({"type": "hhou", "owner": 0, **at(col, 23)} for col in range(1, 19, 2)),
        *({"type": "hpea", "owner": 0, **at(*it)} for it in PEASANTS),
        {"type": "Hmkg", "owner": 0, "mana": 240, **at(*HERO)},
        {"type": "hfoo", "owner": 0, "count": 35, **at(*FOOTMEN)},
        {"type": "ogru", "owner": 1, **at(*GRUNT)},
        {"type": "otrb", "owner": 1, **at(*BURROW)},
    ],
}


class Player:
    def __init__(self, page, leitai):
        leitai.write("drill.json", json.dumps(BOARD))
        words = "--board", "drill.json", "--replay", "m.json", *PATIENT
        command = leitai.start("play", "skirmish", "human", "idle", *words, BROWSER="true")
        self.page, self.folder, self.heard, self.tick = page, leitai.folder, Recording(page), 0
        page.goto(*addresses(command))
        shows(page, "300 gold · 100 lumber")
        [view] = self.heard.messages("obs")
        self.things = view["units"] + view["visibleEnemies"] + view["neutrals"]

    def id_at(self, point):
        return next(it["id"] for it in self.things if at(*point).items() <= it.items())

    def pixel(self, point):
        return middle_of(self.page, (point[1] - 0.5, point[0] - 0.5), (SIDE, SIDE))

    def click(self, point, button="left"):
        self.page.mouse.click(*self.pixel(point), button=button)

    def keys(self, keys):
        for key in keys:
            self.page.keyboard.press(key)

    def is_told(self, text):
        expect(self.page.locator(".lv-play-board")).to_contain_text(text, timeout=PATIENCE_MS)

    def step(self, ticks=1):
        for _ in range(ticks):
            self.tick += 1
            self.keys(".")
            shows(self.page, f"tick {self.tick}")

    def actions(self):
        """Ends the match. No order may have been refused, by the referee or by the rules."""
        resign(self.page)
        self.page.wait_for_selector("[data-turn]")
        assert not any(it["errors"] or it.get("refused") for it in self.heard.messages("obs"))
        ticks = json.loads((self.folder / "m.json").read_bytes())["ticks"]
        return [turns[0]["action"] for turns in ticks[: self.tick]]


def test_clicks_and_keys_become_orders_and_none_is_lost(page, leitai):
    me = Player(page, leitai)
    hall, hero, miner, builder = map(me.id_at, (HALL, HERO, *PEASANTS))
    me.click(PEASANTS[0])
    me.click(MINE, "right")
    me.click(PEASANTS[1])
    me.keys("f")
    me.click(HALL)
    me.is_told("Something is in the way")
    me.click((8.2, 8.9))
    me.click(TREE, "right")
    me.keys("4wwwx")
    shows(page, "training Peasant ×2")
    me.keys("e")
    me.is_told("only one hero")
    me.keys("ww")
    me.is_told("Not enough gold for a Peasant")
    me.keys("x3q")
    me.click(GRUNT)
    me.step(2)

    me.keys("2a")
    me.click((12, 17))
    me.step(2)
    me.click(GRUNT, "right")
    me.step()

    first, second, third, fourth, fifth = me.actions()
    train = {"do": "train", "code": "hpea", "unit": hall}
    assert first == [
        {"do": "gather", "target": me.id_at(MINE), "unit": miner},
        {"do": "build", "code": "hhou", **at(8, 9), "unit": builder},
        train,
        {"do": "cast", "spell": "thunderbolt", "target": me.id_at(GRUNT), "unit": hero},
    ]
    # The builder's order to chop waits for the farm.
    assert second == [train]
    assert (len(third), len({it["unit"] for it in third + fourth})) == (32, 36)
    for order in third + fourth:
        assert order["do"] == "attack"
        assert {"x": order["x"], "y": order["y"]} == pytest.approx(at(12, 17), abs=8)
    assert {(it["do"], it["target"]) for it in fifth} == {("attack", me.id_at(GRUNT))}


def test_taps_give_orders_and_a_reload_keeps_what_was_seen_and_repeats_no_order(browser, leitai):
    with browser.new_context(viewport={"width": 390, "height": 760}, has_touch=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        me = Player(context.new_page(), leitai)
        for point in (PEASANTS[0], TREE, HERO, (6.5, 11.5), PEASANTS[1]):
            me.page.touchscreen.tap(*me.pixel(point))
        me.keys("m")
        me.page.touchscreen.tap(*me.pixel(MINE))
        me.step(2)
        me.keys("s")
        me.step()
        me.page.reload()
        shows(me.page, "tick 3")
        me.step()
        me.page.mouse.move(*me.pixel(BURROW))
        me.is_told("Burrow, of seat 1, as last seen")
        [chop, walk, _], *later = me.actions()
    # The peasant that walks to the mine is set to work there.
    assert [[order["do"] for order in action] for action in later] == [["gather"], ["stop"], []]
    assert chop == {"do": "gather", "target": me.id_at(TREE), "unit": me.id_at(PEASANTS[0])}
    assert (walk.pop("do"), walk.pop("unit")) == ("move", me.id_at(HERO))
    assert walk == pytest.approx(at(6.5, 11.5), abs=16)
