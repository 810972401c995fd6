/** What a seat is told before the first tick. */
export interface Match {
  game: string;
  /** This bot's seat, counted from 0. */
  me: number;
  players: number;
  maxTurns: number;
  /** The time for each turn. It is 0 under a time control, where the bank pays for all. */
  turnMs: number;
  /** What the time bank starts with, and what it gains after each of this seat's turns. */
  timeBankMs: number;
  incrementMs: number;
  /** For the bot's own random numbers. It says nothing about the match's seed. */
  botSeed: number;
  realtime: boolean;
  /** The time from one view to the next, or 0 if there is no such thing. */
  tickMs: number;
  ordersPerTick?: number;
  apm?: number;
  /** Of the board, if it is a grid. */
  rows?: number;
  cols?: number;
}

/** An order that the referee did not pass on to the game. */
export interface Refusal {
  /** Its place in the action. */
  index: number;
  reason: string;
  order: unknown;
}

export interface Turn<View> {
  readonly match: Match;
  /** From 0. A bot that falls behind skips some, but never its first. */
  readonly tick: number;
  /** The time that was left for this turn, and in the bank, when it was sent. */
  readonly deadlineMs: number;
  readonly bankMs: number;
  /** Every seat's bank. Empty unless the game hides nothing and the match has a bank. */
  readonly banksMs: number[];
  /** What this seat sees, as the game's page describes it. */
  readonly view: View;
  /** The first 32 of the last action's orders that the referee dropped. */
  readonly refused: Refusal[];
  /** Set this to any JSON of up to 16 KiB, for the private part of the replay. */
  notes?: unknown;
}

/** The lists are by seat, and empty if the match is void. Rank 1 is best, and ranks may tie. */
export interface Result {
  ranks: number[];
  scores: number[];
  reason: string;
}

export interface Bot<View, Action> {
  /** Prepare, within the start-up allowance. */
  onStart?(match: Match): void | Promise<void>;
  /** Give the action, before the deadline. Undefined does nothing. */
  onTick(turn: Turn<View>): Action | undefined | Promise<Action | undefined>;
  onEnd?(result: Result): void | Promise<void>;
}

export interface Seat {
  /** A gRPC target. By default, LEITAI_ADDRESS. */
  address?: string;
  /** By default, LEITAI_TICKET. */
  ticket?: string;
}

/** Plays one match. It fails if the bot throws, or if the stream breaks before the end. */
export function play<View = unknown, Action = unknown>(
  bot: Bot<View, Action>,
  seat?: Seat,
): Promise<Result>;
