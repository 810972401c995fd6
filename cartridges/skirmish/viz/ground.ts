// Draws the ground, its trees and the fog, from square tiles. A tile is painted once for a zoom,
// and again only when a tree or the fog on it changes.
import * as art from "@leitai/viewer";
import { darknessOf, fogImage } from "./fog.ts";
import { noise, type Pen } from "./pictures/brush.ts";
import { crag, LOOKS, stump, tree } from "./pictures/scenery.ts";
import { type Cell, paintTerrain } from "./pictures/terrain.ts";
import type { Snapshot } from "./snapshot.ts";
import { offscreen, Sprites } from "./sprites.ts";
import { type Board, terrainOf } from "./world.ts";

/** In pixels. */
const TILE = 256;
/** How far, in cells, what is drawn for one cell can reach into others. */
const OVERHANG = 2;
/** While the zoom is changing, tiles and sprites are stretched by up to this, and not repainted. */
const MOST_STRETCH = 1.25;

const [TREES, CRAGS] = [tree, crag].map((kind) =>
  Array.from({ length: LOOKS }, (_, look) => kind(look)),
);

interface Tile {
  /** Its top left corner, in pixels. */
  at: art.Point;
  image: ImageBitmap;
  /** The same, under the fog that it was last drawn with. */
  fogged?: { image: ImageBitmap; darkness: Uint8Array };
}

export class Ground {
  sprites = new Sprites(0, 0);
  /** By their top left corners, with those that were drawn last at the end. */
  readonly #tiles = new Map<string, Tile>();
  #felled = new Set<number>();
  #lastDensity = 0;

  constructor(private readonly board: Board) {}

  /** It also brings `sprites` up to date with the pen's zoom. */
  draw(pen: Pen, scale: number, { felled, sight }: Snapshot): void {
    const { a: density, e, f } = pen.getTransform();
    this.#zoom(density, scale);
    this.#fell(felled);
    const side = (TILE * density) / this.sprites.density;
    const span = (offset: number, pixels: number, cells: number) => {
      const first = Math.max(0, Math.floor(-offset / side));
      const end = Math.ceil(Math.min(pixels - offset, cells * density) / side);
      return Array.from({ length: end - first }, (_, i) => {
        const [from, to] = [0, 1].map((next) => Math.round(offset + (first + i + next) * side));
        return { corner: (first + i) * TILE, from, length: to - from };
      });
    };
    const columns = span(e, pen.canvas.width, this.board.cols);
    const rows = span(f, pen.canvas.height, this.board.rows);
    pen.save();
    pen.resetTransform();
    for (const row of rows) {
      for (const column of columns) {
        const tile = this.#tile([column.corner, row.corner]);
        const image = sight ? this.#fogged(tile, darknessOf(sight, this.board)) : tile.image;
        pen.drawImage(image, column.from, row.from, column.length, row.length);
      }
    }
    pen.restore();
    let spare = this.#tiles.size - 3 * rows.length * columns.length;
    this.#forget(() => spare-- > 0);
  }

  #zoom(density: number, scale: number): void {
    const stretch = Math.max(density / this.sprites.density, this.sprites.density / density);
    const hasSettled = density === this.#lastDensity;
    this.#lastDensity = density;
    if (stretch === 1 || (stretch < MOST_STRETCH && !hasSettled)) return;
    this.sprites = new Sprites(density, scale);
    this.#forget(() => true);
  }

  #fell(felled: Set<number>): void {
    const was = this.#felled;
    if (felled === was) return;
    this.#felled = felled;
    for (const cell of [...was, ...felled].filter((each) => was.has(each) !== felled.has(each))) {
      const place = [cell % this.board.cols, Math.floor(cell / this.board.cols)];
      this.#forget((at) => {
        return at.every((corner, axis) => {
          const [first, end] = this.#cellsOf(corner);
          return first <= place[axis] && place[axis] < end;
        });
      });
    }
  }

  #forget(isStale: (at: art.Point) => boolean): void {
    for (const [key, { image, at, fogged }] of this.#tiles) {
      if (!isStale(at)) continue;
      image.close();
      fogged?.image.close();
      this.#tiles.delete(key);
    }
  }

  /** Along one axis, the range of the cells that show on the tile which starts at that pixel. */
  #cellsOf(corner: number): [first: number, end: number] {
    const { density } = this.sprites;
    return [
      Math.max(0, Math.floor(corner / density) - OVERHANG),
      (corner + TILE) / density + OVERHANG,
    ];
  }

  #tile(at: art.Point): Tile {
    const key = at.join();
    const tile = this.#tiles.get(key) ?? {
      at,
      image: offscreen(TILE, TILE, (pen) => this.#paint(pen, at), false),
    };
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    return tile;
  }

  #fogged(tile: Tile, darkness: Uint8Array): ImageBitmap {
    const { at, fogged } = tile;
    if (fogged && this.#isSameOn(at, fogged.darkness, darkness)) {
      fogged.darkness = darkness;
      return fogged.image;
    }
    fogged?.image.close();
    const { density } = this.sprites;
    const paint = (pen: Pen) => {
      pen.drawImage(tile.image, 0, 0);
      pen.setTransform(density, 0, 0, density, -at[0], -at[1]);
      pen.drawImage(fogImage(darkness, this.board), 0, 0);
    };
    tile.fogged = { image: offscreen(TILE, TILE, paint, false), darkness };
    return tile.fogged.image;
  }

  #isSameOn([x, y]: art.Point, was: Uint8Array, now: Uint8Array): boolean {
    const [[left, right], [top, bottom], { cols, rows }] = [
      this.#cellsOf(x),
      this.#cellsOf(y),
      this.board,
    ];
    for (let row = top; was !== now && row < Math.min(bottom, rows); row++) {
      const end = row * cols + Math.min(right, cols);
      for (let cell = row * cols + left; cell < end; cell++)
        if (was[cell] !== now[cell]) return false;
    }
    return true;
  }

  #paint(pen: Pen, [x, y]: art.Point): void {
    const { board, sprites } = this;
    const [[left, right], [top, bottom], terrain] = [
      this.#cellsOf(x),
      this.#cellsOf(y),
      terrainOf(board),
    ];
    const cells: Cell[] = [];
    for (let row = top; row < Math.min(bottom, board.rows); row++) {
      for (let col = left; col < Math.min(right, board.cols); col++) {
        cells.push([col, row, terrain[row * board.cols + col]]);
      }
    }
    pen.setTransform(sprites.density, 0, 0, sprites.density, -x, -y);
    paintTerrain(pen, board, cells, sprites.scale);
    const stamp = sprites.stamper(pen);
    for (const [col, row, mark] of cells) {
      if (mark !== "T" && mark !== "#") continue;
      const [cell, look] = [row * board.cols + col, Math.floor(noise(row, col) * LOOKS)];
      const [dx, dy] = [noise(col, row) - 0.5, noise(col + 500, row) - 0.5];
      if (mark === "T") {
        stamp(
          this.#felled.has(cell) ? stump : TREES[look],
          [col + 0.5 + dx / 4, row + 0.5 + dy / 5],
          1.15,
        );
        continue;
      }
      const isInland = [-1, 1, board.cols].every((step) => terrain[cell + step] === "#");
      if (isInland && noise(col, row + 500) < 0.6)
        stamp(CRAGS[look], [col + 0.5 + dx * 0.7, row + 0.4 + dy * 0.7]);
    }
  }
}

export const groundOf = art.once((board: Board) => new Ground(board));
