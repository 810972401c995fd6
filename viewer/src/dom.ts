// Creates all DOM elements. Text only ever becomes a text node, so it cannot inject markup.
import { BACKDROP } from "./drawing.ts";

export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  name: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (name) made.className = `lv-${name}`;
  return fill(made, ...children);
}

export function fill<Parent extends HTMLElement>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

export function button(face: Child, title: string, onclick: () => void): HTMLButtonElement {
  const made = Object.assign(element("button", "button", face), { type: "button", title, onclick });
  made.ariaLabel = title;
  return made;
}

/** From the path of a filled shape, 16 units a side. */
export function icon(path: string): SVGElement {
  const [svg, shape] = ["svg", "path"].map((tag) => {
    return document.createElementNS("http://www.w3.org/2000/svg", tag);
  });
  svg.setAttribute("viewBox", "0 0 16 16");
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

/** Wipes a canvas, and gives its pen and its size, both in CSS pixels. */
export function wipe(canvas: HTMLCanvasElement) {
  const isLaidOut = canvas.className.startsWith("lv-");
  const ratio = isLaidOut ? devicePixelRatio : 1;
  const width = isLaidOut ? canvas.clientWidth : canvas.width;
  const height = isLaidOut ? canvas.clientHeight : canvas.height;
  const [across, down] = [width, height].map((side) => Math.round(side * ratio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.reset();
  pen.scale(ratio, ratio);
  pen.fillStyle = BACKDROP;
  pen.fillRect(0, 0, width, height);
  return { pen, width, height };
}

/** Gives a function that has `paint` called once before the next paint, as a resize also does. */
export function repainter(canvas: HTMLCanvasElement, life: AbortSignal, paint: () => void) {
  let request = 0;
  const soon = () => {
    request ||= requestAnimationFrame(() => {
      request = 0;
      paint();
    });
  };
  const observer = new ResizeObserver(soon);
  observer.observe(canvas);
  life.addEventListener("abort", () => {
    observer.disconnect();
    cancelAnimationFrame(request);
  });
  return soon;
}
