// The pictures of units and buildings, for the board and for the legend.
import * as art from "@leitai/viewer";
import { CELL, type Unit } from "./world.ts";

const SHAPES: Record<string, art.Shape> = {
  worker: "circle",
  spearman: "square",
  slinger: "triangle",
  cavalry: "diamond",
};
export const UNIT_TYPES = Object.keys(SHAPES);
const LETTERS: Record<string, string> = {
  hall: "H",
  house: "",
  storehouse: "S",
  farmstead: "F",
  field: "",
  barracks: "B",
  stable: "C",
  tower: "T",
};
export const BUILDING_TYPES = Object.keys(LETTERS);
const LOADS: Record<string, string> = { food: "#c2455a", wood: "#6b4423", stone: "#e4e4dc" };

export const BARS = { health: "#6fd36f", hurt: "#f0563f", control: "#d9a7ff", work: "#f2f2f2" };
export const HIT = "#ff3b2e";

export function drawUnit(
  pen: CanvasRenderingContext2D,
  { type, owner, load, rank }: Pick<Unit, "type" | "owner" | "load" | "rank">,
  at: art.Point,
  radius: number,
  edge = art.BACKDROP,
): void {
  const size = radius * (type === "worker" ? 0.8 : type === "cavalry" ? 1.2 : 1);
  pen.beginPath();
  art.trace(pen, SHAPES[type] ?? "hexagon", at, size);
  Object.assign(pen, { strokeStyle: edge, lineWidth: radius * 0.5, lineJoin: "round" }).stroke();
  Object.assign(pen, { fillStyle: art.seatColor(owner) }).fill();
  const carried = LOADS[Object.keys(load ?? {})[0]];
  if (!carried && !rank) return;
  pen.beginPath();
  art.trace(pen, rank ? "star" : "circle", at, radius * 0.36);
  Object.assign(pen, { fillStyle: rank ? art.BACKDROP : carried }).fill();
}

/** `size` is in metres. */
export function drawBuilding(
  pen: CanvasRenderingContext2D,
  { type, owner, unfinished }: Pick<Unit, "type" | "owner" | "unfinished">,
  [x, y]: art.Point,
  size: number[],
  scale: number,
): void {
  const [width, height] = size.map((metres) => metres / CELL);
  const [left, top, color] = [x - width / 2, y - height / 2, art.seatColor(owner)];
  pen.save();
  pen.globalAlpha = unfinished ? 0.3 : 1;
  if (type === "field") {
    Object.assign(pen, { fillStyle: "#7d7140" }).fillRect(left, top, width, height);
    pen.fillStyle = "#685c32";
    for (let row = 1; row < 11; row += 2) {
      pen.fillRect(left, top + (height * row) / 11, width, height / 11);
    }
  } else {
    // A roof, with one slope in shade. It is darker than the units, so that they stand out.
    Object.assign(pen, { fillStyle: color }).fillRect(left, top, width, height);
    Object.assign(pen, { fillStyle: "#0005" }).fillRect(left, top, width, height);
    Object.assign(pen, { fillStyle: "#0003" }).fillRect(left, y, width, height / 2);
  }
  pen.globalAlpha = type === "field" ? 0.6 : 1;
  pen.setLineDash(unfinished ? [3 / scale, 3 / scale] : []);
  Object.assign(pen, { strokeStyle: color, lineWidth: 1.2 / scale });
  pen.strokeRect(left, top, width, height);
  pen.restore();
  const letterHeight = Math.min(0.7 * height, 26 / scale);
  if (LETTERS[type] && letterHeight * scale >= 6)
    art.label(pen, LETTERS[type], [x, y], letterHeight);
}

/** A bar whose bottom middle is at that point. */
export function drawBar(
  pen: CanvasRenderingContext2D,
  [x, y]: art.Point,
  [width, height]: art.Point,
  share: number,
  color: string,
): void {
  pen.fillStyle = art.BACKDROP;
  pen.fillRect(x - width / 2, y - height, width, height);
  pen.fillStyle = color;
  pen.fillRect(x - width / 2, y - height, width * Math.min(1, share), height);
}
