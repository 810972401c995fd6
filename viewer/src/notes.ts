// Parses bots' notes and marks, which are untrusted and may have any shape.
import { label, line, trace } from "./drawing.ts";
import type { Point } from "./painter.ts";

const LONGEST_LABEL = 40;

interface Notes {
  note?: unknown;
  marks?: unknown;
}

interface Mark {
  at?: unknown;
  to?: unknown;
  radius?: unknown;
  text?: unknown;
  color?: unknown;
}

export function noteText(notes: unknown): string {
  const { note, marks } = Object(notes) as Notes;
  const told = note === undefined && marks === undefined ? notes : note;
  return typeof told === "string" ? told : (JSON.stringify(told, null, 1) ?? "");
}

export function drawMarks(
  pen: CanvasRenderingContext2D,
  notes: unknown,
  place: (at: Point, from?: Point) => Point,
  scale: number,
  ownColor: string,
): void {
  const { marks } = Object(notes) as Notes;
  for (const mark of Array.isArray(marks) ? marks : []) {
    const { at, to, radius, text, color: wanted } = Object(mark) as Mark;
    if (!isPoint(at)) continue;
    const color = typeof wanted === "string" && CSS.supports("color", wanted) ? wanted : ownColor;
    const [x, y] = place(at);
    const edge = place([at[0] + (Number.isFinite(radius) ? Number(radius) : 0), at[1]]);
    const reach = Math.hypot(edge[0] - x, edge[1] - y) || Math.max(0.7, 6 / scale);
    if (isPoint(to)) {
      const [endX, endY] = place(to, at);
      const heading = Math.atan2(endY - y, endX - x);
      const barb = (turn: number): Point => [
        endX - (Math.cos(heading + turn) * 9) / scale,
        endY - (Math.sin(heading + turn) * 9) / scale,
      ];
      line(pen, [[x, y], [endX, endY], barb(0.5), [endX, endY], barb(-0.5)], color, 1.5 / scale);
    } else {
      pen.beginPath();
      trace(pen, "circle", [x, y], reach);
      Object.assign(pen, { strokeStyle: color, lineWidth: 1.5 / scale }).stroke();
    }
    if (typeof text === "string") {
      label(pen, text.slice(0, LONGEST_LABEL), [x, y - reach - 8 / scale], 12 / scale, color);
    }
  }
}

function isPoint(value: unknown): value is Point {
  return Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
}
