"""What Skirmish's painter draws and says, for frames that are written here."""

import json
import math
import random

import pytest

from leitai_authoring.game.build.viewer import _bundle
from tests.support.command import ROOT

pytestmark = pytest.mark.slow

GAME = ROOT / "cartridges/skirmish"
API = json.loads((GAME / "api.json").read_text())
KINDS, CELL, SIDE = API["units"], 128, 24
BOARD = {"rows": SIDE, "cols": SIDE, "terrain": ["T" * SIDE] + ["." * SIDE] * (SIDE - 1)}
PRIVATE = {"seenBy", "hpMax", "order", "load", "mana", "queue", "progress"}
HARNESS = """
import painter from "%s";
globalThis.painter = painter;
const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
// A digest of the pixels.
globalThis.draw = (scene) => {
  pen.canvas.width = pen.canvas.height = scene.board.cols * scene.scale;
  pen.scale(scene.scale, scene.scale);
  painter.draw(pen, scene);
  const { data } = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  return new Int32Array(data.buffer).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0);
};
"""


@pytest.fixture(scope="module")
def painter(browser, tmp_path_factory):
    """A page with `painter` and `draw`."""
    entry = tmp_path_factory.mktemp("painter") / "harness.ts"
    entry.write_text(HARNESS % (GAME / "viz/painter.ts").as_posix())
    alias = f"--alias:@leitai/viewer={ROOT}/viewer/src/painter.ts"
    with browser.new_context() as context:
        page = context.new_page()
        page.add_script_tag(content=_bundle(entry, "--format=iife", alias))
        yield page


def unit(number, code, owner, x=0, y=0, **more):
    hp = KINDS[code]["hp"]
    return {
        "id": number,
        "type": code,
        "owner": owner,
        "x": x,
        "y": y,
        "hp": hp,
        "hpMax": hp,
        **more,
    }


def hit(by, target, **more):
    return {"by": by, "target": target, "damage": 20} | more


def frame(units, hits=(), casts=(), deaths=(), sources=()):
    """Only seat 0's sight is worked out."""
    eyes = [it for it in units if it["owner"] == 0]

    def sees(x, y):
        return any(
            math.dist((x, y), (it["x"], it["y"])) <= KINDS[it["type"]]["sight"] for it in eyes
        )

    centres = [(at + 0.5 - SIDE / 2) * CELL for at in range(SIDE)]
    vis = [n for y in centres for x in centres for n in (int(sees(x, y)), 1)]
    return {
        "seats": [{"vis": vis, "explored": vis}],
        "units": [it | {"seenBy": [0] * sees(it["x"], it["y"])} for it in units],
        "hits": list(hits),
        "casts": list(casts),
        "deaths": list(deaths),
        "sources": list(sources),
    }


def scene(now, *earlier, seat=None, scale=12, board=BOARD):
    made = {"board": board, "frame": now, "earlier": earlier, "progress": 0.8, "scale": scale}
    if seat is None:
        return made
    seen = [it for it in now["units"] if it["seenBy"]]
    foes = [{key: it[key] for key in set(it) - PRIVATE} for it in seen if it["owner"] != 0]
    own = [it for it in seen if it["owner"] == 0]
    mines = [it for it in now["sources"] if it["type"] == "ngol"]
    view = {"units": own, "visibleEnemies": foes, "neutrals": mines}
    return made | {"eye": {"seat": 0, "view": view}}


def call(page, script, value):
    # Playwright's own encoding of a large value is slow.
    return page.evaluate(f"(text) => ({script})(JSON.parse(text))", json.dumps(value))


def pictures(page, scenes):
    return call(page, "(scenes) => scenes.map(draw)", scenes)


