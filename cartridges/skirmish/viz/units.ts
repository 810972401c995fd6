// Draws mines, buildings and units, with their bars and the orders of a seat's own.
import * as art from "@leitai/viewer";
import { enlargement, footOf, isFar, topOf } from "./layout.ts";
import type { Picture } from "./pictures/brush.ts";
import { building, STAGES } from "./pictures/buildings.ts";
import { figure, type Pose, token } from "./pictures/figures.ts";
import { fire, mine, sleep, stars } from "./pictures/scenery.ts";
import type { Snapshot, Stage } from "./snapshot.ts";
import type { Stamp } from "./sprites.ts";
import {
  areFoes,
  cellsUnder,
  gap,
  healthOf,
  isBuilding,
  isWorker,
  KINDS,
  least,
  middleOfCell,
  type Order,
  type Place,
  placeAt,
  pointOf,
  RULES,
  terrainOf,
  type Unit,
} from "./world.ts";

type Pen = CanvasRenderingContext2D;

const MINES = [mine(false), mine(true)];
const FIRES = [fire(0), fire(1)];
export const BAR_COLORS = {
  well: "#8fe07a",
  hurt: "#ff5a3c",
  lost: "#ffffff",
  mana: "#8f9bff",
  work: "#e8dcc0",
};

/** What is drawn for each unit of the latest snapshot, from the back to the front. */
const appearances = art.once((now: Snapshot, stage: Stage) => {
  // A hero goes in front, or it would be lost in a crowd.
  const rank = ({ type }: Unit) => Number(KINDS[type].role === "hero");
  const units = [...now.units.values()].sort((a, b) => rank(a) - rank(b) || a.y - b.y);
  const [strikers, lost] = [new Set<number>(), new Map<number, number>()];
  for (const { from, target, damage, spell } of now.blows) {
    if (from && !spell) strikers.add(from.id);
    lost.set(target.id, (lost.get(target.id) ?? 0) + damage);
  }
  for (const { by } of now.casts) if (by) strikers.add(by.id);
  const walkers = units
    .filter((unit) => !isBuilding(unit))
    .map((unit) => {
      const [was, earlier] = [1, 2].map((age) => stage.snapshots[age]?.units.get(unit.id) ?? unit);
      const isWalking = Math.hypot(unit.x - was.x, unit.y - was.y) > KINDS[unit.type].speed / 3;
      const goal = isWalking ? { x: 2 * unit.x - earlier.x } : attentionOf(unit, now, units, stage);
      // Taken from the position, since a snapshot does not say which tick it is.
      const beat = Math.floor((Math.abs(unit.x) + Math.abs(unit.y)) / 90) % 2;
      const isWorking = !isWalking && isWorker(unit) && isSwinging(unit, now);
      const pose: Pose =
        strikers.has(unit.id) || isWorking ? "strike" : isWalking && beat ? "stride" : "stand";
      const load = unit.load && (unit.load.gold ? "gold" : "lumber");
      // With nothing to look at, a unit faces the middle of the board.
      const facesLeft = (goal?.x ?? 0) < unit.x;
      return { unit, picture: figure(unit.type, unit.owner, { pose, facesLeft, load }) };
    });
  return { buildings: units.filter(isBuilding), walkers, lost };
});

/** What a unit that stands still is looking at. */
function attentionOf(unit: Unit, now: Snapshot, units: Unit[], stage: Stage): Place | undefined {
  const struck = now.blows.find(({ from }) => from?.id === unit.id)?.target;
  const target = struck ?? (unit.order && goalOf({ ...unit.order, x: undefined }, now));
  if (target || unit.asleep || isWorker(unit))
    return target ?? treeBeside(unit, now, stage) ?? behind(unit, stage);
  const near = units.filter(
    ({ x, y }) => Math.abs(x - unit.x) < RULES.notice && Math.abs(y - unit.y) < RULES.notice,
  );
  return least(near, (other) =>
    areFoes(unit, other) ? gap(unit, other) : Number.POSITIVE_INFINITY,
  );
}

/** An order names a tree only by its id, so a worker is taken to chop the nearest. */
function treeBeside(unit: Unit, { felled }: Snapshot, { board }: Stage): Place | undefined {
  const cells = unit.order?.do === "gather" ? cellsUnder(unit, 3, board) : [];
  const trees = cells.filter((cell) => terrainOf(board)[cell] === "T" && !felled.has(cell));
  const places = trees.map((cell) => placeAt(middleOfCell(cell, board), board));
  return least(places, (place) => gap(place, unit));
}

/** The way that it last walked, if it has just stopped. */
function behind(unit: Unit, { snapshots }: Stage): Place | undefined {
  const was = snapshots.at(-1)?.units.get(unit.id);
  return was && was.x !== unit.x ? { x: 2 * unit.x - was.x, y: unit.y } : undefined;
}

/** Whether a worker's tool is down, as it is on every other pair of ticks while it works. */
function isSwinging({ order, worked = 0 }: Unit, now: Snapshot): boolean {
  const site = order?.do === "repair" ? now.units.get(order.target ?? 0) : undefined;
  return (site?.worked ?? worked) % 4 >= 2;
}

/** Where an order leads, if the snapshot holds that. */
export function goalOf({ x, y, target }: Order, { units, mines }: Snapshot): Place | undefined {
  if (x !== undefined && y !== undefined) return { x, y };
  return units.get(target ?? 0) ?? mines.find(({ id }) => id === target);
}

