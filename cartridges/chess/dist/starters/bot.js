// A first chess bot: it captures or promotes for the most material, and otherwise varies its moves.
import { play } from "leitai";

/** @type {Record<string, number>} */
const VALUES = { p: 1, n: 3, b: 3, r: 5, q: 9 };

/** @param {import("leitai").Turn<{fen: string, legal: string[]}>} turn */
function onTick({ tick, view }) {
  const [placement, side] = view.fen.split(" ");
  // A letter or a dot for each square, from a8 to h1. White's letters are capitals.
  const squares = placement.replaceAll("/", "").replace(/\d/g, (gap) => ".".repeat(Number(gap)));

  /** @param {string} move Such as e2e4, or e7e8q. */
  const gain = (move) => {
    const target = squares[8 * (8 - Number(move[3])) + "abcdefgh".indexOf(move[2])];
    const isEnemy = (target === target.toLowerCase()) === (side === "w");
    return ((isEnemy && VALUES[target.toLowerCase()]) || 0) + (VALUES[move[4]] ?? 0);
  };

  let best = view.legal[(tick * 7919) % view.legal.length];
  for (const move of view.legal) if (gain(move) > gain(best)) best = move;
  return best;
}

await play({ onTick });
