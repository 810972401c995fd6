// Finds the orders that the game's rules refused, which only the views after each step tell of.
import type { FailedOrder, Refusal, Replay } from "../replay.ts";
import type { Views } from "./views.ts";

/** An item of a view's list. `index` is into the recorded action, or null for a later failure. */
type Listed = { index?: unknown; reason?: unknown } & Record<string, unknown>;

/** Returns what was refused, or failed, from a seat's turn on `tick` until its next turn. */
export function refusalsOfTurn(replay: Replay, views: Views, seat: number, tick: number) {
  const { ticks, settings } = replay;
  const refusals: Refusal[] = [];
  if (!settings?.orders?.refusals) return refusals;
  let end = ticks.findIndex((turns, at) => at > tick && turns[seat]);
  if (end < 0) {
    const steps = Math.ceil((settings.tick_ms ?? 0) / settings.step_ms) || 1;
    end = Math.min(ticks.length, tick + steps);
  }
  const orders = ordersOf(replay, seat, tick);
  for (let step = tick; step < end; step++) {
    for (const each of listedAfter(replay, views, seat, step)) {
      const { index, reason, ...rest } = each;
      const found = typeof index === "number" ? { order: orders[index] } : { failedTick: step };
      refusals.push({
        reason: String(reason),
        order: rest,
        actor: actorOf(replay, each),
        ...found,
      });
    }
  }
  return refusals;
}

/** Plays the match from its start, and traces each later failure to its unit's last order. */
export class FailureSearch {
  #tick = 0;
  /** By seat, then by unit: the last order that the rules took. */
  readonly #standing: Map<unknown, { givenTick: number; order: unknown }>[];

  constructor(
    private readonly replay: Replay,
    private readonly views: Views,
  ) {
    this.#standing = replay.seats.map(() => new Map());
  }

  /** Searches up to so many more ticks. Undefined if there are none. */
  next(ticks: number): FailedOrder[] | undefined {
    const end = Math.min(this.#tick + ticks, this.replay.ticks.length);
    if (this.#tick >= end || !this.replay.settings?.orders?.refusals) return undefined;
    const found: FailedOrder[] = [];
    for (; this.#tick < end; this.#tick++) {
      for (const seat of this.#standing.keys()) found.push(...this.#step(seat, this.#tick));
    }
    return found;
  }

  #step(seat: number, tick: number): FailedOrder[] {
    const [replay, standing] = [this.replay, this.#standing[seat]];
    const listed = listedAfter(replay, this.views, seat, tick);
    for (const [index, order] of ordersOf(replay, seat, tick).entries()) {
      if (listed.some((each) => each.index === index)) continue;
      standing.set(actorOf(replay, order), { givenTick: tick, order });
    }
    return listed.flatMap((each) => {
      const actor = actorOf(replay, each);
      const given = typeof each.index !== "number" && standing.get(actor);
      return given ? { seat, actor, reason: String(each.reason), failedTick: tick, ...given } : [];
    });
  }
}

function listedAfter({ settings }: Replay, views: Views, seat: number, step: number): Listed[] {
  const listed = Object(views.of(seat, step + 1))[settings?.orders?.refusals ?? ""];
  return Array.isArray(listed) ? listed.map(Object) : [];
}

/** The replay holds only the orders that reached the game, which are those that `index` counts. */
function ordersOf({ ticks }: Replay, seat: number, tick: number): unknown[] {
  const action = ticks[tick][seat]?.action;
  return Array.isArray(action) ? action : [];
}

function actorOf({ settings }: Replay, order: unknown): unknown {
  return Object(order)[settings?.orders?.actor ?? ""];
}
