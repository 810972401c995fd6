// Works out the time that each seat has left, between the referee's messages.
import type { SeatState } from "./state.ts";

/** In milliseconds. Undefined if the person has no time limit, or is not told of that seat's. */
export function timeLeft(state: SeatState, seat: number, now: number): number | undefined {
  const { start, observation, askedAt, answeredAt } = state;
  if (!start || !state.isTimed) return undefined;
  if (!observation) return seat === start.me ? start.timeBankMs : undefined;
  const { bankMs, banksMs } = observation;
  if (seat === start.me) {
    const left = Math.max(0, bankMs - ((answeredAt ?? now) - askedAt));
    return answeredAt === undefined ? left : left + (start.incrementMs ?? 0);
  }
  if (banksMs?.[seat] === undefined) return undefined;
  // With more seats, there is no telling which of them is thinking.
  const spent = answeredAt !== undefined && start.players === 2 ? now - answeredAt : 0;
  return Math.max(0, banksMs[seat] - spent);
}

/** As `4:59`, or under ten seconds as `0:09.4`. */
export function clockFace(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const tenths = ms < 10_000 ? `.${Math.floor(ms / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}
