// What a release's `viz.js` exports. `docs/bot-authors/viewer.md` is its reference.
import painter from "@leitai/painter";
import { Board } from "./board.ts";
import { Camera } from "./camera.ts";
import { controls } from "./controls.ts";
import { element, fill, wipe } from "./dom.ts";
import { forkCommand, forkNotes } from "./forks.ts";
import { graph } from "./graph.ts";
import { History } from "./history.ts";
import { inspector } from "./inspector.ts";
import { mountWith, type Options, type Viewer } from "./mount.ts";
import type { Playback } from "./playback.ts";
import { forkAfter, type ReplayInput } from "./replay.ts";
import { type NameAt, seats } from "./seats.ts";
import { frameText } from "./text.ts";
import { timeline } from "./timeline.ts";
import { times } from "./times.ts";

/** For conformance checks, which run the very script that the worker does. */
export { engineScript as _engineScript } from "@leitai/scripts";
export { mountSeat } from "./seat/mount.ts";

const ALL_MEASURES = 4;

export function mount(target: Element, replay: ReplayInput, options: Options = {}): Viewer {
  const kind = options.tier ?? "stage";
  return mountWith(target, replay, { ...options, kind }, (parts) => {
    const { root, source, playback, help, life } = parts;
    const board = new Board(playback, life);
    const names = seatNames(playback, options);
    const list = (detail: number) => options.labels !== false && seats(playback, names, detail);
    if (kind === "thumb") return [board.element];
    if (kind === "tile") return [element("div", "main", board.element, list(0))];

    const history = new History(source);
    board.listen(() => root.matches(":focus-within"));
    board.element.append(help.element);
    const { buttons, camera } = controls(parts, board, history);
    const strip = element("div", "strip", timeline(playback, history, names, life), camera);
    const bar = [strip, buttons];
    if (kind === "player") return [element("div", "main", board.element, ...bar, list(1))];
    const plot = painter.measures && graph(playback, history, life);
    const top = [heading(playback), ...forkNotes(playback, options.labels !== false)];
    const whatIf = forkCommand(playback, options.forkCommand);
    const details = [times(playback, names), inspector(playback, history, names), whatIf];
    const side = [...top, list(ALL_MEASURES), plot, ...details];
    const main = element("div", "main", board.element, ...bar);
    return [element("div", "stage", main, element("div", "side", ...side))];
  });
}

export function mountGraph(target: Element, replay: ReplayInput, options: Options = {}): Viewer {
  return mountWith(target, replay, { ...options, kind: "graph" }, ({ source, playback, life }) => {
    const list = options.labels !== false && seats(playback, seatNames(playback, options), 0);
    return [element("div", "main", graph(playback, new History(source), life), list)];
  });
}

export function mountMap(target: Element, board: ReplayInput, options: Options = {}): Viewer {
  return mountWith(target, board, { ...options, kind: "map" }, ({ playback, life }) => {
    return [new Board(playback, life).element];
  });
}

/** Draws at once, over the whole canvas. `map` is the board, which a frame need not repeat. */
export function drawFrame(canvas: HTMLCanvasElement, frame: unknown, options: { map: unknown }) {
  if (!options?.map) throw new TypeError("drawFrame needs { map }: the replay's board.");
  const { pen, width, height } = wipe(canvas);
  if (!painter.draw) {
    Object.assign(pen, { fillStyle: "#fff", font: "12px monospace" });
    const lines = frameText(frame).split("\n");
    for (const [i, text] of lines.entries()) pen.fillText(text, 8, 16 * i + 16);
  }
  const camera = new Camera(painter.size?.(options.map) ?? [1, 1]);
  pen.save();
  camera.aim(pen, [width, height]);
  painter.draw?.(pen, { board: options.map, frame, earlier: [], progress: 1, scale: camera.scale });
  pen.restore();
}

function seatNames({ outline }: Playback, { labels }: Options): NameAt {
  return (seat, tick = Number.POSITIVE_INFINITY) => {
    const fork = forkAfter(outline, tick);
    const told = Array.isArray(labels) && !fork ? labels[seat] : undefined;
    const name = (fork ?? outline).seats[seat]?.name;
    return String(told ?? (labels !== false && name ? name : `seat ${seat}`));
  };
}

function heading(playback: Playback): HTMLElement {
  const made = element("div", "heading");
  playback.on("moment state", () => {
    const { game, map, reason, turns } = playback.outline;
    const ending = playback.moment?.turn === turns && `: ${String(reason).replaceAll("_", " ")}`;
    fill(made, `${game} on ${map.id}`, ending);
  });
  return made;
}
