// Draws a Skirmish frame, or one seat's view, for the viewer.
import type * as art from "@leitai/viewer";
import { drawEffects } from "./effects.ts";
import { drawGround } from "./ground.ts";
import { drawUnits, radiusOf } from "./units.ts";
import * as world from "./world.ts";

const { KINDS, RULES, byId, pointOf, shown } = world;

function describeUnit(unit: world.Unit): string {
  const { id, type, owner, hp, hpMax, mana, order, queue } = unit;
  return [
    `${KINDS[type].name} (${type}) ${id}${typeof owner === "number" ? `, of seat ${owner}` : ""}`,
    `${hp}${hpMax ? ` of ${hpMax}` : ""} hp${mana === undefined ? "" : `, ${mana} mana`}`,
    order && JSON.stringify(order),
    queue && `training ${queue.join(", ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export default {
  legend:
    "● worker  ■ melee  ▲ ranged  ★ hero  ◆ creep  $ mine\nH hall  B barracks  F food  T tower",
  size: world.size,
  place: ([x, y], board) => pointOf({ x, y }, board),

  draw(pen, scene) {
    drawGround(pen, scene, shown(scene));
    drawUnits(pen, scene, shown(scene).units);
    if (!scene.eye) drawEffects(pen, scene);
  },

  describe([across, down], scene) {
    const { board, scale } = scene;
    const [x, y] = [across - board.cols / 2, down - board.rows / 2].map((it) => it * RULES.cell);
    const away = (to: world.Place) => Math.hypot(to.x - x, to.y - y) / RULES.cell;
    const { units, mines } = shown(scene);
    const under = units.filter((each) => away(each) < radiusOf(each, scale) + 4 / scale);
    const [unit] = under.sort((a, b) => away(a) - away(b));
    const mine = mines.find((each) => away(each) < RULES.mine_size / 2);
    const what = unit ? describeUnit(unit) : mine && `Mine ${mine.id}: ${mine.gold ?? "?"} gold`;
    return [`x ${Math.round(x)}, y ${Math.round(y)}`, what].filter(Boolean).join("\n");
  },

  focus(scene) {
    const { frame, earlier, board, eye } = scene;
    const isShown = (id: number) => !eye || shown(scene).units.some((unit) => unit.id === id);
    const struck = [frame, ...earlier].flatMap((each) => {
      return each.hits.flatMap((hit) => byId(each).get(hit.target) ?? []);
    });
    const points = struck.filter(({ id }) => isShown(id)).map((unit) => pointOf(unit, board));
    // Of two fights, the larger, and not the empty ground between them.
    const crowd = ([x, y]: art.Point) => points.filter(([a, b]) => Math.hypot(a - x, b - y) < 8);
    const [fight] = points.map(crowd).sort((a, b) => b.length - a.length);
    const mean = (axis: number) => fight.reduce((sum, at) => sum + at[axis], 0) / fight.length;
    return fight && [mean(0), mean(1)];
  },

  measures: ({ seats, units }) => ({
    strength: seats.map((seat) => seat.score),
    gold: seats.map((seat) => seat.res.gold),
    lumber: seats.map((seat) => seat.res.lumber),
    food: seats.map((seat) => seat.res.food[0]),
    workers: seats.map((_, seat) => {
      return units.filter((it) => it.owner === seat && KINDS[it.type].role === "worker").length;
    }),
  }),

  happenings: ({ deaths }) =>
    deaths.map(({ type }) => ({ kind: KINDS[type].size ? "raze" : "battle", weight: 1 })),
} satisfies art.Painter<world.Board, world.Frame, world.View>;
