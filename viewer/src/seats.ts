// The list of seats, which shows their scores and lets the user pick one seat's view.
import painter from "@leitai/painter";
import { element, fill } from "./dom.ts";
import { seatColor, seatShape } from "./drawing.ts";
import type { Playback } from "./playback.ts";

export function swatch(seat: number): HTMLElement {
  const made = element("span", "swatch", element("span", seatShape(seat)));
  made.style.color = seatColor(seat);
  return made;
}

/** `detail` is how many of the game's measures each seat shows. With none, it is only a name. */
export function seats(playback: Playback, names: string[], detail: number): HTMLElement {
  const list = element("div", "seats");
  for (const [seat, name] of names.entries()) {
    const [result, numbers] = [element("span", "result"), element("span", "numbers")];
    const title = element("span", "name", name);
    const number = detail > 0 && element("span", "hint", `${seat}`);
    const row = element(
      detail ? "button" : "div",
      "seat",
      swatch(seat),
      number,
      title,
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
      const { forfeit, forfeit_tick } = outline.seats[seat];
      const isOut = forfeit && moment.turn >= (forfeit_tick ?? 0);
      const rank = moment.turn === outline.turns && `rank ${outline.ranks?.[seat]}`;
      fill(result, [isOut && `forfeit: ${forfeit}`, rank].filter(Boolean).join(" · "));
    });
  }
  return list;
}
