// Shows an OpenSpiel game as the text that OpenSpiel writes for it.
import type { Painter } from "@leitai/viewer";

interface Frame {
  text: string;
  /** Who moved since the frame before, and how. Chance is -1. */
  moves: [player: number, name: string][];
  scores: number[];
}

interface View {
  text: string | null;
  information_state: string | null;
  legal: number[];
  legal_names: string[];
  /** Only in a game that hides nothing. */
  history?: number[];
}

const SHOWN_CHANCE_MOVES = 6;
const LONG = 20;
const FEN_BOARD = /^(?:[\w?~]{1,8}\/){7}[\w?~]{1,8}(?=[ [])/;

/** The chess games give a position in FEN, which few people can read. */
function withDiagram(text: string): string {
  const ranks = FEN_BOARD.exec(text)?.[0].replaceAll("~", "").split("/") ?? [];
  const rows = ranks.map((rank) => [...rank.replace(/\d/g, (run) => ".".repeat(Number(run)))]);
  if (!rows.length || rows.some((row) => row.length !== 8)) return text.trimEnd();
  const lines = rows.map((row, index) => `${8 - index}  ${row.join(" ")}`);
  return `${lines.join("\n")}\n\n   a b c d e f g h\n\n${text}`;
}

function lastMoves({ moves }: Frame): string {
  const chance = moves.flatMap(([player, name]) => (player < 0 ? name : []));
  const more = chance.length - SHOWN_CHANCE_MOVES;
  const drawn = chance.slice(0, SHOWN_CHANCE_MOVES).join("; ");
  return [
    ...moves.flatMap(([player, name]) => (player < 0 ? [] : `Seat ${player} played: ${name}`)),
    ...(drawn ? [`Chance: ${drawn}${more > 0 ? `; and ${more} more` : ""}`] : []),
  ].join("\n");
}

const paragraphs = (...all: (string | false | null)[]) => all.filter(Boolean).join("\n\n");

export default {
  turnsPerSecond: 2,
  frameText(frame) {
    const [state, moves] = [withDiagram(frame.text), lastMoves(frame)];
    // Below a short state they cannot make it jump, but below a long one they are out of sight.
    return state.split("\n").length > LONG ? paragraphs(moves, state) : paragraphs(state, moves);
  },
  viewText({ text, information_state: known, history }) {
    // With nothing hidden, the information state only repeats the history, as numbers.
    const addsMore = known !== text && !(history && text);
    return paragraphs(
      text && withDiagram(text),
      known && addsMore && `Information state:\n${known}`,
    );
  },
  moveLabel: (move, view) => view.legal_names[view.legal.indexOf(move as number)],
  measures: ({ scores }) => ({ score: scores }),
} satisfies Painter<unknown, Frame, View>;
