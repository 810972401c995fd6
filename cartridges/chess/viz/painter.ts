// Draws a chess frame for the viewer.
import type * as art from "@leitai/viewer";
import { Chessboard, place, SIZE } from "./chessboard.ts";
import { ChessInput } from "./input.ts";
import * as chess from "./position.ts";

/** Of the time that a turn is shown for, the share in which the piece moves. */
const MOVING = 0.5;

/** By side: the last move beside the side that made it, and the result beside the other. */
function captions({ fen, san, ending }: chess.Frame): string[] {
  const toMove = chess.sideToMove(fen);
  const number = Number(fen.split(" ")[5]);
  const moved = san ? (toMove ? `${number}. ${san}` : `${number - 1}… ${san}`) : "";
  const isLost = ending === "checkmate" || ending === "forfeit";
  const score = isLost ? ["0–1", "1–0"][toMove] : "½–½";
  const waiting = ending ? `${ending.replaceAll("_", " ")}  ${score}` : "to move";
  return toMove ? [moved, waiting] : [waiting, moved];
}

export default {
  turnsPerSecond: 1.5,
  legend:
    "Yellow squares show the last move, and a red one a king in check. Beside each side's name " +
    "is the material that it is ahead by. In a seat's view, a green arrow is its answer.",
  size: () => SIZE,
  place,
  input: (seat) => new ChessInput(seat),

  draw(pen, { frame, earlier: [before], progress, eye, side = 0 }) {
    const [board, pieces] = [new Chessboard(side), chess.piecesOf(frame.fen)];
    board.drawSquares(pen);
    board.drawStrips(pen, pieces, captions(frame));
    if (frame.move) board.tintMove(pen, frame.move);
    if (frame.move && before && progress < MOVING) {
      board.drawMoving(pen, chess.piecesOf(before.fen), frame.move, progress / MOVING);
      return;
    }
    if (frame.check) board.drawCheck(pen, pieces, chess.sideToMove(frame.fen));
    board.drawPieces(pen, pieces);
    if (chess.isMove(eye?.action)) board.drawArrow(pen, chess.tripOf(eye.action));
  },

  describe: (at, { frame, side = 0 }) =>
    new Chessboard(side).describe(at, chess.piecesOf(frame.fen)),
  measures: ({ fen }) => ({ material: chess.material(chess.piecesOf(fen)) }),
  happenings: ({ san }) => (san?.includes("x") ? [{ kind: "battle", weight: 1 }] : []),
} satisfies art.Painter<unknown, chess.Frame, chess.View>;
