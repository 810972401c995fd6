// Draws the board with the game's painter, under a camera, with the bots' marks on top.
import painter from "@leitai/painter";
import { Camera } from "./camera.ts";
import { element, repainter, wipe } from "./dom.ts";
import { seatColor } from "./drawing.ts";
import { drawMarks } from "./notes.ts";
import type { Point, Scene } from "./painter.ts";
import type { Playback } from "./playback.ts";
import { frameText, viewText } from "./text.ts";

const FOLLOWING_CELLS = 24;

export class Board {
  readonly element = element("div", "board");
  readonly camera: Camera;
  showsMarks = true;
  follows = false;
  readonly repaint: () => void;
  readonly #canvas = element("canvas", "canvas");
  readonly #tip = element("div", "tip");
  #pointer?: Point;

  constructor(
    private readonly playback: Playback,
    life: AbortSignal,
  ) {
    const size = painter.size?.(playback.outline.map) ?? [4, 3];
    this.camera = new Camera(size, () => this.repaint());
    this.element.style.aspectRatio = size.join("/");
    this.#canvas.role = "img";
    this.#canvas.ariaLabel = `The board ${playback.outline.map.id}`;
    this.repaint = repainter(this.#canvas, life, () => this.#paint());
    if (painter.draw) {
      this.element.append(this.#canvas, this.#tip);
      playback.on("moment tween", () => this.#paint());
    } else {
      const text = this.element.appendChild(element("pre", "text"));
      text.classList.toggle("lv-painted", Boolean(painter.frameText));
      playback.on("moment", () => {
        const view = playback.moment?.eye?.view ?? null;
        text.textContent = view === null ? frameText(playback.moment?.frames[0]) : viewText(view);
      });
    }
  }

  listen(ownsWheel: () => boolean): void {
    this.camera.listen(this.#canvas, ownsWheel);
    const point = (at?: Point) => {
      this.#pointer = at;
      this.repaint();
    };
    this.#canvas.onmousemove = ({ offsetX, offsetY }) => point([offsetX, offsetY]);
    this.#canvas.onmouseleave = () => point();
  }

  follow(isOn: boolean): void {
    this.follows = isOn;
    const zoom = isOn ? Math.max(...this.camera.size) / FOLLOWING_CELLS : 1;
    this.camera.zoomBy(zoom / this.camera.zoom);
  }

  #paint(): void {
    try {
      this.#draw();
    } catch (error) {
      this.#tip.textContent = `The game's painter failed: ${error}`;
    }
  }

  #draw(): void {
    const { moment, progress, outline, isPlaying } = this.playback;
    if (!moment || !this.#canvas.clientWidth || !this.#canvas.clientHeight) return;
    const { pen, width, height } = wipe(this.#canvas);
    const [frame, ...earlier] = moment.frames;
    const eye = moment.eye && { ...moment.eye, action: moment.eye.record.action };
    const scene: Scene = { board: outline.map, frame, earlier, progress, eye, scale: 1 };
    const focus = this.follows && painter.focus?.(scene);
    if (focus) this.camera.approach(focus, isPlaying ? 0.08 : 1);
    this.camera.aim(pen, [width, height]);
    scene.scale = this.camera.scale;
    pen.save();
    painter.draw?.(pen, scene);
    pen.restore();
    const place = (at: Point, from?: Point) => painter.place?.(at, outline.map, from) ?? at;
    for (const [seat, notes] of this.showsMarks ? moment.notes.entries() : []) {
      drawMarks(pen, notes, place, scene.scale, seatColor(seat));
    }
    const under = this.#pointer && painter.describe?.(this.camera.onBoard(this.#pointer), scene);
    this.#tip.textContent = under ?? "";
    this.#canvas.style.touchAction = this.camera.zoom > 1 ? "none" : "pan-y";
  }
}
