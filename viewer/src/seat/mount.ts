// Mounts a person's seat in a page. It opens no socket: the page passes the messages both ways.
import { element } from "../dom.ts";
import type { ReplayInput } from "../replay.ts";
import { Source } from "../source.ts";
import sharedStyle from "../style.css";
import type { MountedSeat, SeatOptions } from "./api.ts";
import { listenForKeys } from "./keys.ts";
import { Panel } from "./panel.ts";
import style from "./seat.css";
import { SeatState } from "./state.ts";
import { Surface } from "./surface.ts";
import { toolbar } from "./toolbar.ts";

const CLOCK_MS = 100;

export function mountSeat(target: Element, options: SeatOptions): MountedSeat {
  if (!target?.append) throw new TypeError("Give the seat an element to go into.");
  const life = new AbortController();
  const state = new SeatState(options);
  const surface = new Surface(state, life.signal, () => panel.update());
  const bar = toolbar(state, surface, options.onHelp);
  const panel: Panel = new Panel(state, surface, bar, options.labels);
  const layout = element("div", "play-layout", surface.element, panel.element);
  const root = element("div", "", element("style", "", sharedStyle, style), layout);
  Object.assign(root, { className: "leitai-viewer lv-play", tabIndex: -1 });
  if (options.theme === "light" || options.theme === "dark") root.dataset.theme = options.theme;
  target.append(root);
  root.focus({ preventScroll: true });
  listenForKeys(root, surface, panel.buttons, bar.showHelp, life.signal);
  panel.update();
  // The clocks run, and passing messages go, with no message from the referee.
  const clocks = setInterval(() => state.isLive && panel.update(), CLOCK_MS);

  async function showLastPosition(replay: ReplayInput): Promise<void> {
    const source = new Source(life.signal, (problem) => {
      surface.fault = problem;
      state.changed();
    });
    const { map, seats, lastTurn } = await source.call("open", replay, false);
    const { frames } = await source.call("moment", lastTurn);
    source.close();
    panel.records = seats;
    surface.call(() => surface.showLast(map, frames));
    root.dataset.turn = `${lastTurn}`;
  }

  return {
    receive: (message, ageMs) => state.receive(message, ageMs),
    disconnect(why, buttons = []) {
      if (state.end) return;
      [state.problem, panel.offers] = [why, buttons];
      state.changed();
    },
    finish(replay, buttons = []) {
      panel.offers = buttons;
      state.changed();
      if (replay) void showLastPosition(replay);
    },
    closeHelp: bar.close,
    destroy() {
      clearInterval(clocks);
      life.abort();
      root.remove();
    },
  };
}
