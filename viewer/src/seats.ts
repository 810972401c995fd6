// The list of seats, which shows their scores and lets the user pick one seat's view.
import painter from "@leitai/painter";
import { element, fill } from "./dom.ts";
import { seatColor, seatShape } from "./drawing.ts";
import { forfeitOf } from "./forfeits.ts";
import type { Playback } from "./playback.ts";

/** Names who played a seat on a tick, or by default at the end. They differ in a fork. */
export type NameAt = (seat: number, tick?: number) => string;

export function swatch(seat: number): HTMLElement {
  const made = element("span", "swatch", element("span", seatShape(seat)));
  made.style.color = seatColor(seat);
  return made;
}

/** `detail` is how many of the game's measures each seat shows. With none, it is only a name. */
export function seats(playback: Playback, names: NameAt, detail: number): HTMLElement {
  const list = element("div", "seats");
  for (const seat of playback.outline.seats.keys()) {
    const [result, numbers] = [element("span", "result"), element("span", "numbers")];
    const title = element("span", "name", names(seat));
    playback.on("moment", () => {
      const name = names(seat, playback.moment?.turn);
      if (title.textContent !== name) fill(title, name);
    });
    const number = detail > 0 && element("span", "hint", `${seat}`);
    const person = detail > 0 && playback.outline.seats[seat].human;
    const row = element(
      detail ? "button" : "div",
      "seat",
      swatch(seat),
      number,
      title,
      !!person && element("span", "hint", "person"),
      result,
      numbers,
    );
    list.append(row);
    if (!detail) continue;
    Object.assign(row, { type: "button", title: `See as seat ${seat} did` });
    row.onclick = () => playback.setSeat(playback.seat === seat ? undefined : seat);
    playback.on("moment state", () => {
      const { moment, outline } = playback;
      if (!moment) return;
      row.ariaPressed = String(playback.seat === seat);
      const measures = Object.entries(painter.measures?.(moment.frame) ?? {}).slice(0, detail);
      fill(numbers, measures.map(([what, values]) => `${what} ${values[seat]}`).join(" · "));
      const isOver = moment.turn === outline.turns;
      const rank = isOver && `rank ${outline.ranks?.[seat]}`;
      const forfeit = forfeitOf(outline, seat);
      const failed = forfeit && forfeit.turn <= moment.turn && forfeit.brief;
      result.title = failed ? forfeit.cause : "";
      fill(result, [failed, rank].filter(Boolean).join(" · "));
    });
  }
  return list;
}
