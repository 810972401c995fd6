// Scans the whole match in short slices, to compute the graphs and the timeline's markers.
import type { Painter } from "../painter.ts";
import type { Findings, Marker, Replay } from "../replay.ts";
import { type Frames, STRIDE } from "./frames.ts";
import { FailureSearch } from "./refusals.ts";
import { Views } from "./views.ts";

const SLICE = STRIDE / 2;
const FAILURE_SLICE = 8;

export class Survey {
  // A quick pass lays the checkpoints and roughs out the graphs. A slow one reads every frame.
  #quick = 0;
  #slow = 0;
  #failures?: FailureSearch;

  constructor(
    private readonly replay: Replay,
    private readonly frames: Frames,
    private readonly painter: Painter,
  ) {}

  /** Adds a last pass, which plays every action again. Only a seat's view has a use for it. */
  findFailures(): void {
    this.#failures ??= new FailureSearch(this.replay, new Views(this.replay, this.frames));
  }

  /** Undefined once there is no more to do. */
  next(): Findings | undefined {
    const last = this.replay.deltas.length;
    if (this.#quick <= last) {
      const turn = this.#quick;
      this.#quick += STRIDE;
      return this.#found(turn, this.frames.range(turn, turn), []);
    }
    if (this.#slow > last) {
      const failures = this.#failures?.next(FAILURE_SLICE);
      return failures && { ...this.#found(last, [], []), failures };
    }
    const from = this.#slow;
    const frames = this.frames.range(from, Math.min(from + SLICE - 1, last));
    this.#slow += frames.length;
    const markers = frames.flatMap((frame, i) => this.#markers(frame, from + i));
    return this.#found(from, frames, markers);
  }

  #markers(frame: unknown, turn: number): Marker[] {
    const markers: Marker[] = (this.painter.happenings?.(frame) ?? []).map((each) => {
      return { ...each, turn };
    });
    // A strike is marked where it was asked for, so that its view is the one that is shown.
    const weight = this.replay.ticks[turn - 1]?.filter((each) => each?.strike).length;
    return weight ? [{ kind: "strike", turn: turn - 1, weight }, ...markers] : markers;
  }

  #found(from: number, frames: unknown[], markers: Marker[]): Findings {
    const samples = frames.map((frame, i) => {
      return { turn: from + i, measures: this.painter.measures?.(frame) ?? {} };
    });
    return { samples, markers, done: this.#slow / (this.replay.deltas.length + 1) };
  }
}
