// The shapes of chess's frames and views, and what the painter works out from a FEN.

export interface Frame {
  fen: string;
  move: string | null;
  san: string | null;
  check: boolean;
  ending: string | null;
}

export interface View {
  fen: string;
  moves: string[];
  legal: string[];
  check: boolean;
  chess960: boolean;
}

/** The piece on each occupied square: "e1" to "K". White's letters are capitals. */
export type Pieces = Map<string, string>;

/** One piece's journey in a move. */
export interface Trip {
  from: string;
  to: string;
}

export const FILES = "abcdefgh";
export const SIDES = ["White", "Black"];
export const NAMES: Record<string, string> = {
  k: "king",
  q: "queen",
  r: "rook",
  b: "bishop",
  n: "knight",
  p: "pawn",
};
const VALUES: Record<string, number> = { k: 0, q: 9, r: 5, b: 3, n: 3, p: 1 };

export const sideOf = (piece: string): number => (piece < "a" ? 0 : 1);
export const sideToMove = (fen: string): number => (fen.includes(" w ") ? 0 : 1);
export const letterOf = (kind: string, side: number): string => (side ? kind : kind.toUpperCase());
export const tripOf = (move: string): Trip => ({ from: move.slice(0, 2), to: move.slice(2, 4) });
export const isMove = (it: unknown): it is string =>
  typeof it === "string" && /^([a-h][1-8]){2}[qrbn]?$/.test(it);

export function piecesOf(fen: string): Pieces {
  const letters = fen.split(" ")[0].replace(/[1-8]/g, (gap) => ".".repeat(Number(gap)));
  const pieces: Pieces = new Map();
  for (const [row, rank] of letters.split("/").entries()) {
    for (const [col, piece] of [...rank].entries()) {
      if (piece !== ".") pieces.set(FILES[col] + (8 - row), piece);
    }
  }
  return pieces;
}

/** In pawns, for each side. */
export function material(pieces: Pieces): number[] {
  const totals = [0, 0];
  for (const piece of pieces.values()) totals[sideOf(piece)] += VALUES[piece.toLowerCase()];
  return totals;
}

/** The kinds of piece that a side has more of than the other, once for each that it is up. */
export function surplus(pieces: Pieces, side: number): string[] {
  const count = (letter: string) => [...pieces.values()].filter((it) => it === letter).length;
  return [..."qrbnp"].flatMap((kind) => {
    const lead = count(letterOf(kind, side)) - count(letterOf(kind, 1 - side));
    return [...kind.repeat(Math.max(0, lead))];
  });
}

/** The piece that a legal move moves, and after it the rook, if it is castling in either notation. */
export function tripsOf(pieces: Pieces, move: string): Trip[] {
  const { from, to } = tripOf(move);
  const [mover, target, rank] = [pieces.get(from) ?? "", pieces.get(to), from[1]];
  const files = FILES.indexOf(to[0]) - FILES.indexOf(from[0]);
  const isOntoRook = target !== undefined && sideOf(target) === sideOf(mover);
  if (mover.toLowerCase() !== "k" || !(isOntoRook || Math.abs(files) === 2)) return [{ from, to }];
  const [corner, kingTo, rookTo] = files > 0 ? "hgf" : "acd";
  return [
    { from, to: kingTo + rank },
    { from: isOntoRook ? to : corner + rank, to: rookTo + rank },
  ];
}

/** The pieces after a legal move. */
export function after(pieces: Pieces, move: string): Pieces {
  const [trips, next] = [tripsOf(pieces, move), new Map(pieces)];
  const { from, to } = trips[0];
  const mover = pieces.get(from) ?? "";
  const isEnPassant = mover.toLowerCase() === "p" && from[0] !== to[0] && !pieces.has(to);
  if (isEnPassant) next.delete(to[0] + from[1]);
  for (const trip of trips) next.delete(trip.from);
  for (const trip of trips) next.set(trip.to, pieces.get(trip.from) ?? "");
  if (move[4]) next.set(to, letterOf(move[4], sideOf(mover)));
  return next;
}
