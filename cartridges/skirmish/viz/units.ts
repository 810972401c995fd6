// Draws units and buildings: a shape for each role, a colour for each seat, and health bars.
import * as art from "@leitai/viewer";
import { byId, colorOf, KINDS, placeOf, pointOf, type Scene, type Unit } from "./world.ts";

type Pen = CanvasRenderingContext2D;

const LOOKS: Record<string, [art.Shape, number]> = {
  worker: ["circle", 0.2],
  melee: ["square", 0.27],
  ranged: ["triangle", 0.27],
  hero: ["star", 0.42],
  creep: ["diamond", 0.3],
};

export function radiusOf(unit: Pick<Unit, "type">, scale: number): number {
  const { size, role } = KINDS[unit.type];
  return size / 2 || LOOKS[role][1] * Math.max(1, Math.min(2.5, 14 / scale));
}

export function drawUnits(pen: Pen, scene: Scene, units: Unit[]): void {
  const { scale } = scene;
  const isBuilding = (unit: Unit) => KINDS[unit.type].size > 0;
  for (const unit of units.filter(isBuilding)) drawBuilding(pen, unit, placeOf(unit, scene), scale);
  if (scene.eye) drawOrders(pen, scene, units);
  for (const unit of units.filter((each) => !isBuilding(each))) {
    drawWalker(pen, unit, placeOf(unit, scene), scale);
  }
  for (const unit of scale > 4 ? units : []) drawBars(pen, unit, placeOf(unit, scene), scale);
}

function drawBuilding(pen: Pen, unit: Unit, [x, y]: art.Point, scale: number): void {
  const { size, name, role } = KINDS[unit.type];
  const half = size / 2 - 0.12;
  pen.beginPath();
  pen.roundRect(x - half, y - half, 2 * half, 2 * half, role === "tower" ? half : 0.25);
  Object.assign(pen, { fillStyle: colorOf(unit) + (unit.unfinished ? "20" : "60") }).fill();
  pen.setLineDash(unit.unfinished ? [0.3, 0.2] : []);
  Object.assign(pen, { strokeStyle: colorOf(unit), lineWidth: Math.max(0.1, 1 / scale) }).stroke();
  pen.setLineDash([]);
  const words = scale > 22 ? name.split(" ") : [role[0].toUpperCase()];
  const height = scale > 22 ? 0.45 : Math.min(1.5, size * 0.55);
  for (const [i, word] of scale > 4 ? words.entries() : []) {
    art.label(pen, word, [x, y + (i - (words.length - 1) / 2) * height * 1.1], height);
  }
}

function drawWalker(pen: Pen, unit: Unit, [x, y]: art.Point, scale: number): void {
  const radius = radiusOf(unit, scale);
  pen.globalAlpha = unit.asleep ? 0.55 : 1;
  pen.beginPath();
  art.trace(pen, LOOKS[KINDS[unit.type].role][0], [x, y], radius);
  Object.assign(pen, { strokeStyle: art.BACKDROP, lineWidth: Math.min(0.15, 2 / scale) }).stroke();
  Object.assign(pen, { fillStyle: colorOf(unit) }).fill();
  pen.globalAlpha = 1;
  if (scale <= 14) return;
  if (unit.load) {
    pen.fillStyle = unit.load.gold ? "#ffe14d" : "#5c3a14";
    pen.fillRect(x - radius / 2, y - radius / 2, radius, radius);
  }
  if (unit.stunned) art.label(pen, "stunned", [x, y + radius + 9 / scale], 10 / scale);
}

function drawBars(pen: Pen, unit: Unit, [x, y]: art.Point, scale: number): void {
  const kind = KINDS[unit.type];
  const radius = radiusOf(unit, scale);
  const width = kind.size ? kind.size - 0.4 : 2.8 * radius;
  const height = Math.max(0.1, 2 / scale);
  let top = y - radius * (kind.size ? 1 : 1.4) - 1.6 * height;
  const bar = (share: number, color: string) => {
    Object.assign(pen, { fillStyle: "#000c" }).fillRect(x - width / 2, top, width, height);
    pen.fillStyle = color;
    pen.fillRect(x - width / 2, top, width * Math.min(1, share), height);
    top -= height * 1.3;
  };
  const health = unit.hp / (unit.hpMax ?? kind.hp);
  if (health < 1) bar(health, health > 0.35 ? "#c8f7c0" : "#ff5a3c");
  if (unit.mana !== undefined && kind.mana) bar(unit.mana / kind.mana, "#8f9bff");
  top = y + radius - 0.45;
  if (unit.progress !== undefined) bar(unit.progress / 100, "#ffffffb0");
}

/** Where each of a seat's own units is going, but for the daily round of its workers. */
function drawOrders(pen: Pen, scene: Scene, units: Unit[]): void {
  pen.setLineDash([3 / scene.scale, 4 / scene.scale]);
  for (const unit of units) {
    const { x, y, target, do: command } = unit.order ?? {};
    const goal = x !== undefined && y !== undefined ? { x, y } : byId(scene.frame).get(target ?? 0);
    if (!goal || command === "gather") continue;
    const ends = [placeOf(unit, scene), pointOf(goal, scene.board)];
    art.line(pen, ends, command === "attack" ? "#ff9b7d70" : "#ffffff50", 1 / scene.scale);
  }
  pen.setLineDash([]);
}
