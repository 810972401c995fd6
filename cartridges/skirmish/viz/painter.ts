// Draws a Skirmish frame, or one seat's view, for the viewer.
import type * as art from "@leitai/viewer";
import { describe } from "./describe.ts";
import { drawStage } from "./draw.ts";
import { input } from "./input/input.ts";
import { legend } from "./legend.ts";
import { byId, stageOf } from "./snapshot.ts";
import {
  type Board,
  type Frame,
  isBuilding,
  isCreep,
  isWorker,
  pointOf,
  size,
  type View,
} from "./world.ts";

export default {
  legend,
  size,
  place: ([x, y], board) => pointOf({ x, y }, board),
  draw: (pen, scene) => drawStage(pen, stageOf(scene)),
  describe: (at, scene) => describe(at, stageOf(scene)),
  input,

  focus(scene) {
    const blows = stageOf(scene).snapshots.flatMap((each) => each.blows);
    const ofSeats = blows.filter(
      ({ from, target }) => !isCreep(target) && !(from && isCreep(from)),
    );
    const points = (ofSeats.length ? ofSeats : blows).map(({ target }) =>
      pointOf(target, scene.board),
    );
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
    workers: seats.map((_, seat) => units.filter((it) => it.owner === seat && isWorker(it)).length),
  }),

  // A battle is between seats. Nobody killed a cancelled building, or the units of a seat that is out.
  happenings({ units, deaths }) {
    const all = byId(deaths.length ? [...units, ...deaths] : []);
    return deaths.flatMap((dead): art.Happening[] => {
      if (isBuilding(dead)) return dead.by.length ? [{ kind: "raze", weight: 1 }] : [];
      const isByASeat = dead.by.some((id) => typeof all.get(id)?.owner === "number");
      return isByASeat && !isCreep(dead) ? [{ kind: "battle", weight: 1 }] : [];
    });
  },
} satisfies art.Painter<Board, Frame, View>;
