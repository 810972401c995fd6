// Where a unit is drawn and how large, and so what is under the pointer.
import type * as art from "@leitai/viewer";
import { riseOf } from "./pictures/buildings.ts";
import { heightOf } from "./pictures/figures.ts";
import type { Stage } from "./snapshot.ts";
import {
  type Body,
  isBuilding,
  KINDS,
  least,
  pointOf,
  RULES,
  type Source,
  terrainOf,
  type Unit,
} from "./world.ts";

/** Whether units are too small for figures, and are drawn as tokens. */
export const isFar = (scale: number): boolean => scale < 4.5;

/** How many times its true size a unit is drawn, so that it can still be made out from afar. */
export function enlargement(scale: number): number {
  return isFar(scale)
    ? Math.min(3.8, 11.5 / scale)
    : Math.max(1, Math.min(15 + scale * 0.4, 9 + scale * 1.1) / scale);
}

/** Where a unit stands, part of the way from where it was. */
export function footOf(body: Body, { board, snapshots, progress }: Stage): art.Point {
  const now = snapshots[0].units.get(body.id);
  if (!now) return pointOf(body, board);
  const was = snapshots[1]?.units.get(body.id) ?? now;
  return pointOf(
    { x: was.x + (now.x - was.x) * progress, y: was.y + (now.y - was.y) * progress },
    board,
  );
}

/** How far its picture rises above its foot. */
export function topOf(body: Body, scale: number): number {
  if (isBuilding(body)) return riseOf(body.type);
  return enlargement(scale) * (isFar(scale) ? 0.55 : heightOf(body.type));
}

/** The middle of its picture, where blows land. */
export function middleOf(body: Body, stage: Stage): art.Point {
  const [x, y] = footOf(body, stage);
  return [x, isBuilding(body) || isFar(stage.scale) ? y : y - 0.42 * topOf(body, stage.scale)];
}

/** The unit at a point, or within `slack` pixels of it; or else the building. */
export function unitAt(
  [x, y]: art.Point,
  stage: Stage,
  slack = 3,
  counts = (_: Unit) => true,
): Unit | undefined {
  const {
    scale,
    snapshots: [{ units, remembered = [] }],
  } = stage;
  return least([...units.values(), ...remembered].filter(counts), (unit) => {
    const [[across, down], top] = [middleOf(unit, stage), topOf(unit, scale)];
    const [dx, dy, half] = [x - across, y - down, KINDS[unit.type].size / 2];
    const away = Math.hypot(dx * 1.3, dy);
    if (!half)
      return away < top * (isFar(scale) ? 1 : 0.58) + slack / scale
        ? away
        : Number.POSITIVE_INFINITY;
    const isOn = Math.abs(dx) <= half && dy <= half && -dy <= Math.max(half, top);
    return isOn ? 1000 + away : Number.POSITIVE_INFINITY;
  });
}

export function mineAt([x, y]: art.Point, { board, snapshots }: Stage): Source | undefined {
  return snapshots[0].mines.find((mine) => {
    const [across, down] = pointOf(mine, board);
    return Math.max(Math.abs(x - across), Math.abs(y - down)) <= RULES.mine_size / 2;
  });
}

/** The cell of the tree at a point. A crown overhangs the cell above its own. */
export function treeAt([x, y]: art.Point, { board, snapshots }: Stage): number | undefined {
  if (x < 0 || x >= board.cols) return undefined;
  const cells = [y, y + 0.5].map((down) => Math.floor(down) * board.cols + Math.floor(x));
  return cells.find((cell) => terrainOf(board)[cell] === "T" && !snapshots[0].felled.has(cell));
}
