// Draws blows, missiles, spells and deaths. Each fades over a few ticks, so that the eye can catch
// it. Damage has no numbers, which would pile up in a fight: the health bars show it.
import * as art from "@leitai/viewer";
import { enlargement, isFar, middleOf } from "./layout.ts";
import { noise } from "./pictures/brush.ts";
import { rubble, skull, spark } from "./pictures/scenery.ts";
import type { Blow, Stage } from "./snapshot.ts";
import type { Stamp } from "./sprites.ts";
import { type Code, isBuilding, KINDS, pointOf, RULES, SPELLS, type Spell } from "./world.ts";

type Pen = CanvasRenderingContext2D;

const LIGHTNING = "#a8dcff";
/** Each missile's length in cells, and its colour. */
const MISSILES: Partial<Record<Code, [number, string]>> = {
  hrif: [0.14, "#fff3a8"],
  ohun: [0.7, "#e8c88a"],
  Ofar: [0.3, LIGHTNING],
  nftr: [0.25, "#d5dde4"],
  hgtw: [0.5, "#f4ecd6"],
  owtw: [0.5, "#f4ecd6"],
};

/** What lies on the ground, under the units. */
export function drawGroundEffects(pen: Pen, stamp: Stamp, stage: Stage): void {
  for (const [age, { deaths, casts }] of stage.snapshots.entries()) {
    pen.globalAlpha = 1 - age / 4;
    for (const dead of deaths.filter(isBuilding))
      stamp(rubble(KINDS[dead.type].size), pointOf(dead, stage.board));
    for (const { spell, at } of casts.filter((cast) => SPELLS[cast.spell].aim !== "unit")) {
      const grown = Math.min(1, 0.5 + (age + stage.progress) * 0.4);
      drawAreaSpell(
        pen,
        spell,
        pointOf(at, stage.board),
        (grown * SPELLS[spell].radius) / RULES.cell,
      );
    }
  }
  pen.globalAlpha = 1;
}

export function drawAirEffects(pen: Pen, stamp: Stamp, stage: Stage): void {
  const size = enlargement(stage.scale);
  pen.save();
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });
  for (const [age, { blows, deaths }] of stage.snapshots.entries()) {
    pen.globalAlpha = 1 - age / 4;
    for (const blow of blows) drawBlow(pen, stamp, stage, blow, age);
    for (const dead of deaths.filter((each) => !isBuilding(each))) {
      const [x, y] = middleOf(dead, stage);
      stamp(skull, [x, y - 0.12 * size * (age + stage.progress)], size);
    }
  }
  pen.restore();
}

function drawBlow(
  pen: Pen,
  stamp: Stamp,
  stage: Stage,
  { from, target, spell }: Blow,
  age: number,
): void {
  if (age && !spell) return;
  const size = enlargement(stage.scale);
  let end = middleOf(target, stage);
  if (from) {
    const [x, y] = middleOf(from, stage);
    const start: art.Point = [x, isBuilding(from) ? y - 0.9 : y];
    // A blow lands on the side that it came from.
    const depth = KINDS[target.type].size * 0.35 || 0.15;
    end = along(end, start, Math.min(0.5, depth / (Math.hypot(end[0] - x, end[1] - y) || 1)));
    if (spell && SPELLS[spell].aim === "unit") drawAimedSpell(pen, spell, start, end, size);
    if (!spell)
      drawMissile(
        pen,
        from.type,
        start,
        end,
        0.1 + 0.7 * stage.progress,
        isFar(stage.scale) ? size / 2 : size,
      );
  }
  if (!age && stage.progress > 0.5) stamp(spark, end, size);
}

function along([x, y]: art.Point, [endX, endY]: art.Point, share: number): art.Point {
  return [x + (endX - x) * share, y + (endY - y) * share];
}

/** Draws the missile of that kind of unit, if it has one, `share` of the way along. */
export function drawMissile(
  pen: Pen,
  type: Code,
  start: art.Point,
  end: art.Point,
  share: number,
  size: number,
): void {
  const [length, color] = MISSILES[type] ?? [];
  if (!length || !color) return;
  const span = Math.hypot(end[0] - start[0], end[1] - start[1]) || 1;
  const [tail, head] = [Math.max(0, share - length / span), share].map((it) =>
    along(start, end, it),
  );
  art.line(pen, [along(start, end, share * 0.2), head], `${color}48`, 0.035 * size);
  art.line(pen, [tail, head], color, (length < 0.4 ? 0.11 : 0.055) * size);
}

export function drawAimedSpell(
  pen: Pen,
  spell: Spell,
  start: art.Point,
  end: art.Point,
  size: number,
): void {
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const span = Math.hypot(dx, dy) || 1;
  if (SPELLS[spell].jumps) {
    const bends = Math.ceil(span * 2) + 2;
    const bolt = Array.from({ length: bends + 1 }, (_, i): art.Point => {
      const [x, y] = along(start, end, i / bends);
      const aside = i % bends ? ((i % 2 ? 0.3 : -0.3) * (0.3 + noise(i))) / span : 0;
      return [x - dy * aside, y + dx * aside];
    });
    art.line(pen, bolt, `${LIGHTNING}70`, 0.22 * size);
    art.line(pen, bolt, "#ffffff", 0.06 * size);
    return;
  }
  // A thrown hammer.
  const [x, y] = along(start, end, Math.max(0.5, 1 - 0.5 / span));
  const [stepX, stepY] = [(dx / span) * size, (dy / span) * size];
  art.line(pen, [start, [x, y]], `${LIGHTNING}70`, 0.26 * size);
  art.line(
    pen,
    [
      [x - stepX * 0.45, y - stepY * 0.45],
      [x, y],
    ],
    "#5a3d24",
    0.09 * size,
  );
  const head = [-0.13, 0.13].map((side): art.Point => [x - stepY * side, y + stepX * side]);
  art.line(pen, head, art.BACKDROP, 0.3 * size);
  art.line(pen, head, "#ffffff", 0.22 * size);
}

export function drawAreaSpell(pen: Pen, spell: Spell, [x, y]: art.Point, radius: number): void {
  const isQuake = SPELLS[spell].siege > 0;
  const color = isQuake ? "#d9a066" : LIGHTNING;
  for (const share of isQuake ? [1] : [1, 0.66]) {
    pen.beginPath();
    art.trace(pen, "circle", [x, y], radius * share);
    Object.assign(pen, { fillStyle: `${color}30` }).fill();
    Object.assign(pen, { strokeStyle: color, lineWidth: radius * 0.035 }).stroke();
  }
  for (let crack = 0; crack < 9; crack++) {
    const points = (isQuake ? [0, 0.3, 0.6, 0.92] : [0.4, 0.58, 0.74, 0.92]).map(
      (share, i): art.Point => {
        const angle = (2 * Math.PI * (crack + (noise(crack, i) - 0.5) * 0.6)) / 9;
        return [x + Math.cos(angle) * radius * share, y + Math.sin(angle) * radius * share];
      },
    );
    art.line(pen, points, isQuake ? "#24160c" : "#ffffff", radius * (isQuake ? 0.05 : 0.025));
  }
}
