// The panel beside a person's board: whose turn it is, the clocks, the buttons and the result.
import { element, fill } from "../dom.ts";
import type { Button } from "../painter.ts";
import type { SeatRecord } from "../replay.ts";
import { swatch } from "../seats.ts";
import { ButtonRow } from "./button_row.ts";
import { clockFace, timeLeft } from "./clocks.ts";
import { jsonBox, moveButtons, type Part } from "./moves.ts";
import type { SeatState } from "./state.ts";
import type { Surface } from "./surface.ts";
import { ending, headline, hint, refusalLine } from "./wording.ts";

const LOW_TIME_MS = 10_000;
const TOAST_MS = 4000;

export class Panel {
  readonly element: HTMLElement;
  /** The painter's. */
  readonly buttons: ButtonRow;
  /** What the host page offers after the match, or after a lost connection. */
  offers: Button[] = [];
  /** From the replay, once it has come. */
  records?: SeatRecord[];
  readonly #headline = Object.assign(element("div", "play-headline"), { role: "status" });
  readonly #tick = element("span", "play-detail");
  readonly #seats = element("div", "play-seats");
  readonly #notice = Object.assign(element("div", "play-status"), { role: "status" });
  readonly #status = element("div", "play-status");
  readonly #warnings = element("div", "play-warning");
  readonly #playing: HTMLElement;
  readonly #offers = new ButtonRow((button) => {
    button.press();
    return false;
  });
  #moves?: Part | false;
  /** When the clocks stopped. */
  #stoppedAt?: number;

  constructor(
    private readonly state: SeatState,
    private readonly surface: Surface,
    private readonly toolbar: Part,
    private readonly labels: string[] = [],
  ) {
    this.buttons = new ButtonRow((button) => {
      const wasToMove = state.isToMove;
      surface.tell(() => button.press());
      // The next key may come before the next repaint, and mean another button by now.
      this.update();
      return wasToMove && !state.isToMove;
    });
    this.#playing = element("div", "play-stack", this.#status, this.buttons.element);
    const top = element("div", "play-bar", this.#headline, this.#tick);
    const rest = [this.#notice, this.#offers.element, this.#playing, this.#warnings];
    const scrolling = element("div", "play-scrolling", ...rest);
    this.element = element("div", "play-panel", top, this.#seats, toolbar.element, scrolling);
  }

  update(): void {
    const { state, surface } = this;
    const { start, observation, end } = state;
    const names = Array.from({ length: start?.players ?? 0 }, (_, seat) => {
      return String(this.labels[seat] ?? `seat ${seat}`);
    });
    write(this.#headline, headline(state, names, surface.pacer));
    this.#headline.dataset.toMove = String(state.isToMove);
    write(this.#tick, observation && !end ? `tick ${observation.tick}` : "");
    write(this.#notice, end ? ending(end, names, this.records) : state.problem);
    this.#offers.show(end || state.problem ? this.offers : []);
    this.#showSeats(names);
    this.toolbar.update();
    this.#playing.hidden = !state.isLive;
    if (state.isLive && observation) this.#showMoves();
    this.#showWarnings();
  }

  /** On a phone the panel's own list may be out of sight, so new refusals are on the board too. */
  #showWarnings(): void {
    const { state, surface } = this;
    const input = state.isLive ? surface.input : undefined;
    const lines = (ageMs: number) => {
      const recent = state.refusals.filter(
        ({ at }) => state.isLive && performance.now() - at < ageMs,
      );
      return new Set(
        recent.map((it) => surface.call(() => input?.explain?.(it)) ?? refusalLine(it)),
      );
    };
    const joined = (...all: (string | undefined)[]) => all.filter(Boolean).join("\n");
    const notice = surface.call(() => input?.notice?.()) || hint(state, surface.pacer);
    write(surface.toast, joined(notice, ...lines(TOAST_MS)));
    write(this.#warnings, joined(surface.fault, ...lines(Number.POSITIVE_INFINITY)));
  }

  #showMoves(): void {
    const { state, surface } = this;
    const { input, pacer } = surface;
    if (this.#moves === undefined) {
      const hasList = state.legal && !pacer;
      this.#moves = hasList ? moveButtons(state, Boolean(input)) : !input && jsonBox(state);
      if (this.#moves) this.#playing.append(this.#moves.element);
    }
    surface.call(() => {
      if (this.#moves) this.#moves.update();
      write(this.#status, input?.status?.());
      this.buttons.show(input?.buttons?.() ?? []);
    });
  }

  #showSeats(names: string[]): void {
    const { state } = this;
    this.#stoppedAt = state.isLive ? undefined : (this.#stoppedAt ?? performance.now());
    this.#seats.dataset.spare = String(
      Boolean(this.surface.pacer) && state.isLive && !state.isTimed,
    );
    if (this.#seats.childElementCount !== names.length) {
      fill(
        this.#seats,
        ...names.map((name, seat) => seatRow(name, seat, seat === state.start?.me)),
      );
    }
    for (const [seat, row] of [...this.#seats.children].entries()) {
      const left = timeLeft(state, seat, this.#stoppedAt ?? performance.now());
      const figure = row.lastElementChild as HTMLElement;
      const score = state.end?.scores[seat];
      if (state.end) write(figure, score === undefined ? "" : `score ${score}`);
      else write(figure, left === undefined ? "" : clockFace(left));
      figure.dataset.low = String(!state.end && left !== undefined && left < LOW_TIME_MS);
    }
  }
}

function seatRow(name: string, seat: number, isMe: boolean): HTMLElement {
  const title = element("span", "play-name", isMe ? `${name} (you)` : name);
  return element("div", "play-seat", swatch(seat), title, element("span", "play-clock"));
}

/** Leaves unchanged text alone, or a screen reader would read it out at every repaint. */
function write(target: HTMLElement, text = ""): void {
  if (target.textContent !== text) target.textContent = text;
}
