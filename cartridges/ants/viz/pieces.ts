// Draws the ground, ants, food and hills, for a replay and for a person who plays.
import * as art from "@leitai/viewer";
import type { Board, Cell } from "./frame.ts";

type Pen = CanvasRenderingContext2D;

const [LAND, WATER, FOOD] = [0x3d362eff, 0x16334fff, "#d9f2b4"];

export const size = (board: Board): art.Point => [board.cols, board.rows];
export const centre = ([row, col]: readonly number[]): art.Point => [col + 0.5, row + 0.5];
export const isAt = (a: Cell, b: Cell) => a[0] === b[0] && a[1] === b[1];
export const hillRadius = (scale: number) => Math.max(0.85, 5 / scale);

export function groundImage(board: Board, runs: number[]): OffscreenCanvas {
  const water = art.unpack(runs, board.rows * board.cols);
  return art.cellImage(size(board), (cell) => (water[cell] ? WATER : LAND));
}

/** That share of the way from one cell to another, the short way round. */
export function between(board: Board, from: Cell, to: Cell, share: number): art.Point {
  const along = (axis: number, side: number) => {
    const gap = to[axis] - from[axis];
    return from[axis] + (gap - side * Math.round(gap / side)) * share;
  };
  return centre([along(0, board.rows), along(1, board.cols)]);
}

export function ring(pen: Pen, at: art.Point, radius: number, color: string, width: number): void {
  pen.beginPath();
  art.trace(pen, "circle", at, radius);
  Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke();
}

export function drawHill(pen: Pen, at: Cell, seat: number, scale: number): void {
  ring(pen, centre(at), hillRadius(scale), art.seatColor(seat), hillRadius(scale) / 3);
  Object.assign(pen, { fillStyle: "#0008" }).fill();
}

export function drawFood(pen: Pen, food: Cell[]): void {
  pen.fillStyle = FOOD;
  for (const [row, col] of food) {
    pen.fillRect(col + 0.15, row + 0.38, 0.7, 0.24);
    pen.fillRect(col + 0.38, row + 0.15, 0.24, 0.7);
  }
}

export function drawColony(pen: Pen, ants: art.Point[], seat: number, scale: number): void {
  pen.beginPath();
  for (const at of ants) art.trace(pen, art.seatShape(seat), at, Math.max(0.42, 1.2 / scale));
  Object.assign(pen, { fillStyle: art.seatColor(seat) }).fill();
}
