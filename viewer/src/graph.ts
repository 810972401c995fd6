// Draws a line chart of one statistic over time, with a line for each seat.
import { button, element, fill, repainter, wipe } from "./dom.ts";
import { label, line, seatColor, seatShape, trace } from "./drawing.ts";
import type { History } from "./history.ts";
import type { Point } from "./painter.ts";
import type { Playback } from "./playback.ts";

const MARGIN = 10;

export function graph(playback: Playback, history: History, life: AbortSignal): HTMLElement {
  const canvas = element("canvas", "canvas");
  const tabs = element("div", "tabs");
  let chosen = "";

  const repaint = repainter(canvas, life, () => {
    const { pen, width, height } = wipe(canvas);
    const { first, last, turn } = playback;
    const x = (at: number) => MARGIN + ((at - first) / (last - first || 1)) * (width - 2 * MARGIN);
    const samples = perPixel(history.series.get(chosen) ?? [], first, last, width);
    const values = samples.flatMap(([, each]) => each);
    const [least, most] = [Math.min(0, ...values), Math.max(1, ...values)];
    const y = (value: number) => MARGIN + ((most - value) / (most - least)) * (height - 2 * MARGIN);

    pen.fillStyle = "#ffffff22";
    for (const value of [least, most]) pen.fillRect(0, y(value), width, 1);
    for (const seat of playback.outline.seats.keys()) {
      const points = samples.map(([at, each]): Point => [x(at), y(each[seat])]);
      line(pen, points, seatColor(seat), 1.5);
      const now = points.findLast(([across]) => across <= x(turn));
      pen.beginPath();
      if (now) trace(pen, seatShape(seat), now, 3.5);
      pen.fillStyle = seatColor(seat);
      pen.fill();
    }
    pen.fillStyle = "#ffffff88";
    pen.fillRect(x(turn), 0, 1, height);
    const top = most.toLocaleString("en");
    label(pen, top, [6 + 3.5 * top.length, MARGIN], 11, "#c5ccd6");
  });

  const choose = (name: string) => {
    chosen = name;
    canvas.ariaLabel = `A graph of each seat's ${name}`;
    for (const tab of tabs.children) tab.ariaPressed = String(tab.textContent === name);
    repaint();
  };
  history.addEventListener("change", () => {
    const names = [...history.series.keys()];
    if (names.length > tabs.children.length) {
      fill(tabs, ...names.map((name) => button(name, `Graph ${name}`, () => choose(name))));
      choose(chosen || names[0]);
    }
    repaint();
  });
  playback.on("moment state", repaint);
  canvas.role = "img";
  canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX }) => {
    const share = (offsetX - MARGIN) / (canvas.clientWidth - 2 * MARGIN);
    if (buttons) playback.seek(playback.first + share * (playback.last - playback.first));
  };
  return element("div", "graph", tabs, element("div", "plot", canvas));
}

/** No more samples than there are pixels for, and always the last. */
function perPixel(series: number[][], first: number, last: number, width: number) {
  const samples: [number, number[]][] = [];
  for (let turn = first, next = first; turn <= last; turn++) {
    if (series[turn] && (turn >= next || turn === last)) {
      samples.push([turn, series[turn]]);
      next = turn + (last - first) / width;
    }
  }
  return samples;
}
