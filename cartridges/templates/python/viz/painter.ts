// Draws one frame, and lets a person play. The controls and the rest come from Leitai.
import { BACKDROP, type Painter, seatColor, seatShape, trace } from "@leitai/viewer";

type Pen = CanvasRenderingContext2D;
type Board = { rows: number; cols: number };
type Frame = { columns: number[][] };
type View = { rows: number; columns: number[][]; legal: number[] };

function drawHoles(pen: Pen, rows: number, cols: number): void {
  pen.fillStyle = "#2b3646";
  pen.fillRect(0, 0, cols, rows);
  pen.beginPath();
  for (let cell = 0; cell < rows * cols; cell++) {
    trace(pen, "circle", [(cell % cols) + 0.5, Math.floor(cell / cols) + 0.5], 0.44);
  }
  pen.fillStyle = BACKDROP;
  pen.fill();
}

/** `depth` is how far the disc has fallen, in rows. */
function drawDisc(pen: Pen, seat: number, col: number, depth: number): void {
  pen.beginPath();
  trace(pen, seatShape(seat), [col + 0.5, depth - 0.5], 0.33);
  pen.fillStyle = seatColor(seat);
  pen.fill();
}

export default {
  turnsPerSecond: 3,
  size: (board) => [board.cols, board.rows],

  // Nothing is hidden, so a seat's view looks the same.
  draw(pen, { board, frame, earlier, progress }) {
    drawHoles(pen, board.rows, board.cols);
    for (const [col, column] of frame.columns.entries()) {
      for (const [height, seat] of column.entries()) {
        const fall = height === earlier[0]?.columns[col].length ? progress : 1;
        drawDisc(pen, seat, col, (board.rows - height) * fall);
      }
    }
  },

  // For `leitai play GAME human`. Without it, the legal moves are buttons.
  input: (seat) => ({
    size: [seat.view.columns.length, seat.view.rows],
    help: "Click a column to drop a disc into it.",
    click: ([x]) => seat.act(Math.floor(x)),

    draw(pen, { pointer }) {
      const [{ rows, columns, legal }, { me }] = [seat.view, seat.start];
      drawHoles(pen, rows, columns.length);
      for (const [col, column] of columns.entries()) {
        // In a view, 0 is the seat's own disc. The one just dropped is not in it yet.
        const discs = seat.action === col ? [...column, 0] : column;
        for (const [height, owner] of discs.entries()) {
          drawDisc(pen, (me + owner) % 2, col, rows - height);
        }
      }
      const aim = pointer ? Math.floor(pointer[0]) : -1;
      pen.globalAlpha = 0.35;
      if (seat.isToMove && legal.includes(aim)) drawDisc(pen, me, aim, rows - columns[aim].length);
    },
  }),
} satisfies Painter<Board, Frame, View>;
