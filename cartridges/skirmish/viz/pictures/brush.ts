// Draws outlined shapes from SVG path data. Every picture uses it, at 100 units to a cell.
import * as art from "@leitai/viewer";

export type Pen = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** A picture, and the box round it. */
export interface Picture {
  /** Two pictures with the same key look the same. */
  key: string;
  bounds: readonly [left: number, top: number, right: number, bottom: number];
  paint(brush: Brush): void;
}

export const UNITS_A_CELL = 100;
export const INK = "#1b1712";
export const SHADE = "#00000038";
export const SHINE = "#ffffff48";
export const WOOD = "#94683c";
export const DARK_WOOD = "#5a3d24";
export const STEEL = "#d5dde4";
export const BONE = "#f4ecd6";
export const GOLD = "#ffd23e";

export class Brush {
  readonly #outline: number;

  /** `pixel` is the width of a CSS pixel, in the picture's units. */
  constructor(
    readonly pen: Pen,
    readonly pixel: number,
  ) {
    this.#outline = Math.max(4.5, 0.85 * pixel);
    Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  }

  /** Whether the picture is so small that only bold shapes and colours can be made out. */
  get isTiny(): boolean {
    return this.pixel > 13;
  }

  /** Filled, with an outline. */
  shape(color: string, path: string): void {
    this.line(INK, this.#outline, path);
    this.patch(color, path);
  }

  /** Filled, with no outline. */
  patch(color: string, path: string): void {
    this.pen.fillStyle = color;
    this.pen.fill(new Path2D(path));
  }

  line(color: string, width: number, path: string): void {
    Object.assign(this.pen, { strokeStyle: color, lineWidth: width }).stroke(new Path2D(path));
  }

  /** A line with an outline, such as a limb or a pole. */
  rod(color: string, width: number, path: string): void {
    this.line(INK, width + this.#outline, path);
    this.line(color, width, path);
  }

  /** The seat's shape, which tells seats apart where their colours do not. */
  emblem(seat: number, color: string, at: art.Point, radius: number): void {
    this.pen.beginPath();
    art.trace(this.pen, art.seatShape(seat), at, radius);
    if (color !== INK)
      Object.assign(this.pen, { strokeStyle: INK, lineWidth: this.#outline }).stroke();
    Object.assign(this.pen, { fillStyle: color }).fill();
  }

  /** Draws with the origin moved to `at`, turned clockwise by `degrees`, and scaled. */
  at([x, y]: art.Point, { degrees = 0, size = 1, squash = 1 }, draw: () => void): void {
    this.pen.save();
    this.pen.translate(x, y);
    this.pen.rotate((degrees * Math.PI) / 180);
    this.pen.scale(size, size * squash);
    draw();
    this.pen.restore();
  }

  /** Draws only inside the path. */
  within(path: string, draw: () => void): void {
    this.pen.save();
    this.pen.clip(new Path2D(path));
    draw();
    this.pen.restore();
  }
}

export function oval(x: number, y: number, across: number, down = across): string {
  const half = `a${across} ${down} 0 1 1`;
  return `M${x - across} ${y}${half} ${2 * across} 0${half} ${-2 * across} 0z`;
}

export function box(left: number, top: number, width: number, height: number): string {
  return `M${left} ${top}h${width}v${height}h${-width}z`;
}

/** One path from a piece for each of `count` evenly spaced values. */
export function row(
  from: number,
  to: number,
  count: number,
  piece: (at: number) => string,
): string {
  return Array.from({ length: count }, (_, i) =>
    piece(from + ((to - from) * i) / (count - 1)),
  ).join("");
}

/** A fixed pseudo-random number from 0 to 1, so that a board always looks the same. */
export function noise(a: number, b = 0): number {
  let bits = Math.imul(a + 1, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}
