// The scrubber, over a strip that marks battles, razes, strikes, forfeits and forks.
import { button, element, fill, repainter, wipe } from "./dom.ts";
import { cross, seatColor, trace } from "./drawing.ts";
import { forfeits } from "./forfeits.ts";
import type { History } from "./history.ts";
import type { Playback } from "./playback.ts";
import type { NameAt } from "./seats.ts";

export const MARKER_LEGEND =
  "On the timeline: ▮ battle  ◆ raze  ✕ strike  ! crash or other forfeit  ⚑ fork";
/** Half of the slider's thumb. */
const MARGIN = 2;

export function timeline(
  playback: Playback,
  history: History,
  names: NameAt,
  life: AbortSignal,
): HTMLElement {
  const canvas = element("canvas", "canvas");
  const slider = Object.assign(element("input", "slider"), { type: "range", ariaLabel: "Tick" });
  const whole = element("div", "timeline", canvas, slider, forfeitMarks(playback, names));
  slider.oninput = () => playback.seek(slider.valueAsNumber);

  const repaint = repainter(canvas, life, () => {
    const { pen, width, height } = wipe(canvas);
    const { first, last, turn, outline } = playback;
    const x = (at: number) => MARGIN + ((at - first) / (last - first || 1)) * (width - 2 * MARGIN);
    pen.fillStyle = "#ffffff24";
    pen.fillRect(0, 0, x(turn), height);

    const battles = new Map<number, number>();
    for (const { kind, turn: at, weight } of history.markers) {
      const bar = 3 * Math.floor(x(at) / 3);
      if (kind === "battle") battles.set(bar, (battles.get(bar) ?? 0) + weight);
    }
    const fiercest = Math.max(...battles.values());
    pen.fillStyle = "#9aa7b8";
    for (const [bar, weight] of battles) {
      pen.fillRect(bar, height, 2, -3 - (height - 14) * Math.sqrt(weight / fiercest));
    }
    const drawn = new Set<string>();
    for (const { kind, turn: at } of history.markers) {
      const key = `${kind} ${Math.round(x(at) / 4)}`;
      if (kind === "battle" || drawn.has(key)) continue;
      drawn.add(key);
      pen.beginPath();
      if (kind === "strike") cross(pen, [x(at), height - 6], 3, "#ff7b5c");
      else trace(pen, "diamond", [x(at), 7], 3.5);
      pen.fillStyle = "#f0e442";
      pen.fill();
    }
    pen.fillStyle = "#5fd6a4";
    for (const { tick } of outline.forks ?? []) {
      pen.fillRect(x(tick) - 1, 0, 2, height);
      pen.fillRect(x(tick), 0, 9, 7);
    }
    pen.fillStyle = "#ff5c5c";
    for (const each of forfeits(outline)) pen.fillRect(x(each.turn) - 1, 0, 2, height);
    pen.fillStyle = "#ffffff66";
    if (history.done < 1) pen.fillRect(0, 0, x(history.done * outline.lastTurn), 1);
  });

  history.addEventListener("change", () => {
    whole.ariaBusy = String(history.done < 1);
    repaint();
  });
  playback.on("moment state", () => {
    Object.assign(slider, { min: playback.first, max: playback.last, value: playback.turn });
    repaint();
  });
  return whole;
}

/** A button for each tick on which seats forfeited, which names the causes and goes there. */
function forfeitMarks(playback: Playback, names: NameAt): HTMLElement {
  const layer = element("div", "forfeits");
  let shown = "";
  playback.on("moment state", () => {
    const { first, last, outline } = playback;
    const inRange = forfeits(outline).filter(({ turn }) => first <= turn && turn <= last);
    // Replacing a button between press and release would lose the click.
    if (shown !== JSON.stringify(inRange)) {
      shown = JSON.stringify(inRange);
      const marks = [...new Set(inRange.map(({ turn }) => turn))].map((turn) => {
        const here = inRange.filter((each) => each.turn === turn);
        const lines = here.map(({ seat, cause }) => `Tick ${turn}: ${names(seat, turn)} ${cause}`);
        const mark = button("!", lines.join("\n"), () => playback.step(turn - playback.turn));
        mark.style.cssText = `--turn: ${turn}; background: ${seatColor(here[0].seat)}`;
        return mark;
      });
      fill(layer, ...marks);
    }
    layer.style.cssText = `--first: ${first}; --turns: ${last - first || 1}`;
  });
  return layer;
}
