// Mounts a viewer in a page, and manages it until it is destroyed.
import painter from "@leitai/painter";
import { element, fill } from "./dom.ts";
import { Help } from "./help.ts";
import { Playback } from "./playback.ts";
import type { ReplayInput } from "./replay.ts";
import { Source } from "./source.ts";
import style from "./style.css";

export interface Options {
  tier?: "stage" | "player" | "tile" | "thumb";
  turn?: number;
  from?: number;
  to?: number;
  autoplay?: boolean;
  speed?: number;
  theme?: "light" | "dark" | "auto";
  /** The seats' names, in place of the replay's; or false to show none. */
  labels?: string[] | boolean;
  seat?: number | null;
  /** The start of the command that plays on from a tick, to which `--turn N` is added. */
  forkCommand?: string;
  onTurn?(turn: number, frame: unknown): void;
  onSeat?(seat: number | null): void;
  onHelp?(isOpen: boolean): void;
}

export interface Viewer {
  /** True once a frame is shown. False if a message is shown instead, or it was destroyed first. */
  ready: Promise<boolean>;
  seek(turn: number): void;
  play(): void;
  pause(): void;
  closeHelp(): void;
  /** Adds a line of a live match's record. */
  extend(line: string): void;
  destroy(): void;
}

export interface Parts {
  root: HTMLElement;
  source: Source;
  playback: Playback;
  help: Help;
  /** Aborted when everything must stop. */
  life: AbortSignal;
}

export function mountWith(
  target: Element,
  input: ReplayInput,
  options: Options & { kind: string },
  layOut: (parts: Parts) => HTMLElement[],
): Viewer {
  if (!target?.append) throw new TypeError("Give the viewer an element to go into.");
  const life = new AbortController();
  const sheet = element("style", "", style);
  const root = element("div", "", sheet, element("p", "message", "Loading…"));
  root.className = "leitai-viewer";
  root.dataset.tier = options.kind;
  if (options.theme === "light" || options.theme === "dark") root.dataset.theme = options.theme;
  target.append(root);

  const fail = (message: string) => {
    life.abort();
    fill(root, sheet, Object.assign(element("p", "message", message), { role: "alert" }));
    root.dataset.tier = "message";
  };
  const source = new Source(life.signal, fail);
  const help = new Help(options.onHelp);
  const opened = source.call("open", input, options.kind === "map").then((outline) => {
    const isStill = options.kind === "thumb";
    const turn = options.turn ?? (isStill ? outline.lastTurn : undefined);
    const pace = { loops: options.kind === "tile", turnsPerSecond: painter.turnsPerSecond ?? 10 };
    const playback = new Playback(source, outline, { ...options, turn, ...pace }, life.signal);
    fill(root, sheet, ...layOut({ root, source, playback, help, life: life.signal }));
    let toldSeat: number | null | undefined;
    playback.on("moment", () => {
      if (toldSeat === (playback.seat ?? null)) return;
      toldSeat = playback.seat ?? null;
      options.onSeat?.(toldSeat);
    });
    playback.on("moment", () => {
      const { turn, frame } = playback.moment ?? {};
      if (root.dataset.turn === `${turn}` || turn === undefined) return;
      root.dataset.turn = `${turn}`;
      options.onTurn?.(turn, frame);
    });
    // A page may hold hundreds of stills, and none needs its worker again.
    if (isStill || options.kind === "map") playback.on("moment", () => source.close());
    else if (options.autoplay ?? pace.loops) playback.play();
    return playback;
  });
  opened.catch((error) => fail(`This replay cannot be shown (${error}).`));
  const whenOpen = (use: (playback: Playback) => void) => void opened.then(use, () => {});

  return {
    ready: new Promise((resolve) => {
      whenOpen((playback) => playback.on("moment", () => resolve(true)));
      life.signal.addEventListener("abort", () => resolve(false));
      if (life.signal.aborted) resolve(false);
    }),
    seek: (turn) => whenOpen((playback) => playback.seek(turn)),
    play: () => whenOpen((playback) => playback.play()),
    pause: () => whenOpen((playback) => playback.step(0)),
    closeHelp: () => help.toggle(false),
    extend: (line) => whenOpen(async (it) => it.grow(await source.call("extend", line))),
    destroy() {
      life.abort();
      root.remove();
    },
  };
}
