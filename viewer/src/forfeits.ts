// Finds the seats that forfeited or whose bots were stopped, and puts the causes into words.
import type { Outline } from "./replay.ts";

const MAX_CODE_LENGTH = 40;
const MAX_DETAIL_LENGTH = 400;
const CAUSES = new Map([
  ["never_joined", "did not join in time"],
  ["exited", "crashed or exited"],
  ["strikes", "had too many strikes"],
  ["silent", "stopped answering"],
  ["over_budget", "sent more than a match allows"],
  ["out_of_time", "ran out of time"],
  ["illegal_move", "made an illegal move"],
  ["no_move", "made no move"],
  ["resigned", "resigned"],
  ["abandoned", "left the game"],
]);

export interface Forfeit {
  seat: number;
  turn: number;
  /** With the replay's own codes, such as "forfeit: exited (OUT_OF_MEMORY)". */
  brief: string;
  /** A sentence without its subject, such as "crashed or exited (OUT_OF_MEMORY)". */
  cause: string;
}

export function forfeitOf({ seats, lastTurn }: Outline, seat: number): Forfeit | undefined {
  const { forfeit, forfeit_tick, forfeit_detail, stop } = seats[seat];
  const code = typeof stop === "string" && stop.slice(0, MAX_CODE_LENGTH);
  const suffix = code ? ` (${code})` : "";
  if (!forfeit) {
    // A bot that is stopped on its last turn may not have forfeited.
    const stopped = { seat, turn: lastTurn, brief: `stopped: ${code}` };
    return code ? { ...stopped, cause: `was stopped${suffix}` } : undefined;
  }
  const name = String(forfeit).slice(0, MAX_CODE_LENGTH);
  const detail = forfeit_detail ? `: ${String(forfeit_detail).slice(0, MAX_DETAIL_LENGTH)}` : "";
  return {
    seat,
    turn: Math.min(forfeit_tick ?? 0, lastTurn),
    brief: `forfeit: ${name}${suffix}`,
    cause: `${CAUSES.get(name) ?? `forfeited (${name})`}${suffix}${detail}`,
  };
}

export function forfeits(outline: Outline): Forfeit[] {
  return outline.seats.flatMap((_, seat) => forfeitOf(outline, seat) ?? []);
}
