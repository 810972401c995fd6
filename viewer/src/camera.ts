// Zooms and pans the board, by wheel, drag and pinch.
import type { Point } from "./painter.ts";

const MOST_ZOOM = 24;

export class Camera {
  /** 1 shows the whole board. */
  zoom = 1;
  centre: Point;
  #screen: Point = [1, 1];

  constructor(
    readonly size: Point,
    private readonly onMove: () => void = () => {},
  ) {
    this.centre = [size[0] / 2, size[1] / 2];
  }

  get scale(): number {
    return this.zoom * Math.min(this.#screen[0] / this.size[0], this.#screen[1] / this.size[1]);
  }

  /** Has the pen draw in the board's units, and only on the board. */
  aim(pen: CanvasRenderingContext2D, screen: Point): void {
    this.#screen = screen;
    this.centre = each((axis) => {
      const half = Math.min(this.size[axis], screen[axis] / this.scale) / 2;
      return Math.max(half, Math.min(this.size[axis] - half, this.centre[axis]));
    });
    pen.translate(screen[0] / 2, screen[1] / 2);
    pen.scale(this.scale, this.scale);
    pen.translate(-this.centre[0], -this.centre[1]);
    pen.beginPath();
    pen.rect(0, 0, ...this.size);
    pen.clip();
    pen.imageSmoothingEnabled = false;
  }

  onBoard(pixel: Point): Point {
    return each((axis) => this.centre[axis] + (pixel[axis] - this.#screen[axis] / 2) / this.scale);
  }

  zoomBy(factor: number, pixel: Point = each((axis) => this.#screen[axis] / 2)): void {
    const before = this.onBoard(pixel);
    this.zoom = Math.max(1, Math.min(MOST_ZOOM, this.zoom * factor));
    const after = this.onBoard(pixel);
    this.centre = each((axis) => this.centre[axis] + before[axis] - after[axis]);
    this.onMove();
  }

  panBy(pixels: Point): void {
    this.centre = each((axis) => this.centre[axis] - pixels[axis] / this.scale);
    this.onMove();
  }

  approach(point: Point, share: number): void {
    this.centre = each((axis) => this.centre[axis] + (point[axis] - this.centre[axis]) * share);
  }

  /** The wheel is left to the page unless `ownsWheel`, so that a reader can scroll past. */
  listen(canvas: HTMLCanvasElement, ownsWheel: () => boolean): void {
    const pointers = new Map<number, Point>();
    const spread = () => {
      const [a, b] = pointers.values();
      return Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !ownsWheel()) return;
      event.preventDefault();
      const notches = Math.max(-1, Math.min(1, event.deltaY / (event.deltaMode ? 3 : 100)));
      this.zoomBy(1.3 ** -notches, [event.offsetX, event.offsetY]);
    };
    canvas.ondblclick = (event) => {
      this.zoomBy(this.zoom > 1 ? 0 : 4, [event.offsetX, event.offsetY]);
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    };
    canvas.onlostpointercapture = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = ({ pointerId, offsetX, offsetY }) => {
      const [was, now]: (Point | undefined)[] = [pointers.get(pointerId), [offsetX, offsetY]];
      if (!was || !now) return;
      const before = pointers.size > 1 && spread();
      pointers.set(pointerId, now);
      if (before) this.zoomBy(spread() / before, now);
      this.panBy(each((axis) => (now[axis] - was[axis]) / pointers.size));
    };
  }
}

function each(along: (axis: 0 | 1) => number): Point {
  return [along(0), along(1)];
}
