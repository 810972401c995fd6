// Types for Skirmish's boards, frames and views, and their geometry. See `../frames.md`.
import * as art from "@leitai/viewer";
import api from "../api.json";

export type Code = keyof typeof api.units;
export type Spell = keyof typeof api.spells;
/** A seat. A creep has none. */
export type Owner = number | null | undefined;

export interface Place {
  x: number;
  y: number;
}

export interface Board {
  rows: number;
  cols: number;
  /** A scenario may leave it out, for open ground. */
  terrain?: string[];
}

/** What is known of a unit or a building, living or dead. */
export interface Body extends Place {
  id: number;
  type: Code;
  owner?: Owner;
}

export interface Order extends Partial<Place> {
  do: keyof typeof api.commands;
  target?: number;
  code?: Code;
  spell?: Spell;
}

/** An order as it is sent. */
export interface UnitOrder extends Order {
  unit: number;
}

export interface Unit extends Body {
  hp: number;
  unfinished?: boolean;
  asleep?: boolean;
  stunned?: number;
  // Only its own seat is told the rest.
  hpMax?: number;
  mana?: number;
  cooldown?: number;
  cooldowns?: Partial<Record<Spell, number>>;
  progress?: number;
  worked?: number;
  load?: { gold?: number; lumber?: number };
  queue?: Code[];
  rally?: Place;
  order?: Order;
}

export interface Source extends Place {
  id: number;
  type: "ngol" | "tree";
  gold?: number;
  lumber?: number;
}

export interface Resources {
  gold: number;
  lumber: number;
  /** What is used, and what is given. */
  food: number[];
}

export interface Frame {
  seats: { score: number; res: Resources; vis: number[]; explored: number[] }[];
  units: (Unit & { seenBy: number[] })[];
  sources: Source[];
  hits: { by: number; target: number; damage: number; spell?: Spell }[];
  casts: { by: number; spell: Spell; at: Place }[];
  deaths: (Body & { by: number[] })[];
}

export interface View {
  race: string;
  res: Resources;
  units: Unit[];
  visibleEnemies: Unit[];
  neutrals: (Unit | Source)[];
  /** At tick 0 only. */
  terrain?: string[];
  starts?: Place[];
}

export const { units: KINDS, spells: SPELLS, rules: RULES } = api;
export const CODES = Object.keys(KINDS) as Code[];
export const SPELL_NAMES: Record<Spell, string> = {
  thunderbolt: "Thunderbolt",
  thunderclap: "Thunderclap",
  chainlightning: "Chain Lightning",
  earthquake: "Earthquake",
};

export const size = (board: Board): art.Point => [board.cols, board.rows];
export const isBuilding = ({ type }: { type: Code }): boolean => KINDS[type].size > 0;
export const isWorker = ({ type }: { type: Code }): boolean => KINDS[type].role === "worker";
export const isCreep = ({ type }: { type: Code }): boolean => KINDS[type].role === "creep";
export const areFoes = (a: Body, b: Body): boolean => (a.owner ?? -1) !== (b.owner ?? -1);

/** From 0 to 1. A rival's handicap is not in a seat's view, so there the usual maximum is used. */
export function healthOf(unit: Unit): number {
  return Math.min(1, unit.hp / (unit.hpMax ?? KINDS[unit.type].hp));
}

/** From the game's coordinates to the painter's, which are cells from the top left. */
export function pointOf({ x, y }: Place, board: Board): art.Point {
  return [x / RULES.cell + board.cols / 2, y / RULES.cell + board.rows / 2];
}

/** The reverse of `pointOf`, to the nearest whole numbers. */
export function placeAt([across, down]: art.Point, board: Board): Place {
  const [x, y] = [across - board.cols / 2, down - board.rows / 2];
  return { x: Math.round(x * RULES.cell), y: Math.round(y * RULES.cell) };
}

/** Cells are numbered in row-major order. */
export function cellOf(place: Place, board: Board): number {
  const [x, y] = pointOf(place, board);
  return Math.floor(y) * board.cols + Math.floor(x);
}

export function middleOfCell(cell: number, { cols }: Board): art.Point {
  return [(cell % cols) + 0.5, Math.floor(cell / cols) + 0.5];
}

/** The cells of a square with that centre and that many cells a side; at least one. */
export function cellsUnder(centre: Place, side: number, board: Board): number[] {
  const inset = (Math.max(0, side - 1) * RULES.cell) / 2;
  const first = cellOf({ x: centre.x - inset, y: centre.y - inset }, board);
  return Array.from({ length: side * side || 1 }, (_, i) => {
    return first + (i && Math.floor(i / side) * board.cols + (i % side));
  });
}

/** From a place to the nearest point of a unit or a building, as the rules measure a range. */
export function gap(from: Place, to: Body): number {
  const half = (KINDS[to.type].size * RULES.cell) / 2;
  const dx = Math.max(0, Math.abs(to.x - from.x) - half);
  const dy = Math.max(0, Math.abs(to.y - from.y) - half);
  return Math.sqrt(dx * dx + dy * dy);
}

/** The item with the lowest finite cost. */
export function least<Item>(items: Item[], cost: (item: Item) => number): Item | undefined {
  let [best, lowest]: [Item | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
  for (const item of items) {
    const its = cost(item);
    if (its < lowest) [best, lowest] = [item, its];
  }
  return best;
}

/** A character for each cell: `.`, `T`, `#` or `~`. */
export const terrainOf = art.once((board: Board): string => {
  return board.terrain?.join("") ?? ".".repeat(board.rows * board.cols);
});

export function unitsIn(view: View): Unit[] {
  return [...view.units, ...view.visibleEnemies, ...view.neutrals.filter((each) => "hp" in each)];
}

export function sourcesIn(view: View, type: Source["type"]): Source[] {
  return view.neutrals.filter((each): each is Source => each.type === type);
}
