// The panel that shows one seat's turn: its action, time, refused orders, notes and exact view.
import { type Child, element, fill } from "./dom.ts";
import { forfeitOf } from "./forfeits.ts";
import type { History } from "./history.ts";
import { noteText } from "./notes.ts";
import type { Playback } from "./playback.ts";
import { refusedOrders } from "./refused.ts";
import type { Eye, Moment, Outline } from "./replay.ts";
import { type NameAt, swatch } from "./seats.ts";
import { actionText, asText } from "./text.ts";

export function inspector(playback: Playback, history: History, names: NameAt): HTMLElement {
  const [facts, refused, notes] = [1, 2, 3].map(() => element("div", "facts"));
  const view = element("pre", "view");
  const details = element("details", "", element("summary", "", "The view that it was sent"), view);
  const showView = () => fill(view, details.open && asText(playback.moment?.eye?.view));
  details.ontoggle = showView;

  const showRefused = () => {
    const eye = playback.moment?.eye;
    const { summary = "", lines = [] } = eye ? refusedOrders(eye, history.failures) : {};
    const parts = [
      element("div", "warning", fact("Refused", summary)),
      element("pre", "refused", lines.join("\n")),
    ];
    fill(refused, ...(summary ? parts : []));
  };
  history.addEventListener("failures", showRefused);

  playback.on("moment", () => {
    const moment = playback.moment as Moment;
    const choose = "Choose a seat to see what its bot saw, and what it did.";
    const hint = element(
      "p",
      "hint",
      playback.seat === undefined ? choose : "It has had no view yet.",
    );
    const { eye, turn } = moment;
    fill(facts, ...(eye ? turnFacts(turn, eye, names, playback.outline) : [hint]));
    showRefused();
    fill(notes, ...noteLines(moment));
    details.hidden = !eye;
    showView();
  });
  return element("div", "inspector", facts, refused, notes, details);
}

function noteLines({ notes, notesTick, turn, eye }: Moment): Child[] {
  const lines = notes.flatMap((each, seat) => {
    const text = noteText(each);
    return text ? element("div", "note", swatch(seat), element("span", "", text)) : [];
  });
  const isEarlier = lines.length > 0 && !eye && notesTick !== turn;
  return [isEarlier && element("p", "hint", `Notes of tick ${notesTick}`), ...lines];
}

function turnFacts(turn: number, eye: Eye, names: NameAt, outline: Outline): Child[] {
  const { action, action_digest, illegal_action, strike } = eye.record;
  const { turn_ms, meter } = outline.settings ?? {};
  const { startup_us, human } = outline.seats[eye.seat];
  const time = outline.timeTotals && exactTime(eye.timeUs);
  const limit = turn_ms && !human ? ` of ${turn_ms}` : "";
  const startup = exactTime(startup_us);
  const when = eye.tick === turn ? "on tick" : "was last asked on tick";
  const forfeit = forfeitOf(outline, eye.seat);
  const sent = action_digest ? action : (illegal_action ?? undefined);
  return [
    element("div", "heading", `${names(eye.seat, eye.tick)} ${when} ${eye.tick}`),
    time && fact("Time", `${time}${limit}${meter ? ", metered" : ""}`),
    startup && fact("Start-up", startup),
    !!strike && element("div", "warning", fact("Strike", strike)),
    fact(
      "Action",
      element("pre", "action", sent === undefined ? "none" : actionText(sent, eye.view)),
    ),
    forfeit && forfeit.turn <= turn && element("div", "warning", fact("Out", forfeit.cause)),
  ];
}

function exactTime(us?: number | null): string | undefined {
  return typeof us === "number" ? `${(us / 1000).toFixed(3)} ms` : undefined;
}

function fact(name: string, value: Child): HTMLElement {
  return element("div", "fact", element("span", "hint", name), value);
}
