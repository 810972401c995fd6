// Draws one frame. The controls, the timeline and the rest come from Leitai.
import { type Painter, type Point, seatColor, seatShape, trace } from "@leitai/viewer";

type Cell = readonly [row: number, col: number];
type Board = { rows: number; cols: number; terrain: string[] };
type Frame = { miners: Cell[]; scores: number[]; coins: Cell[]; sight: number };
type View = { at: Cell; rival: Cell | null; coins: Cell[] };

const centre = ([row, col]: Cell): Point => [col + 0.5, row + 0.5];

export default {
  turnsPerSecond: 6,
  size: (board) => [board.cols, board.rows],
  place: centre,
  measures: (frame) => ({ coins: frame.scores }),

  draw(pen, { board, frame, eye }) {
    for (const [row, marks] of board.terrain.entries()) {
      for (const [col, mark] of [...marks].entries()) {
        const away = eye
          ? Math.max(Math.abs(row - eye.view.at[0]), Math.abs(col - eye.view.at[1]))
          : 0;
        pen.fillStyle = away > frame.sight ? "#0c0e12" : mark === "#" ? "#59606b" : "#2a2622";
        pen.fillRect(col + 0.02, row + 0.02, 0.96, 0.96);
      }
    }
    pen.beginPath();
    for (const coin of (eye?.view ?? frame).coins) trace(pen, "hexagon", centre(coin), 0.18);
    pen.fillStyle = "#f5dd7a";
    pen.fill();
    for (const [seat, miner] of frame.miners.entries()) {
      if (eye && seat !== eye.seat && !eye.view.rival) continue;
      pen.beginPath();
      trace(pen, seatShape(seat), centre(miner), 0.32);
      pen.fillStyle = seatColor(seat);
      pen.fill();
    }
  },
} satisfies Painter<Board, Frame, View>;
