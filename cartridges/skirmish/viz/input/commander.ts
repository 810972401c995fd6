// Turns what a person asks of the selected units into orders, or says why it cannot be done.
import type * as art from "@leitai/viewer";
import { aKind } from "../describe.ts";
import {
  type Code,
  cellOf,
  gap,
  isBuilding,
  isWorker,
  KINDS,
  least,
  type Order,
  type Place,
  type Resources,
  RULES,
  type Source,
  SPELL_NAMES,
  SPELLS,
  type Spell,
  type Unit,
  type UnitOrder,
  type View,
} from "../world.ts";
import { costFault, leftAfter, type Site, siteFault, spellFault } from "./checks.ts";
import type { Memory } from "./memory.ts";
import { OrderQueue } from "./queue.ts";

/** What was clicked. `place` is the middle of the mine or tree, if it is one. */
export interface Target {
  place: Place;
  unit?: Unit;
  mine?: Source;
  /** Its cell. */
  tree?: number;
}

/** Why nothing was ordered. */
type Fault = string | undefined;

export class Commander {
  readonly queue: OrderQueue;
  /** The ids of the selected units. */
  selected = new Set<number>();

  constructor(
    private readonly seat: art.Seat<View>,
    private readonly memory: Memory,
    private readonly say: (notice: string) => void,
  ) {
    this.queue = new OrderQueue(seat.start);
  }

  get own(): Unit[] {
    return this.seat.view.units;
  }

  get selection(): Unit[] {
    return this.own.filter(({ id }) => this.selected.has(id));
  }

  /** The orders that the latest view does not show yet. */
  get waiting(): UnitOrder[] {
    return [...(this.seat.isToMove ? [] : this.queue.sent), ...this.queue.orders];
  }

  get resources(): Resources {
    return leftAfter(this.seat.view.res, this.waiting);
  }

  /** The buildings that have been ordered and not begun. */
  get planned(): Site[] {
    const orders = [...this.own.flatMap(({ order }) => order ?? []), ...this.waiting];
    return orders.flatMap(({ do: verb, code, x = 0, y = 0 }) =>
      verb === "build" && code ? { type: code, x, y } : [],
    );
  }

  waitingFor({ id }: Unit): UnitOrder[] {
    return this.waiting.filter(({ unit }) => unit === id);
  }

  /** What a building is training, and will be. */
  training(building: Unit): Code[] {
    const codes = [...(building.queue ?? [])];
    for (const order of this.waitingFor(building)) {
      if (order.code) codes.push(order.code);
      if (order.do === "cancel") codes.pop();
    }
    return codes;
  }

  forgetTheDead(): void {
    const { now } = this.memory;
    this.selected = new Set(this.selection.map(({ id }) => id));
    this.queue.remove(this.queue.orders.filter(({ unit }) => !now.units.has(unit)));
  }

  /** The next action. It sets to work any worker that is walking to a mine or a tree. */
  act(): UnitOrder[] {
    const { now, trees, board } = this.memory;
    // A rally point gives only `move`, and so does a tree that is out of sight.
    for (const worker of this.own.filter((unit) => isWorker(unit) && unit.order?.do === "move")) {
      const { x = 0, y = 0 } = worker.order ?? {};
      const mine = now.mines.find((each) => each.x === x && each.y === y && each.gold !== 0);
      const target = mine?.id ?? trees.get(cellOf({ x, y }, board));
      if (target && !this.queue.of(worker).length) this.give(worker, { do: "gather", target });
    }
    return this.queue.take(now.units);
  }

  give(unit: Unit, order: Order, follows = false): void {
    const replaced = this.queue.add(unit, { ...order, unit: unit.id }, follows);
    const lost = replaced.find(({ code, spell }) => code ?? spell);
    if (lost?.code) this.say(`The order to build ${aKind(lost.code)} is cancelled.`);
    if (lost?.spell) this.say(`The order to cast ${SPELL_NAMES[lost.spell]} is cancelled.`);
  }

  /** Gives each selected unit the order that `choose` has for it, and says whether any had one. */
  giveEach(choose: (unit: Unit) => Order | undefined, follows = false): boolean {
    const orders = this.selection.map((unit) => [unit, choose(unit)] as const);
    for (const [unit, order] of orders) if (order) this.give(unit, order, follows);
    return orders.some(([, order]) => order);
  }

