// Types for the parts of a replay that the viewer reads, and for the messages to its worker.
import type { Happening } from "./painter.ts";

/** A replay as a value, as JSON text, or as a file's bytes, which may be gzipped. */
export type ReplayInput = object | string | Blob | ArrayBuffer | Uint8Array;

export interface SeatTurn {
  action: unknown;
  action_digest: string | null;
  time_us: number;
  strike: string | null;
  /** What the seat sent, if it forfeited by that. */
  illegal_action?: unknown;
  refused: { counts: Record<string, number>; first: { reason: string; order: unknown }[] } | null;
}

export interface SeatRecord {
  name: string;
  forfeit?: string | null;
  forfeit_tick?: number | null;
  forfeit_detail?: string | null;
  human?: boolean;
  /** These two are only in a metered match. */
  startup_us?: number | null;
  stop?: string | null;
}

/** A tick at which other bots took over, and who played from the previous fork until then. */
export interface Fork {
  tick: number;
  match_id: string;
  seats: { name: string; human?: boolean }[];
  settings: TimeLimits;
}

export interface TimeLimits {
  /** 0 under a time control. */
  turn_ms: number;
  time_bank_ms?: number;
  increment_ms?: number;
  times_humans?: boolean;
  opening_ticks?: number;
}

/** Returns the fork that came after a tick, if one did. It says who played that tick. */
export function forkAfter({ forks }: Header, tick: number): Fork | undefined {
  return forks?.find((fork) => tick < fork.tick);
}

export interface Header {
  game: string;
  engine_digest: string;
  seed: number;
  map: { id: string; players: number };
  max_turns?: number;
  seat_options?: unknown[];
  settings?: TimeLimits & {
    step_ms: number;
    tick_ms?: number;
    /** The keys under which an order names its unit, and a view lists the rules' refusals. */
    orders?: { actor?: string; refusals?: string | null } | null;
    /** Set in a metered match. */
    meter?: object | null;
  };
  seats: SeatRecord[];
  forks?: Fork[];
  /** These three are missing while a match is live. */
  ranks?: number[];
  reason?: string;
  turns?: number;
}

export interface Replay extends Header {
  deltas: unknown[];
  ticks: (SeatTurn | null)[][];
  private?: { notes?: Record<number, unknown> }[];
  /** Set for an outside engine, whose frames and views are packed into `start` and the deltas. */
  outside?: { start: unknown } | null;
  /** For the plain viewer, which has no engine: every frame, and the seats' views by tick. */
  decoded?: { frames: unknown[]; views: Record<number, unknown>[] };
}

export interface Outline extends Header {
  lastTurn: number;
  isLive: boolean;
  /** By seat. Missing if the replay has no times. */
  timeTotals?: TimeTotals[];
}

/** One seat's timed turns, over the whole match so far. */
export interface TimeTotals {
  turns: number;
  sumUs: number;
  slowestUs: number;
  slowestTick: number;
}

/** One seat's time on one turn. */
export interface TurnTime {
  /** Missing if the seat was not timed. */
  timeUs?: number;
  strike: string | null;
  /** What is left after the turn. */
  bankUs: number;
  /** The time that the turn had, not counting a bank that only slow turns use. */
  limitUs?: number;
}

/** All that is shown at one turn. */
export interface Moment {
  turn: number;
  /** That turn's own. */
  frame: unknown;
  /** The frame to draw, and then those before it. */
  frames: unknown[];
  /** By seat. They are those of `notesTick`, the latest turn that has been played. */
  notes: unknown[];
  notesTick: number;
  /** By seat. */
  times: TurnTime[];
  /** The chosen seat's latest turn, which is also the one that `frames` are of. */
  eye?: Eye;
}

export interface Eye {
  seat: number;
  tick: number;
  view: unknown;
  record: SeatTurn;
  timeUs?: number;
  /** What the rules refused, and what failed, from this turn until the seat's next. */
  refusals: Refusal[];
}

export interface Refusal {
  reason: string;
  /** For a failure that has not been traced to an order, what the game says of it. */
  order: unknown;
  /** The unit, if the game names it. */
  actor?: unknown;
  /** These two are only for an order that the rules took, and that failed later. */
  givenTick?: number;
  failedTick?: number;
}

export type FailedOrder = Required<Refusal> & { seat: number };

export interface Marker {
  turn: number;
  kind: Happening["kind"] | "strike";
  weight: number;
}

/** What the worker has learnt of the whole match since it last said. */
export interface Findings {
  samples: { turn: number; measures: Record<string, number[]> }[];
  markers: Marker[];
  failures?: FailedOrder[];
  /** The share of the work that is done. */
  done: number;
}

export interface Calls {
  open(input: ReplayInput, isBoard: boolean): Promise<Outline>;
  extend(line: string): Outline;
  moment(turn: number, seat?: number): Moment;
  survey(): void;
}

export type FromWorker =
  | { id: number; result: unknown }
  | { id: number; problem: string }
  | { findings: Findings }
  | { problem: string };

/** Its message is for people, and is shown as it is. */
export class Problem extends Error {}
