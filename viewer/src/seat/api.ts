// Types for `mountSeat`, with which a page lets a person play. See docs/bot-authors/playing.md.
import type { Button } from "../painter.ts";
import type { ReplayInput } from "../replay.ts";

export interface SeatOptions {
  /** Gets each message for the referee, as JSON text: `ready`, `act` or `resign`. */
  send(message: string): void;
  /** The seats' names. */
  labels?: string[];
  /** The game's `legal_moves`: whether a view lists them under `legal`. */
  legalMoves?: boolean;
  /** The game's `orders.refusals`: the key under which a view lists what the rules refused. */
  refusals?: string | null;
  theme?: "light" | "dark" | "auto";
  /** Is told when the help, or the question whether to resign, opens or closes. */
  onHelp?(isOpen: boolean): void;
}

export interface MountedSeat {
  /**
   * Takes one of the referee's messages, as JSON text, which was sent `ageMs` ago. After a reload,
   * give it the earlier ones again, and the seat's own `act` messages in their places.
   */
  receive(message: string, ageMs?: number): void;
  /** Says why no move can be sent, and pauses. The next `start` message undoes it. */
  disconnect(why: string, buttons?: Button[]): void;
  /** After `end`: shows the replay's last position, and these buttons beside the result. */
  finish(replay?: ReplayInput, buttons?: Button[]): void;
  closeHelp(): void;
  destroy(): void;
}
