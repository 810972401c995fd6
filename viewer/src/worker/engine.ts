// Calls the game's engine, as transpiled by jco. Its script is loaded before the worker's.
import { Problem } from "../replay.ts";

declare const leitaiEngine: { digest: string; invoke(label: string, input: string): string };

/** Undefined in the plain viewer, and in an outside engine's. */
export const digest = typeof leitaiEngine === "undefined" ? undefined : leitaiEngine.digest;

export function call<Answer>(label: string, input: object): Answer {
  try {
    return JSON.parse(leitaiEngine.invoke(label, JSON.stringify(input)));
  } catch (error) {
    const { payload, message } = error as Error & { payload?: { message: string } };
    throw new Problem(`The game cannot play this replay. ${payload?.message ?? message}`);
  }
}
