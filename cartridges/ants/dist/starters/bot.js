// A first Ants bot: it gathers and explores, and attacks once it has a few ants.
import { play } from "leitai";

/**
 * @typedef {object} View
 * @property {number[]} size
 * @property {number[][]} mine
 * @property {number[]} ids
 * @property {number[][]} foes
 * @property {number[][]} food
 * @property {number[][]} hills
 * @property {{rle: number[]}} water
 * @property {{rle: number[]}} vis
 */

const ARMY = 4;
const STALE_TICKS = 60;
const MOVES = { N: [-1, 0], E: [0, 1], S: [1, 0], W: [0, -1] };

/** By cell: the tick until which it is not worth another look. @type {number[]} */
const freshUntil = [];
/** @type {Set<number>} */
const enemyHills = new Set();

/** @param {number[]} runs */
const unpack = (runs) => runs.flatMap((value, i) => (i % 2 ? [] : Array(runs[i + 1]).fill(value)));

/** @param {import("leitai").Turn<View>} turn */
function onTick({ tick, view }) {
  const [rows, cols] = view.size;
  /** A cell is its place in row-major order. @param {number[]} place */
  const cellAt = ([row, col]) => ((row + rows) % rows) * cols + ((col + cols) % cols);
  /** @type {(cell: number, by: number[]) => number} */
  const step = (cell, [dr, dc]) => cellAt([Math.floor(cell / cols) + dr, (cell % cols) + dc]);

  const blocked = unpack(view.water.rle);
  let goals = view.food.map(cellAt);
  for (const [cell, isSeen] of unpack(view.vis.rle).entries()) {
    if (isSeen) {
      freshUntil[cell] = tick + STALE_TICKS;
      enemyHills.delete(cell);
    } else if (!blocked[cell] && tick >= (freshUntil[cell] ?? 0)) goals.push(cell);
  }
  for (const hill of view.hills) if (hill[2] !== 0) enemyHills.add(cellAt(hill));
  if (view.mine.length < ARMY) {
    for (const foe of view.foes.map(cellAt)) {
      for (let i = 0; i < 25; i++) blocked[step(foe, [Math.floor(i / 5) - 2, (i % 5) - 2])] = 1;
    }
  } else if (enemyHills.size > 0) goals = [...enemyHills];

  // A map goes on to the keys that are added while it is walked, so this is breadth first.
  const toGoal = new Map(goals.map((cell) => [cell, 0]));
  for (const [cell, steps] of toGoal) {
    for (const next of Object.values(MOVES).map((by) => step(cell, by))) {
      if (!blocked[next] && !toGoal.has(next)) toGoal.set(next, steps + 1);
    }
  }

  // Two ants in one cell both die, and one that is sent into food stays where it is.
  for (const place of [...view.mine, ...view.food]) blocked[cellAt(place)] = 1;
  return view.mine.map(cellAt).map((ant) => {
    for (const [move, by] of Object.entries(MOVES)) {
      const next = step(ant, by);
      if (!blocked[next] && (toGoal.get(next) ?? Infinity) < (toGoal.get(ant) ?? Infinity)) {
        [blocked[ant], blocked[next]] = [0, 1];
        return move;
      }
    }
    return "-";
  });
}

await play({ onTick });
