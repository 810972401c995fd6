// Draws one frame, and lets a person play. The controls and the rest come from Leitai.
import { type Painter, type Point, seatColor, seatShape, trace } from "@leitai/viewer";

type Pen = CanvasRenderingContext2D;
type Cell = readonly [row: number, col: number];
type Board = { rows: number; cols: number; terrain: string[] };
type Frame = { miners: Cell[]; scores: number[]; coins: Cell[]; sight: number };
type View = {
  size: Cell;
  at: Cell;
  score: number;
  rival: Cell | null;
  coins: Cell[];
  walls: Cell[];
};

const [DARK, WALL, FLOOR] = ["#0c0e12", "#59606b", "#2a2622"];
/** A view does not say how far it reaches. */
const SIGHT = 2;
const MOVE_KEYS = { N: "w", W: "a", S: "s", E: "d", "-": "x" };

const centre = ([row, col]: Cell): Point => [col + 0.5, row + 0.5];
const away = (a: Cell, b: Cell) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));

function drawGround(pen: Pen, [rows, cols]: Cell, colorOf: (cell: Cell) => string): void {
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      pen.fillStyle = colorOf([row, col]);
      pen.fillRect(col + 0.02, row + 0.02, 0.96, 0.96);
    }
  }
}

/** `miners` is by seat, with null for one that is out of sight. */
function drawPieces(pen: Pen, coins: Cell[], miners: (Cell | null)[]): void {
  pen.beginPath();
  for (const coin of coins) trace(pen, "hexagon", centre(coin), 0.18);
  pen.fillStyle = "#f5dd7a";
  pen.fill();
  for (const [seat, miner] of miners.entries()) {
    if (!miner) continue;
    pen.beginPath();
    trace(pen, seatShape(seat), centre(miner), 0.32);
    pen.fillStyle = seatColor(seat);
    pen.fill();
  }
}

const minersIn = (view: View, me: number) => [0, 1].map((it) => (it === me ? view.at : view.rival));

export default {
  turnsPerSecond: 6,
  size: (board) => [board.cols, board.rows],
  place: centre,
  measures: (frame) => ({ coins: frame.scores }),

  draw(pen, { board, frame, eye }) {
    drawGround(pen, [board.rows, board.cols], ([row, col]) => {
      if (eye && away([row, col], eye.view.at) > frame.sight) return DARK;
      return board.terrain[row][col] === "#" ? WALL : FLOOR;
    });
    drawPieces(pen, (eye?.view ?? frame).coins, eye ? minersIn(eye.view, eye.seat) : frame.miners);
  },

  // For `leitai play GAME human`. It gets only the seat's views, so it remembers what they showed.
  input(seat) {
    const [rows, cols] = seat.view.size;
    const visited = new Map<string, Cell>();
    const walls = new Set<string>();
    return {
      size: [cols, rows],
      help: "Click beside your miner to step that way, or on it to stay.",
      status: () => `Your coins: ${seat.view.score}`,
      see(view) {
        visited.set(`${view.at}`, view.at);
        for (const wall of view.walls) walls.add(`${wall}`);
      },
      draw(pen) {
        drawGround(pen, seat.view.size, (cell) => {
          if (walls.has(`${cell}`)) return WALL;
          return [...visited.values()].some((at) => away(at, cell) <= SIGHT) ? FLOOR : DARK;
        });
        drawPieces(pen, seat.view.coins, minersIn(seat.view, seat.start.me));
      },
      click([x, y]) {
        const [down, across] = [Math.floor(y) - seat.view.at[0], Math.floor(x) - seat.view.at[1]];
        if (Math.abs(across) > Math.abs(down)) seat.act(across > 0 ? "E" : "W");
        else seat.act(down > 0 ? "S" : down < 0 ? "N" : "-");
      },
      buttons: () =>
        Object.entries(MOVE_KEYS).map(([move, key]) => {
          return { label: move, key, press: () => seat.act(move) };
        }),
    };
  },
} satisfies Painter<Board, Frame, View>;
