// Turns a scene into what is to be drawn: the whole frame, or only what one seat's view holds.
import type * as art from "@leitai/viewer";
import {
  type Board,
  type Frame,
  pointOf,
  type Resource,
  type Scenery,
  type Unit,
  type View,
} from "./world.ts";

export interface Stage {
  map: Scenery;
  /** Pixels a cell. */
  scale: number;
  progress: number;
  units: Unit[];
  resources: Resource[];
  /** By id, each as it was a tick before. */
  before: Map<number, Unit>;
  /** Those that were there within the last three ticks, and are gone. */
  fallen: Unit[];
  /** The seat whose view this is. */
  seat?: number;
  isFogged: boolean;
}

export function stageOf(scene: art.Scene<Board, Frame, View>): Stage {
  const { frame, eye, scale, progress } = scene;
  const living = new Set(frame.units.map(({ id }) => id));
  const earlier = scene.earlier.map(({ units }) =>
    eye ? units.filter(({ seenBy }) => seenBy.includes(eye.seat)) : units,
  );
  const gone = earlier.flat().filter(({ id }) => !living.has(id));
  const fallen = [...new Map(gone.reverse().map((unit) => [unit.id, unit])).values()];
  const before = new Map(earlier[0]?.map((unit) => [unit.id, unit]));
  const resources = frame.resources.map(([id, type, x, y, size, amount]) => {
    return { id, type, x, y, size, amount };
  });
  const stage = { map: frame.map, scale, progress, before };
  if (!eye) return { ...stage, units: frame.units, resources, fallen, isFogged: false };

  // A seat that is out has no view.
  const { units = [], visibleEnemies = [], neutrals = [] } = eye.view ?? {};
  const shown = new Set(neutrals.map(({ id }) => id));
  const all = [...units, ...visibleEnemies];
  return {
    ...stage,
    units: all,
    resources: resources.filter(({ id }) => shown.has(id)),
    // A rival's unit that is no longer shown may only have walked out of sight.
    fallen: fallen.filter(({ owner }) => owner === eye.seat),
    seat: eye.seat,
    // A seat that plays without fog is shown everything.
    isFogged: all.length < frame.units.length || shown.size < resources.length,
  };
}

/** Where a unit is drawn, part of the way from where it was. */
export function placeOf(unit: Unit, { before, progress }: Stage): art.Point {
  const was = before.get(unit.id) ?? unit;
  return pointOf({
    x: was.x + (unit.x - was.x) * progress,
    y: was.y + (unit.y - was.y) * progress,
  });
}

/** In cells. From afar, units are drawn larger than life, so that they can be made out. */
export const unitRadius = (scale: number): number => Math.max(0.3, 2.6 / scale + 0.12);
