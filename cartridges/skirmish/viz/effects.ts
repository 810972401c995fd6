// Draws attacks, spells and deaths. Each fades over a few ticks, so that the eye can catch it.
import * as art from "@leitai/viewer";
import { radiusOf } from "./units.ts";
import { byId, colorOf, type Frame, placeOf, pointOf, RULES, type Scene, SPELLS } from "./world.ts";

type Pen = CanvasRenderingContext2D;

const MAGIC = "#e6d4ff";

export function drawEffects(pen: Pen, scene: Scene): void {
  for (const [age, frame] of [...[scene.frame, ...scene.earlier].entries()].reverse()) {
    pen.globalAlpha = 1 - age / 4;
    for (const unit of frame.deaths) {
      art.cross(pen, pointOf(unit, scene.board), radiusOf(unit, scene.scale), colorOf(unit));
    }
    drawHits(pen, scene, frame, age);
    drawCasts(pen, scene, frame);
  }
}

function drawHits(pen: Pen, scene: Scene, frame: Frame, age: number): void {
  const { scale } = scene;
  const find = (id: number) => byId(scene.frame).get(id) ?? byId(frame).get(id);
  const damage = new Map<number, number>();
  let struck: art.Point | undefined;
  for (const hit of frame.hits) {
    const [by, target] = [find(hit.by), find(hit.target)];
    if (!by || !target) continue;
    const [from, to] = [placeOf(by, scene), placeOf(target, scene)];
    damage.set(target.id, (damage.get(target.id) ?? 0) + hit.damage);
    if (hit.spell && SPELLS[hit.spell].aim === "unit") {
      const start = SPELLS[hit.spell].jumps ? (struck ?? from) : from;
      art.line(pen, zigzag(start, to), MAGIC, Math.max(0.08, 1.5 / scale));
      struck = to;
    } else if (!hit.spell && age < 2) {
      art.line(pen, [from, to], colorOf(by), Math.max(0.06, 1 / scale));
      pen.beginPath();
      art.trace(pen, "star", to, Math.max(0.12, 1.5 / scale));
      Object.assign(pen, { fillStyle: "#fff" }).fill();
    }
  }
  for (const [id, amount] of scale > 20 && age < 2 ? damage : []) {
    const [x, y] = placeOf(find(id) ?? { id, x: 0, y: 0 }, scene);
    art.label(
      pen,
      `−${amount}`,
      [x, y - 0.7 - (age + scene.progress) * 0.2],
      10 / scale,
      "#ffb4a0",
    );
  }
}

function drawCasts(pen: Pen, { board, scale }: Scene, frame: Frame): void {
  for (const { spell, at } of frame.casts) {
    const [x, y] = pointOf(at, board);
    const radius = SPELLS[spell].aim === "unit" ? 0.6 : SPELLS[spell].radius / RULES.cell;
    pen.beginPath();
    art.trace(pen, "circle", [x, y], radius);
    Object.assign(pen, { fillStyle: `${MAGIC}30` }).fill();
    Object.assign(pen, { strokeStyle: MAGIC, lineWidth: 1.5 / scale }).stroke();
    if (scale > 6) art.label(pen, spell, [x, y + radius + 10 / scale], 12 / scale, MAGIC);
  }
}

function zigzag([x, y]: art.Point, [endX, endY]: art.Point): art.Point[] {
  const [dx, dy] = [endX - x, endY - y];
  return [0, 1, -1, 1, -1, 1, 0].map((side, i) => {
    return [x + (dx * i) / 6 - dy * side * 0.06, y + (dy * i) / 6 + dx * side * 0.06];
  });
}
