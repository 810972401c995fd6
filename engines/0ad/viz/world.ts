// Types for 0 A.D.'s boards, frames and views, and their geometry. See `../frames.md`.
import type * as art from "@leitai/viewer";

/** Metres. The painter's own unit is a cell. */
export const CELL = 4;

export interface Place {
  x: number;
  y: number;
}

export interface Board {
  rows: number;
  cols: number;
}

export interface Order extends Partial<Place> {
  do: string;
  target?: number;
}

export interface Unit extends Place {
  id: number;
  type: string;
  owner: number;
  hp: number;
  unfinished?: boolean;
  control?: number;
  rank?: number;
  // Only its own seat is told the rest.
  hpMax?: number;
  order?: Order;
  load?: Record<string, number>;
  queue?: string[];
  progress?: number;
}

export interface Resource extends Place {
  id: number;
  type: string;
  size: number;
  amount: number;
}

export interface Scenery {
  side: number;
  terrain: number[];
  types: Record<string, { sight: number; size?: number[] }>;
}

export interface Frame {
  turn: number;
  map: Scenery;
  resources: [id: number, type: string, x: number, y: number, size: number, amount: number][];
  seats: {
    res: { food: number; wood: number; stone: number; pop: number[] };
    score: number;
    out: number | null;
  }[];
  units: (Unit & { seenBy: number[] })[];
}

export interface View {
  units: Unit[];
  visibleEnemies: Unit[];
  neutrals: Omit<Resource, "size">[];
}

export const pointOf = ({ x, y }: Place): art.Point => [x / CELL, y / CELL];
export const distance = (a: Place, b: Place): number => Math.hypot(a.x - b.x, a.y - b.y);

/** A building's width and height in metres. A unit has none. */
export const sizeOf = ({ type }: Unit, map: Scenery): number[] | undefined => map.types[type]?.size;

// A frame does not give these. They are the rules page's ranges, and a little for the bodies.
const REACH: Record<string, number> = { slinger: 50, cavalry: 35 };
const ARMS_LENGTH = 8;

/** Each attacker that is near enough to strike, with its target. */
export function clashes(units: Unit[], map: Scenery): [attacker: Unit, target: Unit][] {
  const attackers = units.filter(({ order }) => order?.do === "attack");
  const bulks = attackers.length
    ? units.map((it) => Math.hypot(...(sizeOf(it, map) ?? [])) / 2)
    : [];
  return attackers.flatMap((unit): [Unit, Unit][] => {
    const { x, target: wanted } = unit.order as Order;
    let [target, reach]: [Unit | undefined, number] = [undefined, REACH[unit.type] ?? ARMS_LENGTH];
    for (const [index, other] of units.entries()) {
      // An attack on a point does not say whom it is fighting, so the nearest rival is taken.
      if (x === undefined ? other.id !== wanted : other.owner === unit.owner) continue;
      const gap = distance(unit, other) - bulks[index];
      if (gap <= reach) [target, reach] = [other, gap];
    }
    return target ? [[unit, target]] : [];
  });
}
