// What may be drawn of one tick: all of a frame, or only what one seat knows. The drawing code
// reads nothing else, so it cannot give away what a seat has not seen.
import * as art from "@leitai/viewer";
import {
  type Board,
  type Body,
  cellOf,
  cellsUnder,
  type Frame,
  KINDS,
  type Place,
  type Source,
  SPELLS,
  type Spell,
  sourcesIn,
  type Unit,
  unitsIn,
  type View,
} from "./world.ts";

export interface Blow {
  target: Body;
  /** Where it came from, if that is in sight: the striker, or the last that a spell jumped to. */
  from?: Body;
  damage: number;
  spell?: Spell;
}

/** For each cell, whether it is in sight, and whether it has ever been. */
export interface Sight {
  now: Uint8Array;
  ever: Uint8Array;
}

export interface Snapshot {
  units: Map<number, Unit>;
  mines: Source[];
  /** The cells whose trees are gone. */
  felled: Set<number>;
  blows: Blow[];
  casts: { spell: Spell; at: Place; by?: Body }[];
  deaths: Body[];
  sight?: Sight;
  /** What is out of sight, as it was last seen. */
  remembered?: Unit[];
}

export interface Stage {
  board: Board;
  /** The latest first. There is at least one. */
  snapshots: Snapshot[];
  /** From 0, as at the snapshot before, to 1. */
  progress: number;
  /** CSS pixels a cell. */
  scale: number;
  /** The seat whose view it is. */
  seat?: number;
}

type Scene = art.Scene<Board, Frame, View>;

export function byId<Item extends Body>(items: Item[]): Map<number, Item> {
  return new Map(items.map((item) => [item.id, item]));
}

export function stageOf(scene: Scene): Stage {
  const { board, progress, scale, eye, frame } = scene;
  return {
    board,
    progress,
    scale,
    seat: eye?.seat,
    snapshots: snapshotsOf(eye ? eye.view : frame, scene),
  };
}

const snapshotsOf = art.once((_: View | Frame, { board, frame, earlier, eye }: Scene) => {
  return [frame, ...earlier].map((each, age) => {
    if (!eye) return snapshot(each, board, each.units, each.deaths);
    return seenBy(eye.seat, each, earlier[age], board, age ? undefined : eye.view);
  });
});

/** Keeps only the events that befell these units, living and dead. */
function snapshot(frame: Frame, board: Board, units: Unit[], deaths: Body[]): Snapshot {
  const living = byId(units);
  const find = (id: number) => living.get(id) ?? deaths.find((each) => each.id === id);
  const blows = frame.hits.flatMap(({ by, target: id, damage, spell }, i) => {
    const [target, last] = [find(id), frame.hits[i - 1]];
    const hasJumped = spell && SPELLS[spell].jumps && last?.by === by;
    return target ? { target, from: find(hasJumped ? last.target : by), damage, spell } : [];
  });
  const stumps = frame.sources.filter((each) => each.type === "tree" && !each.lumber);
  return {
    units: living,
    mines: frame.sources.filter((each) => each.type === "ngol"),
    felled: new Set(stumps.map((each) => cellOf(each, board))),
    blows,
    casts: frame.casts.map(({ spell, at, by }) => ({ spell, at, by: find(by) })),
    deaths,
  };
}

function seenBy(
  seat: number,
  frame: Frame,
  before: Frame | undefined,
  board: Board,
  view?: View,
): Snapshot {
  const { vis, explored } = frame.seats[seat];
  const [now, ever] = [vis, explored].map((runs) => art.unpack(runs, board.rows * board.cols));
  const seen = ({ units }: Frame) => units.filter((unit) => unit.seenBy.includes(seat));
  const wasSeen = byId(before ? seen(before) : []);
  const deaths = frame.deaths.filter((dead) => {
    const cells = cellsUnder(dead, KINDS[dead.type].size, board);
    return dead.owner === seat || (wasSeen.has(dead.id) && cells.some((cell) => now[cell]));
  });
  const all = snapshot(frame, board, view ? unitsIn(view) : seen(frame), deaths);
  return {
    ...all,
    mines: view ? sourcesIn(view, "ngol") : [],
    // Out of sight, a seat has only the trees of its first view to go by.
    felled: new Set([...all.felled].filter((cell) => now[cell])),
    // A spell with no aim is centred on its caster, so it would show where that is.
    casts: all.casts.filter(({ spell, at, by }) => {
      return SPELLS[spell].aim === "none" ? by : now[cellOf(at, board)];
    }),
    sight: { now, ever },
  };
}
