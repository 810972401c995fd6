// Rebuilds the exact views that the bots were sent, by replaying the recorded actions.
import type { Replay } from "../replay.ts";
import { call } from "./engine.ts";
import type { Frames } from "./frames.ts";

const NEAR_TICKS = 4;

interface Stepped {
  wave_state: string;
}

interface Observed {
  views: { seat: number; view: unknown }[];
}

export class Views {
  #tick = Number.POSITIVE_INFINITY;
  #state = "";
  #observed?: Observed & { tick: number };

  constructor(
    private readonly replay: Replay,
    private readonly frames: Frames,
  ) {}

  /** The game also has views on ticks on which the referee sent none. */
  of(seat: number, tick: number): unknown {
    if (this.replay.decoded) return this.replay.decoded.views[tick]?.[seat];
    if (this.frames.recording) return this.frames.recording.view(seat, tick);
    if (this.#observed?.tick !== tick) {
      this.#goTo(tick);
      const { views } = call<Observed>("observe", { wave_state: this.#state });
      this.#observed = { tick, views };
    }
    return this.#observed.views.find((each) => each.seat === seat)?.view;
  }

  #goTo(tick: number): void {
    if (tick < this.#tick || tick > this.#tick + NEAR_TICKS) this.#jumpTowards(tick);
    for (; this.#tick < tick; this.#tick++) {
      const actions = this.replay.ticks[this.#tick].flatMap((turn, seat) =>
        turn?.action_digest ? [{ m: 0, seat, action: turn.action }] : [],
      );
      this.#state = call<Stepped>("step", { wave_state: this.#state, actions }).wave_state;
    }
  }

  /** To the tick before, since a view may tell of orders that failed, which no delta holds. */
  #jumpTowards(tick: number): void {
    const state = tick > 0 && this.frames.state(tick - 1);
    if (state) {
      [this.#tick, this.#state] = [tick - 1, state];
    } else if (tick < this.#tick) {
      const { seed, map, max_turns, seat_options } = this.replay;
      const input = { seeds: [seed], map, max_turns, seat_options };
      [this.#tick, this.#state] = [0, call<Stepped>("worldgen", input).wave_state];
    }
  }
}
