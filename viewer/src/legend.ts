// Shows a painter's legend, and the small pictures that a painter draws for it and for buttons.
import painter from "@leitai/painter";
import { element } from "./dom.ts";
import { BACKDROP } from "./drawing.ts";
import type { Picture } from "./painter.ts";

const SIDE = 40;

export function legend(): HTMLElement | string | undefined {
  if (!Array.isArray(painter.legend)) return painter.legend;
  const entries = painter.legend.map(({ label, draw }) => {
    const entry = element("div", draw ? "entry" : "heading", draw && picture(draw, SIDE), label);
    entry.style.cssText = draw ? "display:flex;align-items:center;gap:6px" : "grid-column:1/-1";
    return entry;
  });
  const made = element("div", "legend", ...entries);
  made.style.cssText =
    "display:grid;grid-template-columns:repeat(auto-fill,minmax(130px,1fr));gap:4px";
  return made;
}

/** `side` is in CSS pixels. */
export function picture(draw: Picture, side: number): HTMLCanvasElement {
  const canvas = element("canvas", "picture");
  canvas.width = canvas.height = Math.round(side * devicePixelRatio);
  canvas.style.cssText = `flex:none;width:${side}px;height:${side}px;border-radius:4px;background:${BACKDROP}`;
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(canvas.width, canvas.width);
  draw(pen, side);
  return canvas;
}
