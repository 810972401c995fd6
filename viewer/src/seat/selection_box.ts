// Draws the rectangle with which a person selects units.
import type { InputScene } from "../painter.ts";

/** Draws nothing, unless a drag is under way. */
export function selectionBox(pen: CanvasRenderingContext2D, scene: InputScene): void {
  const { dragFrom: from, pointer: to, scale } = scene;
  if (!from || !to) return;
  pen.beginPath();
  pen.rect(...from, to[0] - from[0], to[1] - from[1]);
  Object.assign(pen, { fillStyle: "#ffffff20", strokeStyle: "#fff", lineWidth: 1 / scale });
  pen.fill();
  pen.stroke();
}
