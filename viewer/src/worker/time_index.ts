// Indexes the seats' times as ticks arrive, so that a seek never adds them up again.
import {
  forkAfter,
  type Replay,
  type TimeLimits,
  type TimeTotals,
  type TurnTime,
} from "../replay.ts";

const MAX_BANK_US = 86_400_000_000;

export class TimeIndex {
  readonly #totals: TimeTotals[];
  /** By seat: each tick that changed its bank, and what that left. */
  readonly #draws: { tick: number; bankUs: number }[][];
  /** The ticks on which any seat was asked. A game may take several steps between two. */
  readonly #asked: number[] = [];
  #indexed = 0;

  constructor(private readonly replay: Replay) {
    this.#totals = replay.seats.map(() => ({ turns: 0, sumUs: 0, slowestUs: 0, slowestTick: 0 }));
    this.#draws = replay.seats.map(() => []);
    this.update();
  }

  /** Indexes the ticks that the replay has gained. */
  update(): void {
    for (; this.#indexed < this.replay.ticks.length; this.#indexed++) {
      const tick = this.#indexed;
      if (this.replay.ticks[tick].some(Boolean)) this.#asked.push(tick);
      for (let seat = 0; seat < this.#totals.length; seat++) this.#add(seat, tick);
    }
  }

  /** By seat. Undefined if the replay has no times. */
  totals(): TimeTotals[] | undefined {
    return this.#totals.some(({ sumUs }) => sumUs > 0) ? this.#totals : undefined;
  }

  /** By seat, for the latest tick up to `turn` on which any seat was asked. */
  at(turn: number): TurnTime[] {
    const tick = lastUpTo(this.#asked, turn, (each) => each) ?? -1;
    return this.#draws.map((_, seat) => ({
      timeUs: this.timeUs(seat, tick),
      strike: this.replay.ticks[tick]?.[seat]?.strike ?? null,
      bankUs: this.#bankUs(seat, turn),
      limitUs: this.#limitUs(seat, tick),
    }));
  }

  /** Undefined if the seat was not timed on that tick. */
  timeUs(seat: number, tick: number): number | undefined {
    const { settings, seats, ticks } = this.replay;
    const time = ticks[tick]?.[seat]?.time_us;
    if (typeof time !== "number" || tick < (settings?.opening_ticks ?? 0)) return undefined;
    const forfeit = seats[seat].forfeit_tick ?? Number.POSITIVE_INFINITY;
    // A forfeit in start-up is recorded as on tick 0, for which the bot was never asked.
    return tick < forfeit || (tick === forfeit && time > 0) ? time : undefined;
  }

  get #fullBankUs(): number {
    return (this.replay.settings?.time_bank_ms ?? 0) * 1000;
  }

  /** What a turn had: its own time, or under a time control the bank. A person may have no limit. */
  #limitUs(seat: number, tick: number): number | undefined {
    const { settings, seats } = this.replay;
    if (seats[seat].human && !settings?.times_humans) return undefined;
    return (settings?.turn_ms ?? 0) * 1000 || this.#bankUs(seat, tick - 1);
  }

  #bankUs(seat: number, tick: number): number {
    return lastUpTo(this.#draws[seat], tick, (each) => each.tick)?.bankUs ?? this.#fullBankUs;
  }

  #add(seat: number, tick: number): void {
    this.#charge(seat, tick);
    const time = this.timeUs(seat, tick);
    if (time === undefined) return;
    const totals = this.#totals[seat];
    if (!totals.turns || time > totals.slowestUs) {
      totals.slowestUs = time;
      totals.slowestTick = tick;
    }
    totals.turns++;
    totals.sumUs += time;
  }

  /** The same rules as `TimeBanks` in Python. A fork's bots take over the earlier ones' banks. */
  #charge(seat: number, tick: number): void {
    const { settings: then, seats } = forkAfter(this.replay, tick) ?? this.replay;
    const turn = this.replay.ticks[tick][seat];
    const forfeit = this.replay.seats[seat].forfeit_tick ?? Number.POSITIVE_INFINITY;
    if (!then || tick < (then.opening_ticks ?? 0) || tick > forfeit) return;
    const before = this.#bankUs(seat, tick);
    let bankUs = before;
    if (timeControl(then) !== timeControl(this.replay.settings)) bankUs = this.#fullBankUs;
    else if (turn && (then.times_humans || !seats[seat]?.human)) {
      const leftUs = before - Math.max(0, (turn.time_us ?? 0) - then.turn_ms * 1000);
      bankUs = leftUs > 0 ? Math.min(leftUs + (then.increment_ms ?? 0) * 1000, MAX_BANK_US) : 0;
    }
    if (bankUs !== before) this.#draws[seat].push({ tick, bankUs });
  }
}

function timeControl(limits: TimeLimits | undefined): string {
  return limits?.turn_ms === 0 ? `${limits.time_bank_ms}+${limits.increment_ms}` : "";
}

/** Binary search for the last item whose tick is at most `tick`. */
function lastUpTo<T>(items: T[], tick: number, tickOf: (item: T) => number): T | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}
