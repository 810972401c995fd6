// The playback state: the turn that is shown, from which seat's view, and the speed.
import type { Moment, Outline } from "./replay.ts";
import type { Source } from "./source.ts";

const MOST_MOMENTS_A_SECOND = 25;

export interface Settings {
  turn?: number;
  from?: number;
  to?: number;
  speed?: number;
  seat?: number | null;
  loops: boolean;
  turnsPerSecond: number;
}

/** It fires `moment` when another is to be shown, `tween` between two, and `state` for the rest. */
export class Playback extends EventTarget {
  moment?: Moment;
  progress = 1;
  isPlaying = false;
  speed: number;
  seat?: number;
  /** Where it is, or is on its way to. */
  turn = 0;
  /** A turn that was asked for, and that a live match has yet to reach. */
  #awaited?: number;
  #isSeeking = false;
  #isStale = false;
  /** Counts what has interrupted play, so that an old run can tell that it is over. */
  #run = 0;

  constructor(
    private readonly source: Source,
    public outline: Outline,
    private readonly settings: Settings,
    private readonly life: AbortSignal,
  ) {
    super();
    this.speed = Number(settings.speed) > 0 ? Number(settings.speed) : 1;
    this.seat = outline.seats[settings.seat ?? -1] && Number(settings.seat);
    this.seek(settings.turn ?? this.first);
  }

  get first(): number {
    return clamp(this.settings.from ?? 0, 0, this.last);
  }

  get last(): number {
    return clamp(this.settings.to ?? this.outline.lastTurn, 0, this.outline.lastTurn);
  }

  on(kinds: string, listener: () => void): void {
    for (const kind of kinds.split(" ")) this.addEventListener(kind, listener);
  }

  /** While one seek is being answered, only the newest of those that follow is kept. */
  async seek(turn: number): Promise<void> {
    this.turn = clamp(turn, this.first, this.last);
    this.#awaited = turn > this.last ? turn : undefined;
    this.#run++;
    this.#isStale = true;
    this.#fire("state");
    if (this.#isSeeking) return;
    this.#isSeeking = true;
    while (this.#isStale) {
      this.#isStale = false;
      this.#show(await this.#fetch(this.turn), 1);
    }
    this.#isSeeking = false;
    if (this.isPlaying) this.#play(this.#run);
  }

  step(turns: number): void {
    this.isPlaying = false;
    this.seek(this.turn + turns);
  }

  play(): void {
    this.isPlaying = true;
    this.seek(this.turn >= this.last && !this.#mayGrow ? this.first : this.turn);
  }

  toggle(): void {
    if (this.isPlaying) this.step(0);
    else this.play();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#fire("state");
  }

  setSeat(seat: number | undefined): void {
    this.seat = this.outline.seats[seat ?? -1] && seat;
    this.seek(this.turn);
  }

  grow(outline: Outline): void {
    const wasAtEnd = this.turn === this.last;
    this.outline = outline;
    // The turn that was the last now has its actions and notes.
    if (wasAtEnd && !this.isPlaying) this.seek(this.#awaited ?? this.turn);
    else this.#fire("state");
  }

  get #mayGrow(): boolean {
    return this.outline.isLive && this.turn !== this.settings.to;
  }

  get #rate(): number {
    return this.speed * this.settings.turnsPerSecond;
  }

  /** The next moment is fetched while this one is shown. If it is late, play only slows down. */
  async #play(run: number): Promise<void> {
    const isOn = () => run === this.#run && !this.life.aborted;
    const fetchNext = () => {
      const turns = Math.ceil(this.#rate / MOST_MOMENTS_A_SECOND);
      if (this.turn < this.last) return this.#fetch(Math.min(this.turn + turns, this.last));
      return this.settings.loops && !this.#mayGrow ? this.#fetch(this.first) : undefined;
    };
    let due = performance.now();
    for (let next = fetchNext(); isOn() && (next || this.#mayGrow); ) {
      const moment = await (next ?? nextPaint().then(() => undefined));
      if (!isOn()) return;
      const turns = moment ? moment.turn - this.turn : 0;
      this.turn += turns;
      next = fetchNext();
      if (!moment) continue;
      const length = (Math.max(1, turns) / this.#rate) * 1000;
      due = Math.max(due, performance.now() - length / 2) + length;
      // A seat that was not asked has the same view still, and nothing in it moves.
      const moves = turns === 1 && (moment.eye?.tick ?? moment.turn) === moment.turn;
      this.#show(moment, moves ? 0 : 1);
      do {
        await nextPaint();
        if (!isOn()) return;
        if (moves) this.progress = Math.max(0, Math.min(1, 1 - (due - performance.now()) / length));
        this.#fire("tween");
      } while (performance.now() < due);
      // A live match may have gone on, and even ended, while that moment was shown.
      next ??= fetchNext();
    }
    if (isOn()) this.step(0);
  }

  #fetch(turn: number): Promise<Moment> {
    return this.source.call("moment", turn, this.seat);
  }

  #show(moment: Moment, progress: number): void {
    this.moment = moment;
    this.progress = progress;
    this.#fire("moment");
  }

  #fire(kind: "moment" | "tween" | "state"): void {
    this.dispatchEvent(new Event(kind));
  }
}

function clamp(turn: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, Math.round(Number(turn)) || 0));
}

function nextPaint(): Promise<number> {
  return new Promise(requestAnimationFrame);
}
