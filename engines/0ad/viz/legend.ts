// The legend. The board's own code draws its pictures.
import * as art from "@leitai/viewer";
import { drawResources, FOG, RESOURCE_TYPES, TERRAIN } from "./ground.ts";
import {
  BARS,
  BUILDING_TYPES,
  drawBar,
  drawBuilding,
  drawUnit,
  HIT,
  UNIT_TYPES,
} from "./pieces.ts";
import { CELL, type Unit } from "./world.ts";

const MIDDLE: art.Point = [0.5, 0.5];

function entry(label: string, draw: art.Picture, ground = 0): art.LegendEntry {
  return {
    label,
    draw(pen, scale) {
      Object.assign(pen, { fillStyle: `#${TERRAIN[ground].toString(16)}` }).fillRect(0, 0, 1, 1);
      draw(pen, scale);
    },
  };
}

function unit(label: string, more: Partial<Unit>, edge?: string): art.LegendEntry {
  return entry(label, (pen) => {
    drawUnit(pen, { type: "spearman", owner: 0, ...more }, MIDDLE, 0.22, edge);
  });
}

function building(label: string, type: string, unfinished = false): art.LegendEntry {
  return entry(label, (pen, scale) => {
    drawBuilding(pen, { type, owner: 0, unfinished }, MIDDLE, [0.75 * CELL, 0.75 * CELL], scale);
  });
}

function resource(type: string): art.LegendEntry {
  return entry(type, (pen, scale) => {
    pen.scale(0.5, 0.5);
    drawResources(pen, [{ id: 0, type, x: CELL, y: CELL, size: 0, amount: 1 }], scale / 2);
  });
}

function bar(label: string, color: string): art.LegendEntry {
  return entry(label, (pen) => drawBar(pen, [0.5, 0.56], [0.8, 0.12], 0.6, color));
}

export const legend: art.LegendEntry[] = [
  { label: "Units, in their seat's colour" },
  ...UNIT_TYPES.map((type) => unit(type, { type })),
  unit("carrying wood", { type: "worker", load: { wood: 1 } }),
  unit("rank 2 or 3", { rank: 2 }),
  { label: "Buildings" },
  ...BUILDING_TYPES.map((type) => building(type, type)),
  building("unfinished", "house", true),
  { label: "Ground" },
  ...RESOURCE_TYPES.map(resource),
  entry("cliff or rim", () => {}, 1),
  entry("deep water", () => {}, 2),
  entry("out of sight", (pen) => Object.assign(pen, { fillStyle: FOG }).fillRect(0.5, 0, 0.5, 1)),
  { label: "Signs" },
  entry("striking", (pen, scale) => {
    art.line(pen, [MIDDLE, [1, 0.1]], art.seatColor(0), 1 / scale);
    drawUnit(pen, { type: "slinger", owner: 0 }, [0.35, 0.62], 0.2);
  }),
  unit("just hit", {}, HIT),
  entry("a death", (pen) => art.cross(pen, MIDDLE, 0.22, HIT)),
  bar("health", BARS.health),
  bar("owner's control", BARS.control),
  bar("building or training", BARS.work),
];
