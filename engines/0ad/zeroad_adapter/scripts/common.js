// The adapter evaluates this file, and then the others beside it, inside the game's simulation.
// They share the object `leitai`. The game calls seat N player N + 1, and calls our y its z.
globalThis.leitai = {
  /** @param {number} iid */
  system: (iid) => Engine.QueryInterface(SYSTEM_ENTITY, iid),

  /** The keys of the game's stock of resources, in the order that views list them. */
  goods: ["food", "wood", "stone", "metal"],

  /** The orders that were refused on this tick, as [seat, index, reason]. */
  refused: [],
};
