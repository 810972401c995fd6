// A person's ants and their standing orders, from which each tick's moves are worked out.
import type { View } from "./frame.ts";
import { FAR, type KnownMap } from "./known_map.ts";

export interface Ant {
  cell: number;
  /** Where it was a tick ago, and where its last move takes it. */
  from: number;
  next: number;
  /** The cell to walk to and stay at. With none, it is idle. */
  goal?: number;
  /** Where the detour began that it is on. */
  blockedAt?: number;
  isSelected: boolean;
}

const MOVES = ["N", "E", "S", "W"];
/** How many cells an ant looks through for a way round what blocks it. */
const DETOUR_CELLS = 40;
/** An idle ant walks this far for food. */
const FORAGE_STEPS = 20;
/** Ground that has been out of sight for this many ticks is worth another look. */
const STALE_TICKS = 30;

export class Colony {
  /** In the order of the view's `mine`. */
  ants: Ant[] = [];
  /** Whether idle ants gather food and explore. */
  forages = true;

  constructor(private readonly map: KnownMap) {}

  /** Ants have no ids, so each is known again by the cell that its move took it to. */
  see(view: View): void {
    const expected = new Map(this.ants.map((ant) => [ant.next, ant]));
    this.ants = view.mine.map((at) => {
      const cell = this.map.indexOf(at);
      const was = expected.get(cell);
      const ant = was ?? { cell, from: cell, next: cell, isSelected: false };
      return Object.assign(ant, { from: ant.cell, cell });
    });
  }

  /** Returns the action. No move leads into water or food, or into a cell that another ant takes. */
  move(): string[] {
    const { map, ants } = this;
    const ways = this.#ways();
    const taken = new Set(ants.map((ant) => ant.cell));
    const waiting = new Set(ways.keys());
    const isFree = (cell: number) => !(map.water[cell] || map.food.has(cell) || taken.has(cell));
    const step = (ant: Ant, mayGoRound: boolean) => {
      const next = this.#nextCell(ant, ways.get(ant) as Int32Array, isFree, mayGoRound);
      if (next === undefined) return false;
      taken.delete(ant.cell);
      taken.add(next);
      ant.next = next;
      return waiting.delete(ant);
    };
    for (const ant of ants) ant.next = ant.cell;
    // Each ant that moves frees a cell for the one behind it.
    for (const mayGoRound of [false, true]) {
      while ([...waiting].filter((ant) => step(ant, mayGoRound)).length);
    }
    return ants.map(({ cell, next }) =>
      cell === next ? "-" : MOVES[map.neighbours(cell).indexOf(next)],
    );
  }

  /** The ant's next cell. If it `mayGoRound` what blocks it, that need not be nearer its goal. */
  #nextCell(ant: Ant, steps: Int32Array, isFree: (cell: number) => boolean, mayGoRound: boolean) {
    const from = ant.blockedAt ?? ant.cell;
    // On a detour, only a cell that is nearer than its start will do, or the ant would turn back.
    const isNearer = (cell: number) => steps[cell] < Math.min(steps[from], steps[ant.cell]);
    const around = (cell: number) => this.map.neighbours(cell).filter(isFree);
    const firstSteps = new Map(around(ant.cell).map((cell) => [cell, cell]));
    for (const [cell, first] of firstSteps) {
      if (isNearer(cell)) {
        ant.blockedAt = cell === first ? undefined : from;
        return first;
      }
      if (!mayGoRound || firstSteps.size > DETOUR_CELLS) continue;
      for (const next of around(cell)) if (!firstSteps.has(next)) firstSteps.set(next, first);
    }
    if (mayGoRound) ant.blockedAt = undefined;
    return undefined;
  }

  /** For each ant that has somewhere to go, every cell's distance from there. */
  #ways(): Map<Ant, Int32Array> {
    const { map } = this;
    const ways = new Map<Ant, Int32Array>();
    const toGoal = new Map<number, Int32Array>();
    for (const ant of this.ants) {
      if (ant.goal === undefined) continue;
      // A goal in the fog may turn out to be water.
      const goal = map.nearestLand(ant.goal);
      ant.goal = goal;
      if (goal === ant.cell) continue;
      if (!toGoal.has(goal)) toGoal.set(goal, map.distances([goal]));
      ways.set(ant, toGoal.get(goal) as Int32Array);
    }
    if (!this.forages) return ways;
    const idle = this.ants.filter((ant) => ant.goal === undefined);
    const errands = [...map.food].flatMap((food) => {
      const steps = map.distances([food], FORAGE_STEPS);
      return idle.filter((ant) => steps[ant.cell] < FAR).map((ant) => ({ ant, food, steps }));
    });
    const claimed = new Set<number>();
    errands.sort((a, b) => a.steps[a.ant.cell] - b.steps[b.ant.cell]);
    for (const { ant, food, steps } of errands) {
      if (ways.has(ant) || claimed.has(food)) continue;
      ways.set(ant, steps);
      claimed.add(food);
    }
    const toUnseen = map.distances(this.#toExplore());
    // With all the board in sight, an ant must still leave its hill, or none can hatch.
    const offHill = (ant: Ant) => map.distances(map.neighbours(ant.cell), 1);
    for (const ant of idle.filter((each) => !ways.has(each))) {
      if (toUnseen[ant.cell] < FAR) ways.set(ant, toUnseen);
      else if (map.hills.has(ant.cell)) ways.set(ant, offHill(ant));
    }
    return ways;
  }

  /** The cells that were never seen, or not for long. Failing those, all that are out of sight. */
  #toExplore(): number[] {
    const { lastSeen, water, visible, views } = this.map;
    const hidden = [...lastSeen.keys()].filter((cell) => !water[cell] && !visible[cell]);
    const stale = hidden.filter((cell) => !lastSeen[cell] || views - lastSeen[cell] > STALE_TICKS);
    return stale.length ? stale : hidden;
  }
}
