// Paces a game in which all move at once: the referee waits, so this seat's answers set the speed.
import type { Input } from "../painter.ts";
import type { SeatState } from "./state.ts";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const TICKS_PER_SECOND = 3;

export class Pacer {
  isRunning = false;
  speed = 1;
  #wantsStep = false;
  #sentAt = Number.NEGATIVE_INFINITY;
  #timer?: ReturnType<typeof setTimeout>;

  /** `answer` sends the open turn's action, and says whether it could. */
  constructor(
    private readonly state: SeatState,
    private readonly input: Input,
    private readonly answer: () => boolean,
    life: AbortSignal,
  ) {
    state.on("change", () => this.#schedule());
    const pauseIfHidden = () => document.hidden && this.pause();
    document.addEventListener("visibilitychange", pauseIfHidden, { signal: life });
    life.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Whether a tick has been played in this page. */
  get hasBegun(): boolean {
    return Number.isFinite(this.#sentAt);
  }

  get tickMs(): number {
    const [rate, gameMs] = [this.input.ticksPerSecond, this.state.start?.tickMs];
    return (rate ? 1000 / rate : gameMs || 1000 / TICKS_PER_SECOND) / this.speed;
  }

  toggle(): void {
    this.isRunning = !this.isRunning;
    this.state.changed();
  }

  pause(): void {
    if (this.isRunning) this.toggle();
  }

  step(): void {
    [this.isRunning, this.#wantsStep] = [false, true];
    this.state.changed();
  }

  setSpeed(speed = this.speed): void {
    this.speed = speed;
    this.state.changed();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (!this.state.isLive) this.isRunning = this.#wantsStep = false;
    if (!this.state.isToMove || !(this.#wantsStep || this.isRunning)) return;
    const wait = this.#wantsStep ? 0 : this.#sentAt + this.tickMs - performance.now();
    this.#timer = setTimeout(() => this.#tick(), Math.max(0, wait));
  }

  #tick(): void {
    [this.#wantsStep, this.#sentAt] = [false, performance.now()];
    if (!this.answer()) this.pause();
  }
}
