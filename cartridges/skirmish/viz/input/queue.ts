// Holds a person's orders until they can be sent. The referee passes on one order for each unit on
// a tick, and only so many in all, so the rest must wait here or they would be dropped.
import type * as art from "@leitai/viewer";
import { isBuilding, type Unit, type UnitOrder } from "../world.ts";

interface Entry {
  order: UnitOrder;
  /** Whether it waits until the unit has done what it is doing. */
  follows: boolean;
}

const MINUTE_MS = 60_000;
/** Orders that are never done, so that nothing can wait for them. */
const ENDLESS = ["gather", "hold"];
/** Orders that cost something, and so are not replaced before they are sent, but by `stop`. */
const COSTLY = ["build", "cast"];

export class OrderQueue {
  /** The last action. */
  sent: UnitOrder[] = [];
  #entries: Entry[] = [];
  /** How many orders each action had, in the last minute of game time. */
  readonly #counts: number[] = [];

  constructor(private readonly start: art.Start) {}

  get orders(): UnitOrder[] {
    return this.#entries.map(({ order }) => order);
  }

  of(unit: Unit): UnitOrder[] {
    return this.orders.filter((order) => order.unit === unit.id);
  }

  /** Gives the orders that this one replaces. A building's orders all stand, and go one a tick. */
  add(unit: Unit, order: UnitOrder, follows = false): UnitOrder[] {
    const first = this.#entries.find((entry) => entry.order.unit === unit.id);
    const keepsFirst =
      first && !first.follows && COSTLY.includes(first.order.do) && order.do !== "stop";
    const waits = !isBuilding(unit) && Boolean(follows || keepsFirst);
    const replaced = this.of(unit).filter((other) => {
      return isBuilding(unit) ? other.do === order.do && order.do === "rally" : !waits;
    });
    this.remove(replaced);
    this.#entries.push({ order, follows: waits });
    return replaced;
  }

  remove(orders: UnitOrder[]): void {
    this.#entries = this.#entries.filter(({ order }) => !orders.includes(order));
  }

  /** Takes out the next action. */
  take(units: Map<number, Unit>): UnitOrder[] {
    const {
      ordersPerTick = Number.POSITIVE_INFINITY,
      apm = Number.POSITIVE_INFINITY,
      tickMs,
    } = this.start;
    const budget = Math.min(
      ordersPerTick,
      apm - this.#counts.reduce((sum, count) => sum + count, 0),
    );
    const [action, met] = [[] as UnitOrder[], new Set<number>()];
    for (const { order, follows } of this.#entries) {
      const current = units.get(order.unit)?.order;
      const mustWait = met.has(order.unit) || (follows && current && !ENDLESS.includes(current.do));
      if (!mustWait && action.length < budget) action.push(order);
      met.add(order.unit);
    }
    this.remove(action);
    if (this.#counts.push(action.length) > MINUTE_MS / tickMs) this.#counts.shift();
    this.sent = action;
    return action;
  }
}
