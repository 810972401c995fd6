// Leads units along the routes of routes.js, and keeps them from following what they cannot see.
{
  /** A unit turns to its next waypoint when it is this near to one, so that it never slows down. */
  const LOOKAHEAD = 16;

  /** @param {number} entity */
  leitai.placeOf = (entity) => Engine.QueryInterface(entity, IID_Position).GetPosition2D();

  /**
   * Replaces the unit's orders by walks, of the game's `type`, that end `short` of the goal. Returns
   * whether it did: then the order that follows must be queued.
   * @type {(entity: number, goal: object, type: string, data: object, short?: number) => boolean}
   */
  leitai.approach = (entity, goal, type, data, short = 0) => {
    const from = leitai.placeOf(entity);
    const waypoints = leitai.route(from, goal);
    while (waypoints.length && leitai.distance(waypoints[waypoints.length - 1], goal) < short)
      waypoints.pop();
    while (waypoints.length && leitai.distance(waypoints[0], from) < LOOKAHEAD) waypoints.shift();
    const ai = Engine.QueryInterface(entity, IID_UnitAI);
    for (const [index, { x, y }] of waypoints.entries())
      ai.AddOrder(type, { ...data, x, z: y, force: true, isWaypoint: true }, index > 0);
    return waypoints.length > 0;
  };

  /** @type {(entity: number, goal: {x: number, y: number}, allowCapture: boolean) => void} */
  leitai.attackMove = (entity, goal, allowCapture) => {
    const queued = leitai.approach(entity, goal, "WalkAndFight", { allowCapture });
    const ai = Engine.QueryInterface(entity, IID_UnitAI);
    ai.WalkAndFight(goal.x, goal.y, undefined, allowCapture, queued);
  };

  /** The units of the last snapshot and of the one before it, by entity. */
  let [now, before] = [new Map(), new Map()];
  /** @type {number[]} */
  let toRemove = [];

  /** @type {(units: any[], fallen: number[]) => void} */
  leitai.remember = (units, fallen) => {
    [now, before] = [new Map(units.map((unit) => [unit.entity, unit])), now];
    toRemove = fallen;
  };

  /** @type {(unit: any, ai: any) => void} */
  const steer = (unit, ai) => {
    const orders = ai.GetOrders();
    if (!orders.length) return;
    const [current, last] = [orders[0], orders[orders.length - 1]];
    /** @type {(units: Map<number, any>, order: any) => number} */
    const sees = (units, { data }) => units.get(data.target)?.seenBy & (1 << unit.owner);

    // The game would go on chasing for up to a second. If it sees its target die, it picks another.
    /** @param {any} order */
    const hasLost = (order) =>
      order.type === "Attack" &&
      !sees(now, order) &&
      (order !== current || now.has(order.data.target));

    if (hasLost(last) && sees(before, last)) {
      const { x, y } = before.get(last.data.target);
      leitai.attackMove(unit.entity, { x, y }, last.data.allowCapture ?? true);
    } else if (hasLost(current)) {
      if (current === last) ai.Stop(false);
      else ai.FinishOrder();
    } else if (current.data?.isWaypoint && current !== last) {
      const [near, next] = orders
        .slice(0, 2)
        .map((/** @type {any} */ { data }) => leitai.distance(unit, { x: data.x, y: data.z }));
      // A fight may have taken it past the waypoint.
      if (near < LOOKAHEAD || next < near) ai.FinishOrder();
    }
  };

  // The adapter sends this command first in each turn. Only then is it safe to act on a snapshot.
  g_Commands["leitai-turn"] = () => {
    for (const entity of toRemove) Engine.DestroyEntity(entity);
    if (toRemove.length) Engine.FlushDestroyedEntities();
    for (const unit of now.values()) {
      const ai = Engine.QueryInterface(unit.entity, IID_UnitAI);
      if (ai) steer(unit, ai);
    }
  };
}
