// Paints each picture once for a zoom, and then copies its pixels, which is many times faster.
import type * as art from "@leitai/viewer";
import { Brush, type Pen, type Picture, UNITS_A_CELL } from "./pictures/brush.ts";

/** In pixels. Few larger pictures fit on a screen, so they are painted afresh and not kept. */
const LARGEST_SIDE = 700;

interface Sprite {
  image: ImageBitmap;
  /** From the picture's origin, in pixels. */
  left: number;
  top: number;
}

export function offscreen(
  width: number,
  height: number,
  paint: (pen: Pen) => void,
  alpha = true,
): ImageBitmap {
  const canvas = new OffscreenCanvas(width, height);
  // Asking to read it keeps it off the GPU, where each small canvas is costly to set up.
  paint(canvas.getContext("2d", { alpha, willReadFrequently: true }) as Pen);
  return canvas.transferToImageBitmap();
}

/** Paints a picture with no cache, on a pen that draws in cells of `scale` CSS pixels. */
export function paint(pen: Pen, picture: Picture, at: art.Point, scale: number, size = 1): void {
  pen.save();
  pen.translate(...at);
  pen.scale(size / UNITS_A_CELL, size / UNITS_A_CELL);
  picture.paint(new Brush(pen, UNITS_A_CELL / (scale * size)));
  pen.restore();
}

/** Draws a picture with its origin at a point, `size` times as large as usual. */
export type Stamp = (picture: Picture, at: art.Point, size?: number) => void;

export class Sprites {
  readonly #made = new Map<string, Sprite>();

  /** A cell is `density` of the canvas's pixels wide, and `scale` CSS pixels. */
  constructor(
    readonly density: number,
    readonly scale: number,
  ) {}

  /** For a pen that draws in cells. A kind of picture must always be given the same `size`. */
  stamper(pen: Pen): Stamp {
    const { a: density, d, e, f } = pen.getTransform();
    const { width, height } = pen.canvas;
    const stretch = Math.abs(density - this.density) < 1e-3 ? 1 : density / this.density;
    return (picture, at, size = 1) => {
      const [x, y] = [at[0] * density + e, at[1] * density + f];
      const unit = (density * size) / UNITS_A_CELL;
      const [left, top, right, bottom] = picture.bounds;
      if (x + right * unit < 0 || x + left * unit > width) return;
      if (y + bottom * unit < 0 || y + top * unit > height) return;
      if ((bottom - top) * unit > LARGEST_SIDE) return paint(pen, picture, at, this.scale, size);
      const sprite = this.#made.get(picture.key) ?? this.#make(picture, size);
      const { image } = sprite;
      // On whole pixels, a copy needs no resampling.
      pen.resetTransform();
      const [across, down] = [
        Math.round(x + sprite.left * stretch),
        Math.round(y + sprite.top * stretch),
      ];
      pen.drawImage(image, across, down, image.width * stretch, image.height * stretch);
      pen.setTransform(density, 0, 0, d, e, f);
    };
  }

  #make(picture: Picture, size: number): Sprite {
    const unit = (this.density * size) / UNITS_A_CELL;
    const [left, top, right, bottom] = picture.bounds.map((edge) =>
      Math.round(edge * unit + Math.sign(edge)),
    );
    const image = offscreen(right - left, bottom - top, (pen) => {
      pen.setTransform(this.density, 0, 0, this.density, -left, -top);
      paint(pen, picture, [0, 0], this.scale, size);
    });
    const sprite = { image, left, top };
    this.#made.set(picture.key, sprite);
    return sprite;
  }
}
