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
  const attackers = units.filter(({ order }) => order?.do === "attack" && order.target);
  const byId = new Map(attackers.length ? units.map((unit) => [unit.id, unit]) : []);
  return attackers.flatMap((unit): [Unit, Unit][] => {
    const target = byId.get(unit.order?.target ?? 0);
    if (!target) return [];
    const bulk = Math.hypot(...(sizeOf(target, map) ?? [])) / 2;
    const reach = (REACH[unit.type] ?? ARMS_LENGTH) + bulk;
    return distance(unit, target) <= reach ? [[unit, target]] : [];
  });
}
