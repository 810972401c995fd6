// Puts the state of a person's match into words.
import type { SeatRecord } from "../replay.ts";
import type { Pacer } from "./pacer.ts";
import type { Refusal } from "./refusals.ts";
import type { End, SeatState } from "./state.ts";

const MAX_ORDER_LENGTH = 120;
const FORFEITS: Record<string, string> = {
  resigned: "resigned",
  out_of_time: "ran out of time",
  illegal_move: "made an illegal move",
  no_move: "made no move",
  abandoned: "was away for too long",
  exited: "stopped running",
  never_joined: "never started",
};

const inWords = (code: unknown) => String(code).toLowerCase().replaceAll("_", " ");

export function headline(state: SeatState, names: string[], pacer?: Pacer): string {
  const { start, end, observation } = state;
  if (start && end) return outcome(end, start.me);
  if (state.problem) return "Not connected";
  if (state.hasResigned) return "You have resigned";
  if (!start) return "Waiting for the match…";
  if (pacer) return pacer.isRunning ? "Playing" : "Paused";
  if (state.isToMove) return "Your turn";
  if (start.players === 2) return `Waiting for ${names[1 - start.me]}…`;
  return observation ? "Waiting for the others…" : "Waiting for your first turn…";
}

/** For a person who has only just sat down. */
export function hint(state: SeatState, pacer?: Pacer): string | undefined {
  if (!state.isLive) return undefined;
  if (!state.observation) return "The board appears with your first turn.";
  const isNew = pacer && !pacer.hasBegun;
  return isNew ? "Paused. Give your orders, then press Space or the play button." : undefined;
}

/** Why the match ended. `seats` are the replay's, once it has come. */
export function ending(end: End, names: string[], seats: SeatRecord[] = []): string {
  if (end.reason === "void") return "It has no result, and is nobody's loss.";
  const forfeits = seats.flatMap(({ forfeit }, seat) => {
    if (!forfeit) return [];
    const known = Object.hasOwn(FORFEITS, forfeit) && FORFEITS[forfeit];
    return `${names[seat]} ${known || `forfeited: ${inWords(forfeit)}`}.`;
  });
  const isExplained = end.reason === "forfeit" && forfeits.length;
  return [...(isExplained ? [] : [`Ending: ${inWords(end.reason)}.`]), ...forfeits].join("\n");
}

export function refusalLine({ reason, order }: Refusal): string {
  const text = JSON.stringify(order ?? undefined)?.slice(0, MAX_ORDER_LENGTH);
  return `Refused (${inWords(reason)})${text ? `: ${text}` : ""}`;
}

function outcome({ ranks }: End, me: number): string {
  if (!ranks.length) return "The match was cancelled";
  if (ranks.every((rank) => rank === ranks[me])) return "A draw";
  const isShared = ranks.filter((rank) => rank === ranks[me]).length > 1;
  if (ranks[me] === 1) return isShared ? "You share first place" : "You won";
  return ranks.length === 2 ? "You lost" : `You rank ${ranks[me]} of ${ranks.length}`;
}
