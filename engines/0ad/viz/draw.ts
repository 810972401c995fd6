// Draws the whole board, layer by layer.
import * as art from "@leitai/viewer";
import { drawFog, drawResources, drawTerrain } from "./ground.ts";
import { BARS, drawBar, drawBuilding, drawUnit, HIT } from "./pieces.ts";
import { placeOf, type Stage, unitRadius } from "./stage.ts";
import { CELL, clashes, pointOf, sizeOf, type Unit } from "./world.ts";

// A view does not give a rival's full hit points, so these are the rules page's.
const FULL_HP: Record<string, number> = {
  worker: 25,
  spearman: 100,
  slinger: 50,
  cavalry: 100,
  hall: 3300,
  house: 1320,
  storehouse: 880,
  farmstead: 990,
  field: 275,
  barracks: 2200,
  stable: 2200,
  tower: 440,
};

export function drawStage(pen: CanvasRenderingContext2D, stage: Stage): void {
  const { map, scale, units, before } = stage;
  const radius = unitRadius(scale);
  drawTerrain(pen, map);
  if (stage.isFogged) drawFog(pen, stage);
  drawResources(pen, stage.resources, scale);
  for (const unit of units) {
    const size = sizeOf(unit, map);
    if (size) drawBuilding(pen, unit, pointOf(unit), size, scale);
  }
  if (stage.seat !== undefined) drawWalks(pen, stage);
  for (const dead of stage.fallen) {
    art.cross(pen, pointOf(dead), (sizeOf(dead, map)?.[1] ?? 0) / CELL / 3 || 1.3 * radius, HIT);
  }
  for (const [unit, target] of clashes(units, map)) {
    const ends = [placeOf(unit, stage), placeOf(target, stage)];
    art.line(pen, ends, `${art.seatColor(unit.owner)}90`, 1 / scale);
  }
  for (const unit of units) {
    if (sizeOf(unit, map)) continue;
    const wasHit = unit.hp < (before.get(unit.id)?.hp ?? 0);
    drawUnit(pen, unit, placeOf(unit, stage), radius, wasHit ? HIT : undefined);
  }
  for (const unit of units) drawBars(pen, unit, stage);
}

/** A faint line to where each of the seat's units has been sent. */
function drawWalks(pen: CanvasRenderingContext2D, stage: Stage): void {
  for (const unit of stage.units) {
    const { x, y } = unit.order ?? {};
    if (x === undefined || y === undefined) continue;
    art.line(pen, [placeOf(unit, stage), pointOf({ x, y })], "#ffffff28", 1 / stage.scale);
  }
}

function drawBars(pen: CanvasRenderingContext2D, unit: Unit, stage: Stage): void {
  const { scale } = stage;
  const health = unit.hp / (unit.hpMax ?? FULL_HP[unit.type] ?? unit.hp);
  const bars: [share: number, color: string][] = [];
  if (unit.progress !== undefined) bars.push([unit.progress / 100, BARS.work]);
  if (health < 1 && !unit.unfinished) bars.push([health, health > 0.35 ? BARS.health : BARS.hurt]);
  if (unit.control !== undefined) bars.push([unit.control / 100, BARS.control]);
  const [x, y] = placeOf(unit, stage);
  const side = 2.6 * unitRadius(scale);
  const [width, height] = sizeOf(unit, stage.map)?.map((it) => it / CELL) ?? [side, side];
  const thickness = (scale > 10 ? 3 : 2) / scale;
  for (const [row, [share, color]] of bars.entries()) {
    const bottom = y - height / 2 - (row + 0.5) * thickness;
    drawBar(pen, [x, bottom], [width, thickness], share, color);
  }
}
