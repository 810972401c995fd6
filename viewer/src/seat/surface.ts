// The board of a person's seat: the painter's input on a canvas, or else the view as text.
import painter from "@leitai/painter";
import { Camera } from "../camera.ts";
import { element, fill, repainter, wipe } from "../dom.ts";
import type { Gesture, Input, Point, Scene, Seat } from "../painter.ts";
import { frameText, viewText } from "../text.ts";
import { listenForGestures } from "./gestures.ts";
import { Pacer } from "./pacer.ts";
import type { SeatState, StartMessage } from "./state.ts";

const MOTION_MS = 200;

export class Surface {
  readonly element = element("div", "play-board");
  /** Lies over the board, for passing messages. */
  readonly toast = Object.assign(element("div", "play-toast"), { role: "status" });
  /** These are set from the first view on, if the painter has input. */
  input?: Input;
  camera?: Camera;
  pacer?: Pacer;
  /** What went wrong in the painter, if anything did. */
  fault?: string;
  readonly repaint: () => void;
  readonly #canvas = element("canvas", "play-canvas");
  readonly #text = element("pre", "play-text");
  readonly #tip = element("div", "play-tip");
  #hasBegun = false;
  #pointer?: Point;
  #dragFrom?: Point;
  #lastClickMoved = false;
  #last?: Scene;

  /** `onPaint` is called with each repaint, so at most once a frame. */
  constructor(
    private readonly state: SeatState,
    private readonly life: AbortSignal,
    onPaint: () => void,
  ) {
    Object.assign(this.#canvas, { role: "img", ariaLabel: "The board" });
    Object.assign(this.#text, { tabIndex: 0, ariaLabel: "Your view" });
    this.#text.classList.toggle("lv-painted", Boolean(painter.viewText));
    this.repaint = repainter(this.#canvas, life, () => {
      this.call(() => this.#paint());
      onPaint();
    });
    this.element.append(this.toast);
    state.on("view", () => this.#see());
    state.on("change", this.repaint);
    listenForGestures(this.#canvas, {
      click: (at, gesture) => this.#click(at, gesture),
      drag: (from, to, gesture) => this.#drag(from, to, gesture),
      point: (at, from) => {
        // The camera may move during a drag, so its start is kept in the board's units.
        this.#dragFrom = from && (this.#dragFrom ?? this.camera?.onBoard(from));
        this.#pointer = at;
        this.repaint();
      },
      pan: (by) => this.camera?.panBy(by),
      zoom: (factor, about) => this.input?.home && this.camera?.zoomBy(factor, about),
    });
  }

  /** Calls the game's own code, whose failure must leave the rest of the page working. */
  call<Result>(use: () => Result): Result | undefined {
    try {
      return use();
    } catch (error) {
      this.fault = `The game's painter failed: ${error}`;
      return undefined;
    }
  }

  /** Passes something that the person did to the painter, unless the match is over. */
  tell(use: (input: Input) => void): void {
    const { input } = this;
    if (input && this.state.isLive) this.call(() => use(input));
    this.repaint();
  }

  /** Shows the replay's last frame in place of the seat's view. */
  showLast(board: unknown, [frame, ...earlier]: unknown[]): void {
    this.#last = { board, frame, earlier, progress: 1, scale: 1, side: this.state.start?.me };
    this.camera = painter.draw && new Camera(painter.size?.(board) ?? [4, 3], this.repaint);
    this.#layOut();
    this.repaint();
  }

  #see(): void {
    if (!this.#hasBegun) {
      this.#hasBegun = true;
      this.call(() => this.#begin());
      this.#layOut();
    }
    this.call(() => this.input?.see?.(this.state.view));
  }

  #begin(): void {
    const input = painter.input?.(this.#seat());
    if (!input) return;
    this.input = input;
    this.camera = new Camera(input.size, this.repaint);
    if (input.home) {
      this.camera.zoom = Math.max(1, Math.max(...input.size) / input.home.span);
      this.camera.centre = input.home.at;
    }
    const answer = () => Boolean(this.call(() => this.state.act(input.orders?.())));
    if (input.orders) this.pacer = new Pacer(this.state, input, answer, this.life);
  }

  #seat(): Seat {
    const { state } = this;
    return {
      start: state.start as StartMessage,
      get view() {
        return state.view;
      },
      get tick() {
        return state.observation?.tick ?? 0;
      },
      get isToMove() {
        return state.isToMove;
      },
      get action() {
        return state.action;
      },
      act: (action) => state.act(action),
      lookAt: (at) => this.camera?.approach(at, 1),
    };
  }

  #layOut(): void {
    fill(this.element, ...(this.camera ? [this.#canvas, this.#tip] : [this.#text]), this.toast);
  }

  #click(pixel: Point, gesture: Gesture): void {
    const at = this.#onBoard(pixel);
    // A quick bot has replied between the two clicks, so the second would play another move.
    if (!at || (gesture.double && this.#lastClickMoved)) return;
    const wasToMove = this.state.isToMove;
    this.tell((input) => input.click?.(at, gesture));
    this.#lastClickMoved = wasToMove && !this.state.isToMove;
  }

  #drag(fromPixel: Point, toPixel: Point, gesture: Gesture): void {
    const [from, to] = [this.#dragFrom ?? this.#onBoard(fromPixel), this.camera?.onBoard(toPixel)];
    this.#lastClickMoved = false;
    if (from && to) this.tell((input) => input.drag?.(from, to, gesture));
  }

  /** Undefined for a pixel beside the board. */
  #onBoard(pixel?: Point): Point | undefined {
    const { camera } = this;
    const at = pixel && camera?.onBoard(pixel);
    return at?.every((it, axis) => it >= 0 && it < (camera?.size[axis] ?? 0)) ? at : undefined;
  }

  #paint(): void {
    const { camera, input, pacer, state } = this;
    if (!camera) {
      const seen = () => (state.observation ? viewText(state.view) : "");
      const text = this.#last ? frameText(this.#last.frame) : seen();
      // Writing the same text again would undo a selection in it.
      if (this.#text.textContent !== text) this.#text.textContent = text;
      return;
    }
    if (!this.#canvas.clientWidth || !this.#canvas.clientHeight) return;
    const { pen, width, height } = wipe(this.#canvas);
    camera.aim(pen, [width, height]);
    const { scale } = camera;
    if (this.#last) {
      this.#tip.textContent = "";
      painter.draw?.(pen, { ...this.#last, scale });
      return;
    }
    const motionMs = pacer?.isRunning ? pacer.tickMs : MOTION_MS;
    const progress = Math.min(1, (performance.now() - state.askedAt) / motionMs);
    const dragFrom = this.#dragFrom;
    const under = state.isLive ? this.#onBoard(this.#pointer) : undefined;
    const pointer = dragFrom && this.#pointer ? camera.onBoard(this.#pointer) : under;
    if (progress < 1) this.repaint();
    input?.draw(pen, { scale, progress, pointer, dragFrom });
    this.#tip.textContent = (under && !dragFrom && input?.describe?.(under)) || "";
    // On a small board it would hide what the pointer is on.
    this.#tip.classList.toggle("lv-play-low", (this.#pointer?.[1] ?? height) < height / 3);
  }
}
