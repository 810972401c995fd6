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

  /**
   * Returns the order that a unit was given, if it has one. The game puts what the unit does on its
   * way, such as a fight, before that order, and aims a gatherer at the store while it has a load.
   * @param {any} ai
   */
  givenOrder: (ai) => {
    const order = ai.GetOrders().pop();
    if (order?.type !== "Gather" || !Engine.QueryInterface(order.data.target, IID_ResourceDropsite))
      return order;
    return { type: order.type, data: { target: order.data.formerTarget } };
  },

  /** The orders that were refused on this tick, as [seat, index, reason]. */
  refused: [],
};
