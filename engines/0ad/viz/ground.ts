// Draws the terrain, the resources on it, and the fog of war.
import * as art from "@leitai/viewer";
import type { Stage } from "./stage.ts";
import { CELL, pointOf, type Resource, type Scenery } from "./world.ts";

/** By a cell's value in a frame: land, cliff and water, as 0xRRGGBB. */
export const TERRAIN = [0x55683c, 0x5c554c, 0x27506e];
export const FOG = "rgb(8 12 20 / 0.6)";
const FOG_PIXELS_A_CELL = 4;

const RESOURCES: Record<string, { color: string; shape: art.Shape; radius: number }> = {
  tree: { color: "#25452a", shape: "circle", radius: 0.62 },
  berries: { color: "#c2455a", shape: "circle", radius: 0.45 },
  rock: { color: "#b4b4ac", shape: "hexagon", radius: 0.6 },
  ore: { color: "#6f8592", shape: "diamond", radius: 0.6 },
};
export const RESOURCE_TYPES = Object.keys(RESOURCES);

export function radiusOf({ type, size }: Resource): number {
  return Math.max(RESOURCES[type]?.radius ?? 0.5, size / CELL / 2);
}

// Every frame has its own copy of the map, so the picture is kept by its content.
let latest: { key: string; image: OffscreenCanvas } | undefined;

function terrainImage({ side, terrain }: Scenery): OffscreenCanvas {
  const key = terrain.join();
  if (latest?.key !== key) {
    const cells = art.unpack(terrain, side * side);
    const image = art.cellImage([side, side], (cell) => {
      const [across, down] = [(cell % side) + 0.5, Math.floor(cell / side) + 0.5];
      if (Math.hypot(across - side / 2, down - side / 2) > side / 2 - 1) return 0;
      const grain = Math.imul(Math.imul(cell, 0x9e3779b1) >>> 15, 0x85ebca6b) >>> 30;
      return (TERRAIN[cells[cell]] + 0x010101 * grain) * 256 + 255;
    });
    latest = { key, image };
  }
  return latest.image;
}

export function drawTerrain(pen: CanvasRenderingContext2D, map: Scenery): void {
  pen.imageSmoothingEnabled = false;
  pen.drawImage(terrainImage(map), 0, 0);
  pen.imageSmoothingEnabled = true;
}

export function drawResources(pen: CanvasRenderingContext2D, all: Resource[], scale: number): void {
  for (const [type, { color, shape }] of Object.entries(RESOURCES)) {
    pen.beginPath();
    for (const each of all) {
      if (each.type === type) art.trace(pen, shape, pointOf(each), radiusOf(each));
    }
    Object.assign(pen, { fillStyle: color, strokeStyle: "#0006", lineWidth: 1 / scale }).fill();
    if (scale > 10) pen.stroke();
  }
}

let veil: OffscreenCanvas | undefined;

export function drawFog(pen: CanvasRenderingContext2D, { map, units, seat }: Stage): void {
  const pixels = map.side * FOG_PIXELS_A_CELL;
  if (veil?.width !== pixels) veil = new OffscreenCanvas(pixels, pixels);
  const brush = veil.getContext("2d") as OffscreenCanvasRenderingContext2D;
  brush.reset();
  brush.scale(FOG_PIXELS_A_CELL, FOG_PIXELS_A_CELL);
  // Only the disc is darkened.
  Object.assign(brush, { imageSmoothingEnabled: false }).drawImage(terrainImage(map), 0, 0);
  Object.assign(brush, { fillStyle: FOG, globalCompositeOperation: "source-in" });
  brush.fillRect(0, 0, map.side, map.side);
  Object.assign(brush, { fillStyle: "#000", globalCompositeOperation: "destination-out" });
  for (const unit of units) {
    if (unit.owner !== seat || unit.unfinished) continue;
    brush.beginPath();
    art.trace(brush, "circle", pointOf(unit), (map.types[unit.type]?.sight ?? 0) / CELL);
    brush.fill();
  }
  pen.drawImage(veil, 0, 0, map.side, map.side);
}
