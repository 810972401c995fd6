// The adapter evaluates this file, and then the others beside it, inside the game's simulation.
// They share the object `leitai`. The game calls seat N player N + 1, and calls our y its z.
globalThis.leitai = {
  /** @param {number} iid */
  system: (iid) => Engine.QueryInterface(SYSTEM_ENTITY, iid),

  /** The keys of the game's stock of resources, in the order that views list them. */
  goods: ["food", "wood", "stone", "metal"],

  /** The side of a cell of terrain, in metres. */
  cell: 4,

  /**
   * Returns the centre of a building, its corners, and the middles of its sides.
   * @type {(template: string, x: number, y: number) => number[][]}
   */
  outline: (template, x, y) => {
    const shape = Engine.GetTemplate(template).Obstruction.Static;
    const halves = [0, -0.5, 0.5];
    return halves.flatMap((across) =>
      halves.map((down) => [x + across * shape["@width"], y + down * shape["@depth"]]),
    );
  },

  /** @type {(player: number, point: number[]) => boolean} */
  seesPoint: (player, [x, y]) =>
    leitai.system(IID_RangeManager).GetLosVisibilityPosition(x, y, player) === "visible",

  /** The orders that were refused on this tick, as [seat, index, reason]. */
  refused: [],
};
