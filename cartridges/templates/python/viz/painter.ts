// Draws one frame. The controls, the timeline and the rest come from Leitai.
import { BACKDROP, type Painter, seatColor, seatShape, trace } from "@leitai/viewer";

type Board = { rows: number; cols: number };
type Frame = { columns: number[][] };

export default {
  turnsPerSecond: 3,
  size: (board) => [board.cols, board.rows],

  // Nothing is hidden, so a seat's view looks the same.
  draw(pen, { board, frame, earlier, progress }) {
    pen.fillStyle = "#2b3646";
    pen.fillRect(0, 0, board.cols, board.rows);
    pen.beginPath();
    for (let cell = 0; cell < board.rows * board.cols; cell++) {
      trace(pen, "circle", [(cell % board.cols) + 0.5, Math.floor(cell / board.cols) + 0.5], 0.44);
    }
    pen.fillStyle = BACKDROP;
    pen.fill();
    for (const [col, column] of frame.columns.entries()) {
      for (const [height, seat] of column.entries()) {
        const fall = height === earlier[0]?.columns[col].length ? progress : 1;
        pen.beginPath();
        trace(pen, seatShape(seat), [col + 0.5, (board.rows - height) * fall - 0.5], 0.33);
        pen.fillStyle = seatColor(seat);
        pen.fill();
      }
    }
  },
} satisfies Painter<Board, Frame>;
