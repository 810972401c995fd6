// Decodes frames from the nearest checkpoint, so that no seek starts from turn 0 twice.
import { Problem, type Replay } from "../replay.ts";
import { call } from "./engine.ts";
import { Recording } from "./recording.ts";

/** Turns from one kept checkpoint to the next. */
export const STRIDE = 40;
const KEPT_FRAMES = 100;
const READ_AHEAD = 12;

interface Page {
  to: number;
  frames: unknown[];
  checkpoint?: string;
}

export class Frames {
  readonly #checkpoints = new Map<number, string>();
  readonly #kept = new Map<number, unknown>();
  #latest?: [number, string];

  /** Set if the replay is of an outside engine. */
  readonly recording?: Recording;

  constructor(private readonly replay: Replay) {
    if (replay.outside) this.recording = new Recording(replay);
  }

  /** That turn's frame, and then up to three before it. */
  around(turn: number): unknown[] {
    const turns = [turn, turn - 1, turn - 2, turn - 3].filter((each) => each >= 0);
    const from = turns.findLast((each) => !this.#kept.has(each));
    if (from !== undefined) {
      const isPlaying = this.#kept.has(from - 1);
      const to = Math.min(turn + (isPlaying ? READ_AHEAD : 0), this.replay.deltas.length);
      for (const [i, frame] of this.range(from, to).entries()) this.#kept.set(from + i, frame);
    }
    const frames = turns.map((each) => this.#kept.get(each));
    for (const oldest of [...this.#kept.keys()].slice(0, -KEPT_FRAMES)) this.#kept.delete(oldest);
    return frames;
  }

  /** Both ends are included. */
  range(from: number, to: number): unknown[] {
    if (this.replay.decoded) return this.replay.decoded.frames.slice(from, to + 1);
    const { recording } = this;
    if (recording)
      return Array.from({ length: to - from + 1 }, (_, i) => recording.frame(from + i));
    // A far jump leaves checkpoints on its way, for the next.
    for (let turn = STRIDE; turn < from && this.#latest; turn += STRIDE) {
      if (!this.#checkpoints.has(turn)) this.#page(turn, turn);
    }
    const frames: unknown[] = [];
    while (from + frames.length <= to) frames.push(...this.#page(from + frames.length, to));
    return frames;
  }

  /** The state that `step` takes, if the engine gives one with a frame. */
  state(turn: number): string | undefined {
    const input = { ...this.#start(turn, turn), turn };
    return call<{ wave_state?: string }>("replay-decode", input).wave_state;
  }

  #page(from: number, to: number): unknown[] {
    const page = call<Page>("replay-decode", { ...this.#start(from, to), from, to });
    if (!page.frames?.length) throw new Problem(`The game gives no frame for turn ${from}.`);
    if (page.checkpoint) {
      this.#latest = [page.to, page.checkpoint];
      if (page.to % STRIDE === 0) this.#checkpoints.set(page.to, page.checkpoint);
    }
    return page.frames;
  }

  #start(from: number, to: number): object {
    let at = from - (from % STRIDE);
    while (at > 0 && !this.#checkpoints.has(at)) at -= STRIDE;
    let checkpoint = this.#checkpoints.get(at);
    if (this.#latest && at < this.#latest[0] && this.#latest[0] <= from) {
      [at, checkpoint] = this.#latest;
    }
    const { deltas, ticks: _ticks, private: _private, ...header } = this.replay;
    return { payload: { ...header, deltas: deltas.slice(at, to) }, checkpoint };
  }
}