  /** The order that a right click means. */
  natural(target: Target, follows: boolean): Fault {
    const { place, unit: other, mine, tree } = target;
    if (!this.selection.length) return "Select a unit first.";
    const source = tree === undefined ? mine?.id : this.memory.trees.get(tree);
    if (mine?.gold === 0 && this.selection.every(isWorker)) return "That mine is empty.";
    const isGiven = this.giveEach((unit) => {
      if (isBuilding(unit) && KINDS[unit.type].makes.length) return { do: "rally", ...place };
      if (other && !this.isOwn(other)) return this.#attack(unit, target);
      if (isBuilding(unit)) return undefined;
      if (isWorker(unit) && other && needsWork(other)) return { do: "repair", target: other.id };
      if (isWorker(unit) && source && mine?.gold !== 0) return { do: "gather", target: source };
      return { do: "move", ...place };
    }, follows);
    return isGiven ? undefined : "That building cannot do that.";
  }

  attack(target: Target, follows: boolean): void {
    this.giveEach((unit) => this.#attack(unit, target), follows);
  }

  #attack(unit: Unit, { place, unit: other }: Target): Order | undefined {
    if (!KINDS[unit.type].damage || unit.unfinished) return undefined;
    if (other && this.#isFoeInSight(other)) return { do: "attack", target: other.id };
    return isBuilding(unit) ? undefined : { do: "attack", ...place };
  }

  train(code: Code): Fault {
    const makers = this.selection.filter((unit) => makes(unit, code));
    const maker = least(makers, (unit) => this.training(unit).length);
    if (!maker) return "The building is not finished.";
    const hasOne = (unit: Unit) =>
      unit.type === code || (isBuilding(unit) && this.training(unit).includes(code));
    if (KINDS[code].role === "hero" && this.own.some(hasOne))
      return "You can have only one hero at a time.";
    if (this.training(maker).length >= RULES.max_queue)
      return `A queue holds only ${RULES.max_queue} units.`;
    const fault = costFault(code, this.resources);
    if (!fault) this.give(maker, { do: "train", code });
    return fault;
  }

  /** Takes back the last of the longest queue, or else takes down an unfinished building. */
  cancel(): Fault {
    const { selection } = this;
    const busiest = least(
      selection,
      (unit) => -this.training(unit).length || Number.POSITIVE_INFINITY,
    );
    const isGoing = (unit: Unit) => this.waitingFor(unit).some((order) => order.do === "cancel");
    const building = busiest ?? selection.find((unit) => unit.unfinished && !isGoing(unit));
    if (!building) return "There is nothing to cancel.";
    const unsent = this.queue.of(building).findLast((order) => order.do === "train");
    if (unsent) this.queue.remove([unsent]);
    else this.give(building, { do: "cancel" });
    return undefined;
  }

  siteFault(site: Site): Fault {
    return siteFault(site, this.planned, this.memory.now, this.memory.board);
  }

  /** The nearest selected worker builds it. If all are building, one does it afterwards. */
  build({ type: code, x, y }: Site, follows: boolean): Fault {
    const jobs = (worker: Unit) => {
      const orders = [worker.order, ...this.waitingFor(worker)];
      return orders.filter((order) => order?.do === "build" || order?.do === "repair").length;
    };
    const worker = least(
      this.selection.filter(isWorker),
      (unit) => jobs(unit) * 1e6 + gap({ x, y }, unit),
    );
    if (!worker) return "Select a worker first.";
    const fault = costFault(code, this.resources) ?? this.siteFault({ type: code, x, y });
    if (!fault) this.give(worker, { do: "build", code, x, y }, follows || jobs(worker) > 0);
    return fault;
  }

  spellFault(spell: Spell): Fault {
    const hero = this.#caster(spell);
    return hero ? spellFault(hero, spell, this.waitingFor(hero)) : "Select the hero first.";
  }

  cast(spell: Spell, target?: Target, follows = false): Fault {
    const [hero, foe, { aim }] = [this.#caster(spell), target?.unit, SPELLS[spell]];
    const fault = this.spellFault(spell);
    if (fault || !hero) return fault;
    if (aim === "unit" && !(foe && this.#isFoeInSight(foe) && !isBuilding(foe))) {
      return `${SPELL_NAMES[spell]} needs an enemy unit or a creep.`;
    }
    this.give(
      hero,
      { do: "cast", spell, ...(aim === "unit" ? { target: foe?.id } : target?.place) },
      follows,
    );
    return undefined;
  }

  isOwn(unit: Unit): boolean {
    return unit.owner === this.seat.start.me;
  }

  #caster(spell: Spell): Unit | undefined {
    return this.selection.find(({ type }) => (KINDS[type].spells as string[]).includes(spell));
  }

  #isFoeInSight(unit: Unit): boolean {
    return !this.isOwn(unit) && this.memory.now.units.has(unit.id);
  }
}

export function needsWork(unit: Unit): boolean {
  return isBuilding(unit) && Boolean(unit.unfinished || unit.hp < (unit.hpMax ?? 0));
}

function makes({ type, unfinished }: Unit, code: Code): boolean {
  return !unfinished && (KINDS[type].makes as string[]).includes(code);
}
