"""How a person's ants follow their orders, on seeded random boards."""

import pytest

from leitai_authoring.game.build.viewer import _bundle
from tests.support.command import ROOT

pytestmark = pytest.mark.slow

VIZ = ROOT / "cartridges/ants/viz"
# It returns the faults. All the board is in sight, and the food stays, as an obstacle.
TRIAL = """
import { Colony } from "%(viz)s/colony.ts";
import { KnownMap } from "%(viz)s/known_map.ts";

const STEPS = { N: [-1, 0], E: [0, 1], S: [1, 0], W: [0, -1], "-": [0, 0] };
globalThis.trial = (seed) => {
  const below = (n) => (seed = (seed * 48271) %% 2147483647) %% n;
  const [rows, cols] = [6 + below(8), 6 + below(8)];
  const map = new KnownMap({ rows, cols, players: 2 });
  const colony = new Colony(map);
  const kinds = Array.from({ length: rows * cols }, () => "wwwfaaa............"[below(19)]);
  const cellsOf = (kind) => kinds.flatMap((it, cell) => (it === kind ? [cell] : []));
  const water = { rle: kinds.flatMap((it) => [Number(it === "w"), 1]) };
  const vis = { rle: [1, kinds.length] };
  const food = cellsOf("f").map((it) => map.cellAt(it));
  let cells = cellsOf("a");
  const faults = [];
  for (let tick = 0; tick < 100; tick++) {
    const mine = cells.toSorted((a, b) => a - b).map((it) => map.cellAt(it));
    const [view, known] = [{ mine, food, hills: [], water, vis }, new Set(colony.ants)];
    map.see(view);
    colony.see(view);
    if (tick && !colony.ants.every((ant) => known.has(ant))) faults.push("an ant was mistaken");
    const goal = tick < 20 ? below(kinds.length) : undefined;
    for (const ant of goal === undefined ? [] : colony.ants) if (!below(4)) ant.goal = goal;
    const moves = colony.move();
    cells = mine.map(([row, col], n) => {
      const [down, across] = STEPS[moves[n]];
      return map.indexOf([(row + down + rows) %% rows, (col + across + cols) %% cols]);
    });
    if (new Set(cells).size < cells.length) faults.push("two ants met");
    if (cells.some((cell) => "wf".includes(kinds[cell]))) faults.push("an ant was blocked");
    if (tick === 99 && moves.some((move) => move !== "-")) faults.push("an ant never settled");
  }
  return faults;
};
"""


def test_ants_never_meet_or_walk_into_anything_and_they_settle(page, tmp_path):
    (tmp_path / "trial.ts").write_text(TRIAL % {"viz": VIZ.as_posix()})
    alias = f"--alias:@leitai/viewer={ROOT}/viewer/src/painter.ts"
    page.add_script_tag(content=_bundle(tmp_path / "trial.ts", "--format=iife", alias))
    faults = page.evaluate("(seeds) => seeds.map(trial)", [*range(1000, 1020)])
    assert {seed: set(found) for seed, found in enumerate(faults, 1000) if found} == {}
