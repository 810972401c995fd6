// A bot that does nothing yet. The game's page describes its view and its actions.
import { play } from "leitai";

await play({
  onTick({ tick, view }) {
    console.log(tick, view);
    return undefined;
  },
});
