import { play } from "leitai";

await play({
  onStart: ({ game, me, players, maxTurns }) => console.log("start", game, me, players, maxTurns),
  onTick(turn) {
    turn.notes = turn.tick;
    return turn.deadlineMs > 0 && !turn.refused.length ? turn.view.mine.map(() => "N") : undefined;
  },
  onEnd: ({ ranks, scores, reason }) => console.log("end", ranks[0], scores[0], reason),
});
