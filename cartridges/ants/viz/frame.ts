// Types for the parts of Ants frames and views that are drawn. See `../frames.md`, `../rules.md`.
export type Cell = [row: number, col: number, ...more: number[]];

export interface Board {
  rows: number;
  cols: number;
  players: number;
  /** A scenario may leave out `water` and `hills`, and may give each hill its owner. */
  water?: number[];
  hills?: Cell[];
}

export interface Frame {
  seats: { score: number; hive: number; ants: Cell[]; explored: number[] }[];
  food: Cell[];
  hills: Cell[];
  deaths: { ant: Name; at: Cell; cause: string; by: Name[] }[];
  razes: { at: Cell; by: Name }[];
}

interface Name {
  id: number;
  seat: number;
}

export interface View {
  size: [rows: number, cols: number];
  mine: Cell[];
  foes: Cell[];
  food: Cell[];
  hills: Cell[];
  water: { rle: number[] };
  vis: { rle: number[] };
}
