// What a seat remembers of the board, from its views. Here a cell is its index in row-major order.
import { unpack } from "@leitai/viewer";
import type { Board, Cell, View } from "./frame.ts";

/** The distance of a cell that cannot be reached. */
export const FAR = 2 ** 30;

export class KnownMap {
  water: Uint8Array;
  visible: Uint8Array;
  /** By cell, the number of the last view that showed it, from 1. */
  readonly lastSeen: Int32Array;
  views = 0;
  /** These two are as they were last seen. A hill has its relative owner. */
  readonly food = new Set<number>();
  readonly hills = new Map<number, number>();

  constructor(readonly board: Board) {
    this.lastSeen = new Int32Array(board.rows * board.cols);
    this.water = this.visible = new Uint8Array(this.lastSeen.length);
  }

  indexOf([row, col]: Cell): number {
    return row * this.board.cols + col;
  }

  cellAt(index: number): Cell {
    return [Math.floor(index / this.board.cols), index % this.board.cols];
  }

  see(view: View): void {
    this.views++;
    this.water = unpack(view.water.rle, this.lastSeen.length);
    this.visible = unpack(view.vis.rle, this.lastSeen.length);
    for (let cell = 0; cell < this.visible.length; cell++) {
      if (this.visible[cell]) this.lastSeen[cell] = this.views;
    }
    for (const known of [this.food, this.hills]) {
      for (const cell of known.keys()) if (this.visible[cell]) known.delete(cell);
    }
    for (const food of view.food) this.food.add(this.indexOf(food));
    for (const hill of view.hills) this.hills.set(this.indexOf(hill), hill[2]);
  }

  /** To the north, east, south and west, round the edges. */
  neighbours(cell: number): number[] {
    const [{ cols }, cells] = [this.board, this.lastSeen.length];
    const [col, rowStart] = [cell % cols, cell - (cell % cols)];
    const [east, west] = [1, cols - 1].map((step) => rowStart + ((col + step) % cols));
    return [(cell + cells - cols) % cells, east, (cell + cols) % cells, west];
  }

  /** By cell, the steps to the nearest source, around known water and up to `limit`. */
  distances(sources: number[], limit = FAR): Int32Array {
    const steps = new Int32Array(this.lastSeen.length).fill(FAR);
    const queue = [...sources];
    for (const source of sources) steps[source] = 0;
    for (const cell of queue) {
      if (steps[cell] >= limit) break;
      for (const next of this.neighbours(cell)) {
        if (steps[next] < FAR || this.water[next]) continue;
        steps[next] = steps[cell] + 1;
        queue.push(next);
      }
    }
    return steps;
  }

  /** The cell itself, or if it is water the nearest one that is not known to be. */
  nearestLand(cell: number): number {
    const reached = new Set([cell]);
    for (const each of reached) {
      if (!this.water[each]) return each;
      for (const next of this.neighbours(each)) reached.add(next);
    }
    return cell;
  }
}
