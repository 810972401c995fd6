// Ways to move that need no painter: a button for each legal move, or else a box for JSON.
import painter from "@leitai/painter";
import { element, fill } from "../dom.ts";
import { ButtonRow } from "./button_row.ts";
import type { SeatState } from "./state.ts";

export interface Part {
  element: HTMLElement;
  update(): void;
}

/** Beside a painter's input they are `folded` away, and serve those who use a keyboard. */
export function moveButtons(state: SeatState, folded: boolean): Part {
  const row = new ButtonRow((button) => {
    button.press();
    return true;
  });
  Object.assign(row.element, { role: "group", ariaLabel: "Legal moves" });
  const details = element("details", "", element("summary", "", "Legal moves"), row.element);
  function label(move: unknown): string {
    if (move === undefined) return "Pass";
    const named = painter.moveLabel?.(move, state.view) || (typeof move === "string" && move);
    return named || JSON.stringify(move);
  }
  function update(): void {
    if (folded && !details.open) return;
    const moves = state.legal?.length ? state.legal : [undefined];
    row.show(
      moves.map((move) => ({
        label: label(move),
        disabled: !state.isToMove,
        active: state.action === move && move !== undefined ? true : undefined,
        press: () => state.act(move),
      })),
    );
  }
  details.ontoggle = update;
  return { element: folded ? details : row.element, update };
}

export function jsonBox(state: SeatState): Part {
  const box = element("textarea", "play-json");
  Object.assign(box, { ariaLabel: "Your action, as JSON", rows: 3, spellcheck: false });
  Object.assign(box, { placeholder: "Your action, as JSON. Empty does nothing." });
  box.setAttribute("autocapitalize", "off");
  const complaint = Object.assign(element("div", "play-warning"), { role: "alert" });
  function send(): boolean {
    fill(complaint);
    try {
      return state.act(box.value.trim() ? JSON.parse(box.value) : undefined);
    } catch (error) {
      fill(complaint, `That is not JSON, so it was not sent: ${(error as Error).message}`);
      return false;
    }
  }
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (!event.repeat) send();
  };
  const row = new ButtonRow(send);
  return {
    element: element("div", "play-stack", box, complaint, row.element),
    update: () => row.show([{ label: "Send", disabled: !state.isToMove, press: send }]),
  };
}
