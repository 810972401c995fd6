// The help that opens over the board: the keys, and the legends of the board and the timeline.
import { button, element } from "./dom.ts";
import { legend } from "./legend.ts";
import { MARKER_LEGEND } from "./timeline.ts";

const KEYS = [
  ["Space", "play or pause"],
  ["← →", "step; with Shift, ten ticks"],
  ["Home End", "first or last tick"],
  ["[ ]", "last or next event"],
  ["↑ ↓", "faster or slower"],
  ["+ − 0", "zoom in, out, or to fit; or use the wheel, and drag"],
  ["F", "follow the fighting"],
  ["V", "see as the next seat did"],
  ["M", "bots' marks"],
  ["T", "light or dark"],
  ["? Esc", "open or close this help"],
];

export class Help {
  readonly element = Object.assign(element("div", "help"), { hidden: true });

  constructor(private readonly onToggle?: (isOpen: boolean) => void) {}

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  toggle(isOpen = !this.isOpen): void {
    if (isOpen === this.isOpen) return;
    if (!this.element.firstChild) this.#fill();
    // Hiding a focused element would take the keyboard out of the viewer.
    if (this.element.matches(":focus-within")) {
      this.element.closest<HTMLElement>(".leitai-viewer")?.focus({ preventScroll: true });
    }
    this.element.hidden = !isOpen;
    this.onToggle?.(isOpen);
  }

  #fill(): void {
    const keys = KEYS.map(([key, does]) => element("div", "key", element("kbd", "", key), does));
    const legends = [MARKER_LEGEND, legend()].map((each) => element("div", "part", each));
    this.element.append(
      button("✕", "Close the help", () => this.toggle(false)),
      ...keys,
      ...legends,
    );
  }
}