function buildingPicture(unit: Unit): Picture {
  // A rival's progress is not in a seat's view, but its hit points grow with it.
  const done = unit.progress === undefined ? healthOf(unit) : unit.progress / 100;
  const stage = unit.unfinished ? Math.min(STAGES - 1, Math.floor(done * STAGES)) : undefined;
  return building(unit.type, unit.owner ?? 0, stage);
}

/** Draws what does not move: mines, buildings, and whatever is remembered. */
export function drawSites(pen: Pen, stamp: Stamp, stage: Stage): void {
  const {
    board,
    scale,
    snapshots: [now],
  } = stage;
  for (const each of now.mines) {
    pen.globalAlpha = each.gold === undefined ? 0.6 : 1;
    stamp(MINES[each.gold === 0 ? 1 : 0], pointOf(each, board));
  }
  pen.globalAlpha = 0.55;
  for (const unit of now.remembered ?? []) {
    if (isBuilding(unit)) stamp(buildingPicture(unit), pointOf(unit, board));
    else
      stamp(
        (isFar(scale) ? token : figure)(unit.type, unit.owner),
        pointOf(unit, board),
        enlargement(scale),
      );
  }
  pen.globalAlpha = 1;
  for (const unit of appearances(now, stage).buildings) {
    const [[x, y], side] = [pointOf(unit, board), KINDS[unit.type].size];
    stamp(buildingPicture(unit), [x, y]);
    const flames = unit.unfinished ? 0 : Math.ceil((0.6 - healthOf(unit)) * 5);
    for (let i = 0; i < flames; i++) {
      const flicker = (i + Math.floor(stage.progress * 2)) % 2;
      stamp(FIRES[flicker], [x + side * [-0.24, 0.26, 0.02][i], y + side * [0, 0.14, -0.2][i]]);
    }
  }
}

export function drawWalkers(stamp: Stamp, stage: Stage): void {
  const {
    scale,
    snapshots: [now],
  } = stage;
  const [size, { walkers }] = [enlargement(scale), appearances(now, stage)];
  for (const { unit, picture } of walkers) {
    const [x, y] = footOf(unit, stage);
    stamp(isFar(scale) ? token(unit.type, unit.owner) : picture, [x, y], size);
    const sign = unit.stunned ? stars : unit.asleep && scale > 14 && sleep;
    if (sign) stamp(sign, [x, y - topOf(unit, scale) * 0.9], size);
  }
}

/** Health shows only once some is lost, with this tick's loss in white. `chosen` always have it. */
export function drawBars(pen: Pen, stage: Stage, chosen: ReadonlySet<number>): void {
  const {
    scale,
    snapshots: [now],
  } = stage;
  const { lost } = appearances(now, stage);
  const { a: density, e, f } = pen.getTransform();
  const edge = Math.max(1, Math.round(density / scale));
  const height = Math.round(Math.max(scale < 14 ? 1 : 2, Math.min(5, scale * 0.07)) * edge);
  pen.save();
  pen.resetTransform();
  for (const unit of now.units.values()) {
    const [kind, health] = [KINDS[unit.type], healthOf(unit)];
    // From afar, a bar over every scratched unit would hide the army.
    const isHurt = health < (scale < 14 && !kind.size ? 0.6 : 0.97) && !unit.unfinished;
    const showsHealth = isHurt || chosen.has(unit.id) || (lost.has(unit.id) && scale >= 14);
    if (!showsHealth && unit.progress === undefined && unit.mana === undefined) continue;
    if (isFar(scale) && !kind.size) continue;
    const [x, y] = footOf(unit, stage);
    const width = Math.round((kind.size * 0.7 || 0.56 * topOf(unit, scale)) * density);
    const left = Math.round(x * density + e - width / 2);
    let top = Math.round((y - topOf(unit, scale)) * density + f) - height;
    const bar = (...parts: [share: number, color: string][]) => {
      pen.fillStyle = "#14110ed0";
      pen.fillRect(left - edge, top - edge, width + 2 * edge, height + 2 * edge);
      for (const [share, color] of parts) {
        pen.fillStyle = color;
        pen.fillRect(left, top, Math.ceil(width * Math.min(1, share)), height);
      }
      top -= height + edge;
    };
    if (unit.mana !== undefined && scale >= 14) bar([unit.mana / kind.mana, BAR_COLORS.mana]);
    if (showsHealth) {
      const before = health + (lost.get(unit.id) ?? 0) / (unit.hpMax ?? kind.hp);
      bar([before, BAR_COLORS.lost], [health, health > 0.35 ? BAR_COLORS.well : BAR_COLORS.hurt]);
    }
    top = Math.round((y + kind.size / 2) * density + f) - height;
    if (unit.progress !== undefined) bar([unit.progress / 100, BAR_COLORS.work]);
  }
  pen.restore();
}

/** Where each of a seat's own units is going, but for the daily round of its workers. */
export function drawOrders(pen: Pen, stage: Stage, units: Iterable<Unit>): void {
  const {
    board,
    scale,
    snapshots: [now],
  } = stage;
  for (const unit of units) {
    const goal = unit.order && unit.order.do !== "gather" && goalOf(unit.order, now);
    const color = unit.order?.do === "attack" ? "#ff9b7d50" : "#ffffff40";
    if (goal) art.line(pen, [footOf(unit, stage), pointOf(goal, board)], color, 1 / scale);
  }
}
