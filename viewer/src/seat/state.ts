// What a person's seat knows of its match, from the protocol's messages. It also sends the answers.
import type { Start } from "../painter.ts";
import type { SeatOptions } from "./api.ts";
import { type Refusal, type Refused, refusalsIn } from "./refusals.ts";

export interface StartMessage extends Start {
  game: string;
  turnMs: number;
  timeBankMs: number;
  incrementMs?: number;
  untimed?: boolean;
}

export interface Observation {
  tick: number;
  gameMs: number;
  deadlineMs: number;
  bankMs: number;
  banksMs?: number[];
  refused?: Refused;
  view?: unknown;
}

export interface End {
  ranks: number[];
  scores: number[];
  reason: string;
}

/** The keys of an `obs` message that are not part of the view. */
const ENVELOPE = "t tick gameMs me deadlineMs bankMs banksMs refused ext".split(" ");
const REFUSALS_KEPT = 4;
/** A refusal stays for this many views, or it could not be read while the match runs. */
const REFUSAL_VIEWS = 25;

/** It fires `view` for each new view, and `change` after anything has happened. */
export class SeatState extends EventTarget {
  start?: StartMessage;
  observation?: Observation;
  view: unknown;
  /** The answer to that view. */
  action: unknown;
  /** When the view was sent, and when it was answered, on the clock of `performance.now`. */
  askedAt = 0;
  answeredAt?: number;
  /** The latest first, each with the time at which it was told. */
  refusals: (Refusal & { at: number })[] = [];
  end?: End;
  /** Why no message can be sent. */
  problem?: string;
  hasResigned = false;
  #viewsSinceRefusal = 0;

  constructor(private readonly options: SeatOptions) {
    super();
  }

  get isLive(): boolean {
    return Boolean(this.start) && !this.end && !this.problem && !this.hasResigned;
  }

  get isToMove(): boolean {
    return this.isLive && Boolean(this.observation) && this.answeredAt === undefined;
  }

  /** Whether the person is under a time control, the only clock that holds for one. */
  get isTimed(): boolean {
    return this.start?.turnMs === 0 && !this.start.untimed;
  }

  /** Undefined if the game does not list its moves. */
  get legal(): unknown[] | undefined {
    const { legal } = (this.view ?? {}) as { legal?: unknown };
    return this.options.legalMoves !== false && Array.isArray(legal) ? legal : undefined;
  }

  on(kind: "view" | "change", listener: () => void): void {
    this.addEventListener(kind, listener);
  }

  changed(): void {
    this.dispatchEvent(new Event("change"));
  }

  receive(text: string, ageMs = 0): void {
    const message = JSON.parse(text);
    const at = performance.now() - ageMs;
    if (message.t === "start") this.#begin(message);
    else if (message.t === "obs") this.#observe(message, at);
    else if (message.t === "end") this.end = message;
    else if (message.t === "resign") this.hasResigned = true;
    else if (message.t === "act" && message.tick === this.observation?.tick) {
      [this.action, this.answeredAt] = [message.actions, at];
    }
    this.changed();
  }

  act(action: unknown): boolean {
    const { legal, observation } = this;
    if (!this.isToMove || !observation) return false;
    if (legal?.length && !legal.some((move) => isSame(move, action))) return false;
    [this.action, this.answeredAt] = [action, performance.now()];
    this.#send({ t: "act", tick: observation.tick, actions: action });
    this.changed();
    return true;
  }

  resign(): void {
    if (!this.isLive) return;
    this.hasResigned = true;
    this.#send({ t: "resign" });
    this.changed();
  }

  #begin(start: StartMessage): void {
    // A `resign` may have been lost with the last connection.
    Object.assign(this, { start, problem: undefined, hasResigned: false });
    const ready = () => this.#send({ t: "ready" });
    // A clock must not start in a tab that nobody is looking at.
    if (!this.isTimed || this.observation || !document.hidden) ready();
    else document.addEventListener("visibilitychange", ready, { once: true });
  }

  #observe(observation: Observation, at: number): void {
    const { tick, deadlineMs, bankMs } = observation;
    const lastTick = this.observation?.tick ?? -1;
    const isOver = !deadlineMs && !bankMs;
    if (tick > lastTick) {
      this.#take(observation, at);
      if (isOver) this.answeredAt = at;
    }
    // After a rejoin, the referee repeats the first view and the open turn, and waits for answers.
    if (tick < lastTick || isOver) this.#send({ t: "act", tick });
    else if (tick === lastTick && this.answeredAt !== undefined) {
      this.#send({ t: "act", tick, actions: this.action });
    }
  }

  #take(observation: Observation, at: number): void {
    const own = Object.entries(observation).filter(([key]) => !ENVELOPE.includes(key));
    this.view = "view" in observation ? observation.view : Object.fromEntries(own);
    const found = refusalsIn(observation.refused, this.view, this.options.refusals, this.action);
    this.#viewsSinceRefusal = found.length ? 0 : this.#viewsSinceRefusal + 1;
    const kept = this.#viewsSinceRefusal < REFUSAL_VIEWS ? this.refusals : [];
    this.refusals = [...found.map((it) => ({ ...it, at })), ...kept].slice(0, REFUSALS_KEPT);
    Object.assign(this, { observation, askedAt: at, action: undefined, answeredAt: undefined });
    this.dispatchEvent(new Event("view"));
  }

  #send(message: object): void {
    this.options.send(JSON.stringify(message));
  }
}

/** Compares two JSON values, whatever the order of their keys. */
function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const [left, right] = [a, b].map((each) => new Map(Object.entries(each)));
  if (Array.isArray(a) !== Array.isArray(b) || left.size !== right.size) return false;
  return [...left].every(([key, value]) => isSame(value, right.get(key)));
}
