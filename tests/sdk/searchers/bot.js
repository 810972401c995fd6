// Its moves depend on the clock, on random numbers and on a hash table's order.
import { play } from "leitai";

await play({
  onTick(turn) {
    const visits = new Map();
    for (const deadline = performance.now() + 3; performance.now() < deadline; ) {
      const key = Math.floor(Math.random() * 1000);
      visits.set(key, (visits.get(key) ?? 0) + 1);
    }
    let hash = 0;
    for (const [key, count] of visits) hash = (hash * 31 + key * count) >>> 0;
    turn.notes = hash;
    return turn.view.mine.map(() => "NESW"[hash % 4]);
  },
});
