// What a person's seat knows: its latest views, and the ground and buildings that it has seen.
import { byId, type Sight, type Snapshot } from "../snapshot.ts";
import {
  type Board,
  cellOf,
  gap,
  isBuilding,
  KINDS,
  pointOf,
  RULES,
  sourcesIn,
  terrainOf,
  type Unit,
  type UnitOrder,
  unitsIn,
  type View,
} from "../world.ts";
import { inferEvents } from "./events.ts";

const SNAPSHOTS_KEPT = 4;

export class Memory {
  /** The latest first. */
  snapshots: Snapshot[] = [];
  /** The id of the tree in each cell that has one in sight. */
  trees = new Map<number, number>();
  readonly #emptyMines = new Set<number>();
  #tick = 0;

  constructor(readonly board: Board) {}

  get now(): Snapshot {
    return this.snapshots[0];
  }

  /** `sent` is the action that led to the view. */
  see(view: View, tick: number, sent: UnitOrder[]): void {
    const { board } = this;
    const before: Snapshot | undefined = this.snapshots[0];
    const [units, sight] = [byId(unitsIn(view)), sightOf(view.units, board, before?.sight)];
    this.trees = new Map(sourcesIn(view, "tree").map((tree) => [cellOf(tree, board), tree.id]));
    const felled = new Set(before?.felled);
    for (const { index: cell } of terrainOf(board).matchAll(/T/g)) {
      if (sight.now[cell] && !this.trees.has(cell)) felled.add(cell);
    }
    const mines = sourcesIn(view, "ngol").map((mine) => {
      if (mine.gold === 0) this.#emptyMines.add(mine.id);
      return this.#emptyMines.has(mine.id) ? { ...mine, gold: 0 } : mine;
    });
    const known = [...(before?.units.values() ?? []), ...(before?.remembered ?? [])];
    const remembered = known.filter((unit) => {
      const staysPut = !unit.hpMax && (isBuilding(unit) || unit.asleep);
      if (!staysPut || units.has(unit.id)) return false;
      // One that is missed while any of it is in sight has gone.
      return !view.units.some((eye) => gap(eye, unit) <= KINDS[eye.type].sight);
    });
    const events = inferEvents(before?.units ?? units, units, tick - this.#tick, sent);
    const now = { units, mines, felled, sight, remembered, ...events };
    this.snapshots = [now, ...this.snapshots].slice(0, SNAPSHOTS_KEPT);
    this.#tick = tick;
  }
}

/** The cells whose centres the units see, as the rules reckon it. */
function sightOf(units: Unit[], board: Board, before?: Sight): Sight {
  const { rows, cols } = board;
  const now = new Uint8Array(rows * cols);
  for (const unit of units) {
    const [[x, y], far] = [pointOf(unit, board), KINDS[unit.type].sight / RULES.cell];
    for (
      let row = Math.max(0, Math.ceil(y - far - 0.5));
      row < rows && row + 0.5 <= y + far;
      row++
    ) {
      const half = Math.sqrt(far ** 2 - (row + 0.5 - y) ** 2);
      const [first, end] = [
        Math.max(0, Math.ceil(x - half - 0.5)),
        Math.min(cols, Math.floor(x + half + 0.5)),
      ];
      now.fill(1, row * cols + first, row * cols + end);
    }
  }
  return { now, ever: before ? before.ever.map((was, cell) => was | now[cell]) : now };
}
