// Draws the board, and the strips above and below it. A square is one unit wide.
import * as art from "@leitai/viewer";
import { drawPiece } from "./pieces.ts";
import * as chess from "./position.ts";

type Pen = CanvasRenderingContext2D;

const STRIP = 0.5;
export const SIZE: art.Point = [8, 8 + 2 * STRIP];
export const [LAST_MOVE, CHOICE] = ["#f5d33f80", "#1f7a5c99"];
const [LIGHT, DARK, FRAME] = ["#ecdfc4", "#a98262", "#6a6057"];

/** The board as one side sees it, with that side's first rank at the bottom. */
export class Chessboard {
  constructor(private readonly bottom: number) {}

  centre(square: string): art.Point {
    const [col, row] = [chess.FILES.indexOf(square[0]), 8 - Number(square[1])];
    return [this.#turned(col) + 0.5, this.#turned(row) + 0.5 + STRIP];
  }

  squareAt([x, y]: art.Point): string | undefined {
    const [col, row] = [x, y - STRIP].map((it) => this.#turned(Math.floor(it)));
    return chess.FILES[col] && row >= 0 && row < 8 ? chess.FILES[col] + (8 - row) : undefined;
  }

  describe(at: art.Point, pieces: chess.Pieces): string | undefined {
    const square = this.squareAt(at);
    const piece = pieces.get(square ?? "");
    if (!piece) return square;
    return `${square}  ${chess.SIDES[chess.sideOf(piece)]}'s ${chess.NAMES[piece.toLowerCase()]}`;
  }

  drawSquares(pen: Pen): void {
    Object.assign(pen, { fillStyle: FRAME }).fillRect(0, 0, ...SIZE);
    Object.assign(pen, { fillStyle: LIGHT }).fillRect(0, STRIP, 8, 8);
    pen.fillStyle = DARK;
    for (let row = 0; row < 8; row++) {
      for (let col = 1 - (row % 2); col < 8; col += 2) pen.fillRect(col, row + STRIP, 1, 1);
    }
    for (let i = 0; i < 8; i++) {
      const [onLight, onDark] = ["#7d5b3f", "#fff7e6"];
      const [rank, file] = [`${8 - this.#turned(i)}`, chess.FILES[this.#turned(i)]];
      write(pen, rank, [0.04, STRIP + i + 0.14], 0.19, i % 2 ? onDark : onLight, "left");
      write(pen, file, [i + 0.96, STRIP + 7.87], 0.19, i % 2 ? onLight : onDark, "right");
    }
  }

  tint(pen: Pen, square: string, color: string): void {
    const [x, y] = this.centre(square);
    Object.assign(pen, { fillStyle: color }).fillRect(x - 0.5, y - 0.5, 1, 1);
  }

  tintMove(pen: Pen, move: string): void {
    for (const square of Object.values(chess.tripOf(move))) this.tint(pen, square, LAST_MOVE);
  }

  drawCheck(pen: Pen, pieces: chess.Pieces, side: number): void {
    for (const [square, piece] of pieces) {
      if (piece !== chess.letterOf("k", side)) continue;
      const [x, y] = this.centre(square);
      const glow = pen.createRadialGradient(x, y, 0.15, x, y, 0.7);
      glow.addColorStop(0, "#ff1a1a");
      glow.addColorStop(1, "#e0000020");
      Object.assign(pen, { fillStyle: glow }).fillRect(x - 0.5, y - 0.5, 1, 1);
    }
  }

  drawPieces(pen: Pen, pieces: chess.Pieces): void {
    for (const [square, piece] of pieces) drawPiece(pen, piece, this.centre(square));
  }

  /** Draws the pieces partway through a legal move. What it captures fades. */
  drawMoving(pen: Pen, before: chess.Pieces, move: string, progress: number): void {
    const [trips, next] = [chess.tripsOf(before, move), chess.after(before, move)];
    const share = progress * progress * (3 - 2 * progress);
    for (const [square, piece] of before) {
      if (trips.some(({ from }) => from === square)) continue;
      pen.globalAlpha = next.get(square) === piece ? 1 : 1 - share;
      drawPiece(pen, piece, this.centre(square));
    }
    pen.globalAlpha = 1;
    for (const { from, to } of trips) {
      const [[x, y], [toX, toY]] = [this.centre(from), this.centre(to)];
      drawPiece(pen, before.get(from) ?? "p", [x + (toX - x) * share, y + (toY - y) * share]);
    }
  }

  drawArrow(pen: Pen, { from, to }: chess.Trip): void {
    const [[x, y], [toX, toY]] = [this.centre(from), this.centre(to)];
    const neck = Math.hypot(toX - x, toY - y) - 0.4;
    pen.save();
    pen.translate(x, y);
    pen.rotate(Math.atan2(toY - y, toX - x));
    pen.fillStyle = CHOICE;
    pen.fill(new Path2D(`M0.2 -0.09H${neck}v-0.16l0.4 0.25l-0.4 0.25v-0.16H0.2Z`));
    pen.restore();
  }

  /** Each side's name and what it is ahead by, with `captions[side]` at the right. */
  drawStrips(pen: Pen, pieces: chess.Pieces, captions: string[]): void {
    const totals = chess.material(pieces);
    for (const side of [0, 1]) {
      const y = side === this.bottom ? SIZE[1] - STRIP / 2 : STRIP / 2;
      pen.beginPath();
      art.trace(pen, art.seatShape(side), [0.22, y], 0.09);
      Object.assign(pen, { fillStyle: art.seatColor(side) }).fill();
      write(pen, chess.SIDES[side], [0.42, y], 0.26, "#fff", "left");
      const won = chess.surplus(pieces, side);
      const gap = Math.min(0.28, 2 / won.length);
      for (const [i, kind] of won.entries()) {
        drawPiece(pen, chess.letterOf(kind, 1 - side), [1.5 + gap * i, y], 0.42);
      }
      const lead = totals[side] - totals[1 - side];
      if (lead > 0) write(pen, `+${lead}`, [1.5 + gap * won.length, y], 0.24, "#e6dccb", "left");
      write(pen, captions[side] ?? "", [7.88, y], 0.26, "#fff", "right");
    }
  }

  #turned(index: number): number {
    return this.bottom ? 7 - index : index;
  }
}

/** The centre of the place that a bot's mark names: a row and a column, from a8. */
export const place = ([row, col]: art.Point): art.Point => [col + 0.5, row + 0.5 + STRIP];

function write(
  pen: Pen,
  text: string,
  at: art.Point,
  height: number,
  color: string,
  align: string,
) {
  pen.save();
  // Browsers round a font's size, so a tiny one cannot be scaled up.
  pen.translate(...at);
  pen.scale(height / 16, height / 16);
  Object.assign(pen, { font: "600 16px system-ui, sans-serif", fillStyle: color });
  Object.assign(pen, { textAlign: align, textBaseline: "middle" }).fillText(text, 0, 1);
  pen.restore();
}
