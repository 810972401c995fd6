// The table of each seat's time: this turn against the limit, its bank, its mean and its slowest.
import { type Child, element, fill } from "./dom.ts";
import type { Playback } from "./playback.ts";
import type { Header, Moment } from "./replay.ts";
import { type NameAt, swatch } from "./seats.ts";

const NONE = "–";

export function times(playback: Playback, names: NameAt): HTMLElement | undefined {
  const { settings } = playback.outline;
  if (!(settings?.turn_ms || settings?.time_bank_ms)) return undefined;
  const hasBank = Boolean(settings.time_bank_ms);
  const head = element(
    "tr",
    "",
    column("seat", "The seat's number"),
    Object.assign(column("this turn", "The time of this turn, against the limit"), { colSpan: 2 }),
    hasBank && column("bank", "What is left of the time bank after this turn"),
    column("mean", "The mean time of a turn, over the whole match"),
    column("slowest", "The slowest turn of the whole match"),
  );
  const rows = playback.outline.seats.map((_, seat) => {
    return row(playback, seat, names(seat), hasBank);
  });
  const table = element("table", "times", caption(settings), head, ...rows);
  // A live match has no times until its first turn is over.
  playback.on("moment state", () => {
    table.hidden = !playback.outline.timeTotals;
  });
  table.hidden = true;
  return table;
}

function caption(settings: Required<Header>["settings"]): HTMLElement {
  const { turn_ms, time_bank_ms = 0, increment_ms = 0, meter } = settings;
  const title = element("span", "heading", meter ? "Metered time" : "Time");
  if (meter) title.title = "Counted from the instructions that each bot ran";
  const limit = turn_ms
    ? `limit ${turn_ms.toLocaleString("en")} a turn`
    : `time control ${time_bank_ms / 1000}+${increment_ms / 1000} s`;
  return element("caption", "", title, element("span", "hint", ` in ms · ${limit}`));
}

function column(name: string, title: string): HTMLTableCellElement {
  return Object.assign(element("th", "hint", name), { title, scope: "col" });
}

function row(playback: Playback, seat: number, name: string, hasBank: boolean) {
  const cell = (child?: Child) => element("td", "", child);
  const who = element("th", "", element("span", "who", swatch(seat), `${seat}`));
  Object.assign(who, { title: name, ariaLabel: name, scope: "row" });
  const used = element("div", "used");
  const slowest = Object.assign(element("button", "link"), { type: "button" });
  const [now, bank, mean] = [cell(), cell(), cell()];
  const bar = cell(element("div", "bar", used));
  const made = element("tr", "", who, bar, now, hasBank && bank, mean, cell(slowest));

  playback.on("moment", () => {
    const { timeUs, strike, bankUs, limitUs } = (playback.moment as Moment).times[seat];
    const share = limitUs ? (timeUs ?? 0) / limitUs : 0;
    // However short a turn was, it must not look like no turn at all.
    used.style.width = timeUs === undefined ? "0" : `max(2px, ${Math.min(1, share) * 100}%)`;
    made.dataset.state = strike === "timeout" ? "timeout" : share > 1 ? "over" : "";
    fill(used, strike === "timeout" && "timeout");
    fill(now, milliseconds(timeUs));
    fill(bank, milliseconds(bankUs));
  });
  playback.on("moment state", () => {
    const totals = playback.outline.timeTotals?.[seat];
    const timed = totals?.turns ? totals : undefined;
    fill(mean, milliseconds(timed && timed.sumUs / timed.turns));
    // Replacing the text while the mouse button is down would lose the click.
    const text = milliseconds(timed?.slowestUs);
    if (slowest.textContent !== text) fill(slowest, text);
    slowest.disabled = !timed;
    slowest.title = timed ? `Go to tick ${timed.slowestTick}` : "";
    slowest.onclick = () => timed && playback.step(timed.slowestTick - playback.turn);
  });
  return made;
}

/** Formats microseconds as milliseconds, with fewer decimals as they grow. */
function milliseconds(us: number | undefined): string {
  if (us === undefined) return NONE;
  if (us > 0 && us < 5) return "<0.01";
  if (us > 0 && us < 99_950) return (us / 1000).toFixed(us < 9_995 ? 2 : 1);
  return Math.round(us / 1000).toLocaleString("en");
}
