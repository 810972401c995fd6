// Draws the pieces. Each is a few SVG paths in a square of 100 units, from back to front.
import type { Point } from "@leitai/viewer";
import { sideOf } from "./position.ts";

interface Figure {
  parts: string[];
  /** Lines drawn on top, in the colour that stands out from the piece. */
  details?: string;
}

const disc = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
/** A bar with round ends, centred on the piece's axis. */
const bar = (y: number, width: number, r: number) =>
  `M${50 - width / 2} ${y - r}h${width}a${r} ${r} 0 0 1 0 ${2 * r}h${-width}a${r} ${r} 0 0 1 0 ${-2 * r}Z`;
const foot = (half: number) => `M${50 - half} 88v-4q0 -7 8 -7h${2 * half - 16}q8 0 8 7v4Z`;

const FIGURES: Record<string, Figure> = {
  p: {
    parts: [
      "M43 48C43 62 39 70 33 78H67C61 70 57 62 57 48Z",
      disc(50, 33, 12),
      bar(47, 20, 3.5),
      foot(23),
    ],
  },
  r: {
    parts: [
      "M36 38L33 72H67L64 38Z",
      "M28 16H38V24H45V16H55V24H62V16H72V32L65 40H35L28 32Z",
      bar(73.5, 36, 3.5),
      foot(27),
    ],
    details: "M36 33H64",
  },
  n: {
    parts: [
      "M31 78C31 64 46 59 48 46C44 50 39 51 35 52C32 54 31 59 27 59C22 59 16 55 17 50C20 43 26 37 29 30C31 26 34 23 38 21L38 11L46 18L51 11L55 19C73 25 77 50 73 78Z",
      foot(27),
    ],
    details: `${disc(37, 32, 1)}M23 50L23.5 49.5M56 28C65 36 67 52 66 69`,
  },
  b: {
    parts: [
      "M43 60C43 68 40 73 35 78H65C60 73 57 68 57 60Z",
      "M50 19C61 28 67 37 67 45C67 52 63 57 59 59H41C37 57 33 52 33 45C33 37 39 28 50 19Z",
      disc(50, 15, 5),
      bar(61, 24, 3.5),
      foot(26),
    ],
    details: "M57 34L49 45",
  },
  q: {
    parts: [
      "M32 72L17 30L34 50L33 21L44 46L50 16L56 46L67 21L66 50L83 30L68 72Z",
      disc(16, 28, 4.5) + disc(32.5, 19, 4.5) + disc(50, 14, 4.5),
      disc(67.5, 19, 4.5) + disc(84, 28, 4.5),
      bar(73.5, 38, 3.5),
      foot(28),
    ],
    details: "M36 63Q50 58 64 63",
  },
  k: {
    parts: [
      "M46.5 7H53.5V13H60V20H53.5V32H46.5V20H40V13H46.5Z",
      "M50 28C58 28 60 36 57 46H43C40 36 42 28 50 28Z",
      "M32 72C30 62 18 58 18 47C18 34 39 30 50 48C61 30 82 34 82 47C82 58 70 62 68 72Z",
      bar(73.5, 38, 3.5),
      foot(28),
    ],
    details: "M50 54V64M40 63C37 56 27 53 27 47M60 63C63 56 73 53 73 47",
  },
};

const COLORS = [
  { lit: "#fffdf6", shaded: "#e2d9c3", edge: "#26221d", detail: "#26221d" },
  { lit: "#56565e", shaded: "#26262c", edge: "#0c0c0f", detail: "#c9c9d1" },
];

/** Draws a piece, given as its letter in a FEN, in a square of that side and centre. */
export function drawPiece(pen: CanvasRenderingContext2D, piece: string, [x, y]: Point, side = 1) {
  const { parts, details } = FIGURES[piece.toLowerCase()];
  const { lit, shaded, edge, detail } = COLORS[sideOf(piece)];
  pen.save();
  pen.translate(x - side / 2, y - side / 2);
  pen.scale(side / 100, side / 100);
  const light = pen.createLinearGradient(30, 0, 75, 0);
  light.addColorStop(0, lit);
  light.addColorStop(1, shaded);
  Object.assign(pen, { fillStyle: light, strokeStyle: edge, lineWidth: 3 });
  Object.assign(pen, { lineJoin: "round", lineCap: "round" });
  for (const part of parts) {
    const path = new Path2D(part);
    pen.fill(path);
    pen.stroke(path);
  }
  Object.assign(pen, { strokeStyle: detail, lineWidth: 2.5 }).stroke(new Path2D(details));
  pen.restore();
}
