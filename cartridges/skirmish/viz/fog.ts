// The fog of war, with a soft edge: dim where a seat has been, and darker where it has not.
import * as art from "@leitai/viewer";
import type { Sight } from "./snapshot.ts";
import { type Board, size } from "./world.ts";

const NIGHT = 0x080c1400;
// A seat is told the terrain at the start, so even the darkest leaves it readable.
const [EXPLORED, UNEXPLORED] = [0x68, 0xa8];

/** For each cell, from 0 to 255. */
export const darknessOf = art.once(({ now, ever }: Sight, { cols, rows }: Board): Uint8Array => {
  const cells = new Uint8Array(rows * cols);
  for (let cell = 0; cell < cells.length; cell++) {
    cells[cell] = now[cell] ? 0 : ever[cell] ? EXPLORED : UNEXPLORED;
  }
  blur(cells, rows, cols, cols, 1);
  blur(cells, cols, rows, 1, cols);
  return cells;
});

/** To lay over the ground, with a pixel for each cell. */
export const fogImage = art.once((darkness: Uint8Array, board: Board) => {
  return art.cellImage(size(board), (cell) => NIGHT + darkness[cell]);
});

/** Mixes each cell with its two neighbours, along each of the rows or each of the columns. */
function blur(cells: Uint8Array, lines: number, length: number, apart: number, step: number): void {
  for (let line = 0; line < lines; line++) {
    for (let i = 0, at = line * apart, before = cells[at]; i < length; i++, at += step) {
      const own = cells[at];
      cells[at] = (before + 2 * own + (i + 1 < length ? cells[at + step] : own)) >> 2;
      before = own;
    }
  }
}