def test_every_kind_seat_and_state_has_a_picture_of_its_own(painter):
    things = [[]]
    for code, kind in KINDS.items():
        owners = [0, 1] if kind["race"] else [None]
        things += [[unit(1, code, owner)] for owner in owners]
        if kind["size"]:
            things.append([unit(1, code, 0, unfinished=True, hp=kind["hp"] // 2)])
    states = [{"load": {"gold": 10}}, {"load": {"lumber": 10}}, {"stunned": 3}, {"hp": 50}]
    things += [[unit(1, "hpea", 0, **state)] for state in states]
    things += [[unit(1, "hpea", seat)] for seat in (2, 3)]
    board = {"rows": 6, "cols": 6}
    drawn = pictures(painter, [scene(frame(it), scale=16, board=board) for it in things])
    assert len(set(drawn)) == len(things)


def test_the_legend_has_a_different_picture_for_every_kind_and_spell(painter):
    legend = painter.evaluate("""() => painter.legend.filter((it) => it.draw).map((entry) => {
        const pen = document.createElement("canvas").getContext("2d");
        pen.canvas.width = pen.canvas.height = 40;
        pen.scale(40, 40);
        entry.draw(pen, 40);
        return [entry.label, pen.canvas.toDataURL()];
    })""")
    names = {kind["name"] for kind in KINDS.values()} | set(API["spells"])
    plain = {name.lower().replace(" ", "") for name in names}
    shown = [it for label, it in legend if label.split("(")[0].lower().replace(" ", "") in plain]
    assert len(set(shown)) == len(KINDS) + len(API["spells"])


def test_a_seat_is_shown_the_blows_spells_and_deaths_in_its_sight(painter):
    units = [unit(1, "hpea", 0), unit(2, "Ofar", 1, 300), unit(3, "hfoo", 2, 500, 200)]
    before = frame([*units, unit(4, "hfoo", 2, -300)])
    events = [
        {},
        {"hits": [hit(2, 1)]},
        {"hits": [hit(2, 3)]},
        {"hits": [hit(2, 3, spell="chainlightning")]},
        {"casts": [{"by": 2, "spell": "earthquake", "at": {"x": 0, "y": 0}}]},
        {"deaths": [unit(4, "hfoo", 2, -300, by=[2])]},
    ]
    drawn = pictures(painter, [scene(frame(units, **it), before, seat=0) for it in events])
    assert len(set(drawn)) == len(events)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_is_out_of_sight_changes_a_seats_picture(painter, seed):
    def hidden(dice):
        angle, far = dice.uniform(0, math.tau), dice.uniform(1050, 1400)
        return round(far * math.cos(angle)), round(far * math.sin(angle))

    def world(dice):
        """Units 10 to 15 are out of sight. So was 3, a tick ago."""
        codes = "hrif", "ohun", "Ofar", "hgtw"
        others = [unit(n, dice.choice(codes), 2, *hidden(dice)) for n in range(10, 16)]
        own = unit(1, "hpea", 0, order={"do": "attack", "target": dice.randrange(10, 15)})
        seen = [own, unit(2, "ohun", 1, 800, order={"do": "attack", "target": dice.randrange(99)})]
        before = frame([*seen, unit(3, "hfoo", 1, *hidden(dice)), *others])
        *living, dead = others
        ids = [it["id"] for it in living]
        at = {"x": dead["x"], "y": dead["y"]}
        lightning = {"spell": "chainlightning"}
        hits = [hit(dice.choice(ids), 2), hit(2, dice.choice(ids)), hit(*dice.sample(ids, 2))]
        hits += [hit(10, dice.choice(ids), **lightning), hit(10, 3, **lightning)]
        casts = [{"by": 10, "spell": spell, "at": at} for spell in ("earthquake", "thunderclap")]
        stump = {"id": 9, "type": "tree", "x": dice.randrange(-9, 9) * CELL + 64, "y": -1472}
        now = [*seen, unit(3, "hfoo", 1, 0, 850), *living]
        return frame(now, hits, casts, [dead | {"by": [10]}], [stump]), before

    worlds = [world(random.Random(2 * seed + i)) for i in range(2)]
    first, second, *wholes = pictures(
        painter, [scene(*it, seat=seat) for seat in (0, None) for it in worlds]
    )
    assert first == second
    assert wholes[0] != wholes[1]


def test_what_was_drawn_before_leaves_no_trace(painter):
    stump = {"id": 9, "type": "tree", "x": 1216, "y": -1472}
    frames = [
        frame([unit(1, "hpea", 0, x, -900)], sources=[stump] * is_felled)
        for x, is_felled in [(900, False), (900, True), (-300, True), (1000, False)]
    ]
    scenes = [scene(it, seat=seat) for seat in (0, None) for it in frames]
    scenes += [scenes[1] | {"scale": scale} for scale in (6, 12)]
    on_one_board = "(all) => all.map((it) => draw({ ...it, board: all[0].board }))"
    assert call(painter, on_one_board, scenes) == pictures(painter, scenes)


@pytest.mark.parametrize(
    ("order", "seat", "says"),
    [
        ({"do": "attack", "target": 7002}, None, "attacking seat 1's Grunt"),
        ({"do": "attack", "target": 7003}, None, "attacking an Ogre"),
        ({"do": "attack", "target": 7003}, 0, "attacking something out of sight"),
        ({"do": "gather", "target": 7005}, 0, "gathering from a gold mine"),
        ({"do": "gather", "target": 7006}, 0, "gathering from a tree"),
        ({"do": "repair", "target": 7004}, 0, "building seat 0's Farm"),
        ({"do": "build", "code": "hbar", "x": 64, "y": 64}, 0, "going to build a Barracks"),
        ({"do": "cast", "spell": "thunderbolt", "target": 7002}, 0, "on seat 1's Grunt"),
    ],
)
def test_hover_names_a_target_and_not_its_id(painter, order, seat, says):
    units = [
        unit(1, "hpea", 0, order=order),
        unit(7002, "ogru", 1, 640, order={"do": "attack", "target": 1}),
        unit(7003, "nogr", None, 1400, 1400),
        unit(7004, "hhou", 0, -640, unfinished=True),
    ]
    shown = scene(frame(units, sources=[{"id": 7005, "type": "ngol", "x": 0, "y": 900}]), seat=seat)
    hover = "(scene) => [12, 17].map((x) => painter.describe([x, 11.6], scene))"
    own, grunt = call(painter, hover, shown)
    assert says in own
    assert "700" not in own
    assert "Grunt, of seat 1" in grunt
    assert ("attacking seat 0's Peasant" in grunt) == (seat is None)


@pytest.mark.parametrize(
    ("dead", "by", "marks"),
    [
        (("hfoo", 0), [1], ["battle"]),
        (("hfoo", 0), [2, 1], ["battle"]),
        (("hhou", 0), [1], ["raze"]),
        (("ngno", None), [1], []),
        (("hfoo", 0), [2], []),
        (("hhou", 0), [], []),
    ],
)
def test_only_a_death_at_a_seats_hands_marks_a_battle(painter, dead, by, marks):
    now = frame([unit(1, "ogru", 1), unit(2, "nogr", None)], deaths=[unit(3, *dead, by=by)])
    assert [it["kind"] for it in call(painter, "painter.happenings", now)] == marks
