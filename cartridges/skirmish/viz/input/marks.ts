// Draws what a person's seat adds to the board: the selection, orders, and what is being placed.
import * as art from "@leitai/viewer";
import { enlargement, footOf, isFar } from "../layout.ts";
import { building } from "../pictures/buildings.ts";
import { heightOf } from "../pictures/figures.ts";
import { flag } from "../pictures/scenery.ts";
import type { Stage } from "../snapshot.ts";
import type { Stamp } from "../sprites.ts";
import { drawOrders, goalOf } from "../units.ts";
import {
  cellOf,
  isBuilding,
  KINDS,
  middleOfCell,
  type Order,
  type Place,
  pointOf,
  type Unit,
} from "../world.ts";
import type { Site } from "./checks.ts";
import type { Commander } from "./commander.ts";

type Pen = CanvasRenderingContext2D;

const [CHOSEN, HOSTILE, ALLOWED] = ["#ffffff", "#ff6a4d", "#8fe07a"];

/** `trees` has the id of the tree in each cell. */
export function drawUnderfoot(
  pen: Pen,
  stamp: Stamp,
  stage: Stage,
  commander: Commander,
  trees: Map<number, number>,
): void {
  const {
    board,
    scale,
    seat = 0,
    snapshots: [now],
  } = stage;
  const { selection, waiting } = commander;
  const goal = (order: Order): art.Point | undefined => {
    const place = goalOf(order, now);
    if (place) return pointOf(place, board);
    const [cell] = [...trees].find(([, id]) => id === order.target) ?? [];
    return cell === undefined ? undefined : middleOfCell(cell, board);
  };
  for (const site of commander.planned) drawSite(pen, stamp, stage, site, CHOSEN);
  drawOrders(pen, stage, selection);
  for (const unit of selection) {
    ring(pen, unit, stage);
    const rally =
      waiting.findLast((order) => order.unit === unit.id && order.do === "rally") ?? unit.rally;
    if (rally) stamp(flag(seat), pointOf(rally as Place, board), enlargement(scale));
  }
  // Each waiting order is drawn from where the unit's one before it leads.
  const ends = new Map<number, art.Point>();
  for (const order of waiting) {
    const unit = now.units.get(order.unit);
    if (!unit || order.do === "train") continue;
    const from = ends.get(unit.id) ?? footOf(unit, stage);
    const to = goal(order) ?? from;
    const color = order.do === "attack" || order.do === "cast" ? HOSTILE : ALLOWED;
    art.line(pen, [from, to], `${color}b0`, 1.5 / scale);
    circle(pen, to, 6 / scale, color, scale);
    if (!isBuilding(unit)) ends.set(unit.id, to);
  }
}

/** Flags each rival's start, which every seat is told, until the seat has been there. */
export function drawStarts(
  stamp: Stamp,
  { board, scale, snapshots: [now] }: Stage,
  starts: Place[],
): void {
  for (const [seat, start] of starts.entries()) {
    if (!now.sight?.ever[cellOf(start, board)])
      stamp(flag(seat), pointOf(start, board), enlargement(scale));
  }
}

function ring(pen: Pen, unit: Unit, stage: Stage): void {
  const [[x, y], { size }, { scale }] = [footOf(unit, stage), KINDS[unit.type], stage];
  const radius = enlargement(scale) * (isFar(scale) ? 0.62 : 0.46 * heightOf(unit.type));
  pen.beginPath();
  if (size) pen.roundRect(x - size / 2, y - size / 2, size, size, 0.2);
  else pen.ellipse(x, y, radius, radius * (isFar(scale) ? 1 : 0.55), 0, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: CHOSEN, lineWidth: 2 / scale }).stroke();
}

function drawSite(
  pen: Pen,
  stamp: Stamp,
  { board, scale, seat = 0 }: Stage,
  site: Site,
  color: string,
): void {
  const [[x, y], { size }] = [pointOf(site, board), KINDS[site.type]];
  pen.globalAlpha = 0.5;
  stamp(building(site.type, seat), [x, y]);
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.rect(x - size / 2, y - size / 2, size, size);
  Object.assign(pen, { fillStyle: `${color}30` }).fill();
  Object.assign(pen, { strokeStyle: color, lineWidth: 1.5 / scale }).stroke();
}

/** A building that is being placed. One that cannot go there is crossed out. */
export function drawGhost(
  pen: Pen,
  stamp: Stamp,
  stage: Stage,
  site: Site,
  isBlocked: boolean,
): void {
  drawSite(pen, stamp, stage, site, isBlocked ? HOSTILE : ALLOWED);
  if (isBlocked) art.cross(pen, pointOf(site, stage.board), 0.5, HOSTILE);
}

function circle(pen: Pen, at: art.Point, radius: number, color: string, scale: number): void {
  pen.beginPath();
  art.trace(pen, "circle", at, radius);
  Object.assign(pen, { strokeStyle: color, lineWidth: 2 / scale }).stroke();
}

/** Where an attack or a spell is being aimed. `radius` is that of its effect, in cells. */
export function drawAim(pen: Pen, at: art.Point, radius: number, scale: number): void {
  circle(pen, at, radius || 12 / scale, HOSTILE, scale);
}
