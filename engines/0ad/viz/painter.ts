// Draws a 0 A.D. frame, or one seat's view, from above. It uses none of the game's art.
import type * as art from "@leitai/viewer";
import { describe } from "./describe.ts";
import { drawStage } from "./draw.ts";
import { legend } from "./legend.ts";
import { stageOf } from "./stage.ts";
import { type Board, clashes, distance, type Frame, pointOf, sizeOf, type View } from "./world.ts";

const FIGHT_METRES = 40;
/** About how many ticks of one soldier's attack kill another. */
const TICKS_A_DEATH = 100;

export default {
  legend,
  size: ({ cols, rows }) => [cols, rows],
  place: ([x, y]) => pointOf({ x, y }),
  draw: (pen, scene) => drawStage(pen, stageOf(scene)),
  describe: (at, scene) => describe(at, stageOf(scene)),

  // Of two fights, the larger, and not the empty ground between them.
  focus(scene) {
    const { units, map } = stageOf(scene);
    const fighters = clashes(units, map).flat();
    const crowds = fighters.map((one) => fighters.filter((it) => distance(it, one) < FIGHT_METRES));
    const [fight] = crowds.sort((a, b) => b.length - a.length);
    const mean = (axis: "x" | "y") => fight.reduce((sum, it) => sum + it[axis], 0) / fight.length;
    return fight && pointOf({ x: mean("x"), y: mean("y") });
  },

  measures({ seats, units, map }) {
    const walkers = units.filter((unit) => !sizeOf(unit, map));
    const count = (isWorker: boolean) =>
      seats.map((_, seat) => {
        return walkers.filter((it) => it.owner === seat && (it.type === "worker") === isWorker)
          .length;
      });
    return {
      strength: seats.map(({ score }) => score),
      soldiers: count(false),
      workers: count(true),
      food: seats.map(({ res }) => res.food),
      wood: seats.map(({ res }) => res.wood),
      stone: seats.map(({ res }) => res.stone),
    };
  },

  // A frame lists no deaths, so a battle is weighed by how many are striking.
  happenings({ turn, seats, units, map }) {
    const strikers = clashes(units, map).length;
    const outs = seats.filter(({ out }) => out === turn - 1);
    return [
      ...(strikers ? [{ kind: "battle" as const, weight: strikers / TICKS_A_DEATH }] : []),
      ...outs.map(() => ({ kind: "raze" as const, weight: 1 })),
    ];
  },
} satisfies art.Painter<Board, Frame, View>;
