// Lets a person move by clicking or dragging.
import * as art from "@leitai/viewer";
import { CHOICE, Chessboard, SIZE } from "./chessboard.ts";
import { drawPiece } from "./pieces.ts";
import * as chess from "./position.ts";

type Pen = CanvasRenderingContext2D;

const PROMOTIONS = [..."qnrb"];
const TILE = "#d8d4cc";

export class ChessInput implements art.Input<chess.View> {
  readonly size = SIZE;
  readonly help =
    "Click a piece and then a marked square, or drag it there. To castle, move the king to its " +
    "new square or onto the rook. Esc puts the piece back.";
  readonly #board: Chessboard;
  #selected?: string;
  /** A pawn's move to the last rank, while it awaits the choice of a piece. */
  #promoting?: string;
  /** The rival's last move, and the pieces before it, if this page saw them. */
  #arrival?: { before: chess.Pieces; move: string };
  #previous?: chess.View;

  constructor(private readonly seat: art.Seat<chess.View>) {
    this.#board = new Chessboard(seat.start.me);
  }

  see(view: chess.View): void {
    const [own, move] = view.moves.slice(-2);
    const previous = this.#previous;
    const follows = previous && previous.moves.length + 2 === view.moves.length;
    this.#arrival = follows
      ? { before: chess.after(chess.piecesOf(previous.fen), own), move }
      : undefined;
    this.#previous = view;
    this.cancel();
  }

  cancel(): void {
    this.#selected = this.#promoting = undefined;
  }

  click(at: art.Point, { secondary, double }: art.Gesture): void {
    const [square, selected] = [this.#board.squareAt(at), this.#selected];
    if (this.#promoting && double) return;
    if (!square || secondary) this.cancel();
    else if (this.#promoting) this.#promote(this.#promotionChoices().get(square));
    else if (!(selected && this.#move(selected, square))) {
      const isPutBack = square === selected && !double;
      this.#selected = this.#isOwn(square) && !isPutBack ? square : undefined;
    }
  }

  drag(from: art.Point, to: art.Point, gesture: art.Gesture): void {
    const [origin, target] = [from, to].map((at) => this.#board.squareAt(at));
    // A hand that slips while it clicks makes a short drag.
    if (origin === target) {
      this.click(to, gesture);
      return;
    }
    this.cancel();
    if (origin && this.#isOwn(origin) && !(target && this.#move(origin, target))) {
      this.#selected = origin;
    }
  }

  buttons(): art.Button[] {
    return (this.#promoting ? PROMOTIONS : []).map((kind) => ({
      label: `Promote to a ${chess.NAMES[kind]}`,
      key: kind,
      draw: (pen) => {
        Object.assign(pen, { fillStyle: TILE }).fillRect(0, 0, 1, 1);
        drawPiece(pen, chess.letterOf(kind, this.seat.start.me), [0.5, 0.5]);
      },
      press: () => this.#promote(kind),
    }));
  }

  status(): string {
    const { isToMove, view, start } = this.seat;
    if (this.#promoting) return "Choose what the pawn becomes.";
    return `You are ${chess.SIDES[start.me]}${isToMove && view.check ? ", and in check" : ""}.`;
  }

  describe(at: art.Point): string | undefined {
    return this.#board.describe(at, this.#pieces());
  }

  draw(pen: Pen, { progress, pointer, dragFrom }: art.InputScene): void {
    const [board, pieces, sent, { view, start }] = [
      this.#board,
      this.#pieces(),
      this.#sent(),
      this.seat,
    ];
    const grabbed = dragFrom && board.squareAt(dragFrom);
    const dragged = grabbed && this.#isOwn(grabbed) && !this.#promoting ? grabbed : undefined;
    const chosen = dragged ?? this.#selected;
    const last = sent ?? view.moves.at(-1);
    board.drawSquares(pen);
    board.drawStrips(pen, pieces, []);
    if (last) board.tintMove(pen, last);
    if (view.check && !sent) board.drawCheck(pen, pieces, start.me);
    if (chosen) board.tint(pen, chosen, CHOICE);
    if (this.#arrival && progress < 1 && !sent && !chosen) {
      board.drawMoving(pen, this.#arrival.before, this.#arrival.move, progress);
    } else {
      board.drawPieces(pen, new Map([...pieces].filter(([square]) => square !== dragged)));
    }
    if (chosen) this.#drawTargets(pen, chosen, pointer && board.squareAt(pointer));
    if (dragged && pointer) drawPiece(pen, pieces.get(dragged) ?? "p", pointer, 1.15);
    if (this.#promoting) this.#drawPromotionChoices(pen);
  }

  #drawTargets(pen: Pen, from: string, hovered?: string): void {
    const pieces = this.#pieces();
    for (const square of this.#targets(from).keys()) {
      if (square === hovered) this.#board.tint(pen, square, "#1f7a5c50");
      pen.beginPath();
      art.trace(pen, "circle", this.#board.centre(square), pieces.has(square) ? 0.45 : 0.15);
      Object.assign(pen, { fillStyle: CHOICE, strokeStyle: CHOICE, lineWidth: 0.09 });
      pen[pieces.has(square) ? "stroke" : "fill"]();
    }
  }

  #drawPromotionChoices(pen: Pen): void {
    Object.assign(pen, { fillStyle: "#0009" }).fillRect(0, 0, ...SIZE);
    for (const [square, kind] of this.#promotionChoices()) {
      this.#board.tint(pen, square, TILE);
      drawPiece(pen, chess.letterOf(kind, this.seat.start.me), this.#board.centre(square));
    }
  }

  /** The move that was sent for this view, if one was. */
  #sent(): string | undefined {
    const { action, view } = this.seat;
    return view.legal.find((move) => move === action);
  }

  #pieces(): chess.Pieces {
    const [pieces, sent] = [chess.piecesOf(this.seat.view.fen), this.#sent()];
    return sent ? chess.after(pieces, sent) : pieces;
  }

  #isOwn(square: string): boolean {
    const piece = this.#pieces().get(square);
    return this.seat.isToMove && piece !== undefined && chess.sideOf(piece) === this.seat.start.me;
  }

  /** The legal move for each square that the piece may be put on. */
  #targets(from: string): Map<string, string> {
    const moves = this.seat.view.legal.filter((move) => move.startsWith(from));
    const targets = new Map(moves.map((move) => [chess.tripOf(move).to, move]));
    for (const move of moves) {
      const [king, rook] = chess.tripsOf(this.#pieces(), move);
      if (!rook) continue;
      targets.set(rook.from, move);
      // In Chess960 the king may stay, or step as it could without castling.
      const isClear = !this.#pieces().has(king.to) && !targets.has(king.to);
      if (isClear) targets.set(king.to, move);
    }
    return targets;
  }

  #move(from: string, to: string): boolean {
    const move = this.#targets(from).get(to);
    if (!move) return false;
    this.cancel();
    if (move[4]) this.#promoting = move.slice(0, 4);
    else this.seat.act(move);
    return true;
  }

  /** The squares on which the choices are offered: a column, from the pawn's new square. */
  #promotionChoices(): Map<string, string> {
    const [file, ranks] = [this.#promoting?.[2], this.seat.start.me ? "1234" : "8765"];
    return new Map(PROMOTIONS.map((kind, i) => [file + ranks[i], kind]));
  }

  #promote(kind?: string): void {
    if (kind && this.#promoting) this.seat.act(this.#promoting + kind);
    this.cancel();
  }
}
