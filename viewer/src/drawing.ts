// Drawing helpers that every game's painter can use.
import type { Point } from "./painter.ts";

export const BACKDROP = "#12161c";

// Okabe and Ito's palette, with white for its black, and two more. Shapes differ as well.
const COLORS = "#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff";
const SHAPES = ["circle", "square", "diamond", "triangle"] as const;
const CORNERS = { square: 4, diamond: 4, triangle: 3, hexagon: 6, star: 10 };
const PALETTE = COLORS.split(" ");

export type Shape = "circle" | keyof typeof CORNERS;

export const seatColor = (seat: number): string => PALETTE[seat % PALETTE.length];
export const seatShape = (seat: number): Shape => SHAPES[seat % SHAPES.length];

/** Adds to the path a shape that looks as large as a circle of that radius. */
export function trace(pen: CanvasPath, shape: Shape, [x, y]: Point, radius: number): void {
  if (shape === "circle") {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  const corners = CORNERS[shape];
  for (let i = 0; i < corners; i++) {
    const angle = (2 * Math.PI * (i + (shape === "square" ? 0.5 : 0))) / corners;
    const stretch = shape === "star" ? (i % 2 ? 0.65 : 1.4) : 0.85 + 1.5 / corners;
    const [dx, dy] = [Math.sin(angle) * radius * stretch, -Math.cos(angle) * radius * stretch];
    pen[i ? "lineTo" : "moveTo"](x + dx, y + dy);
  }
  pen.closePath();
}

export function line(pen: CanvasRenderingContext2D, points: Point[], color: string, width: number) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

export function cross(pen: CanvasRenderingContext2D, [x, y]: Point, size: number, color: string) {
  for (const slope of [size, -size]) {
    const ends: Point[] = [
      [x - size, y - slope],
      [x + size, y + slope],
    ];
    line(pen, ends, color, size / 2);
  }
}

/** Centred text of that height, with an edge that makes it readable on any ground. */
export function label(
  pen: CanvasRenderingContext2D,
  text: string,
  at: Point,
  height: number,
  color = "#fff",
): void {
  pen.save();
  // Browsers round a font's size, so a tiny one cannot be scaled up.
  pen.translate(...at);
  pen.scale(height / 16, height / 16);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { font: "600 16px system-ui, sans-serif", lineWidth: 4 });
  Object.assign(pen, { strokeStyle: BACKDROP, fillStyle: color });
  pen.strokeText(text, 0, 1);
  pen.fillText(text, 0, 1);
  pen.restore();
}

/** From `[value, run, …]` to a value for each cell. */
export function unpack(runs: number[], cells: number): Uint8Array {
  const values = new Uint8Array(cells);
  for (let i = 0, at = 0; i < runs.length; at += runs[i + 1], i += 2) {
    values.fill(runs[i], at, at + runs[i + 1]);
  }
  return values;
}

/** A pixel for each cell, in row-major order. A colour is 0xRRGGBBAA. */
export function cellImage([cols, rows]: Point, colorOf: (cell: number) => number): OffscreenCanvas {
  const pixels = new ImageData(cols, rows);
  const bytes = new DataView(pixels.data.buffer);
  for (let cell = 0; cell < cols * rows; cell++) bytes.setUint32(4 * cell, colorOf(cell));
  const image = new OffscreenCanvas(cols, rows);
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return image;
}

/** To lay over the ground: dim where a seat has been, and nearly black where it has not. */
export function fogImage(size: Point, visible: number[], explored: number[]): OffscreenCanvas {
  const [now, ever] = [visible, explored].map((runs) => unpack(runs, size[0] * size[1]));
  return cellImage(size, (cell) => (now[cell] ? 0 : ever[cell] ? 0x080a0e90 : 0x080a0ed8));
}

/** Works a thing out once for each board, frame or view, and keeps it no longer than that. */
export function once<Key extends object, Rest extends unknown[], Value>(
  make: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const made = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!made.has(key)) made.set(key, make(key, ...rest));
    return made.get(key) as Value;
  };
}
