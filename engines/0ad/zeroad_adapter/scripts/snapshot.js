// Reports the state after each tick, in the form that snapshot.py reads. It must change nothing
// in the simulation: between turns, other threads are finding paths through it.
{
  /** The command that each of the game's orders is shown as. Others are shown as idleness. */
  const COMMANDS = new Map([
    ["Walk", "move"],
    ["WalkAndFight", "attack"],
    ["Attack", "attack"],
    ["Gather", "gather"],
    ["GatherNearPosition", "gather"],
    ["ReturnResource", "gather"],
    ["DropAtNearestDropSite", "gather"],
    ["Repair", "repair"],
    ["Flee", "flee"],
  ]);

  /**
   * Rounds up, but not for an error of floating point, such as that of 3000 * 1.1.
   * @param {number} value
   */
  const roundUp = (value) => Math.ceil(value * (1 - 1e-9));

  /** @param {number} share */
  const percent = (share) => Math.floor(100 * share);

  /**
   * Returns our name for a template, at any rank and finished or not. Other templates have none,
   * such as those of the stand-ins that the game shows in the fog for what was last seen there.
   * @param {string} template
   */
  const typeOf = (template) =>
    leitai.names.get(template.replace(/^foundation\|/, "").replace(/_[ae]$/, "_b"));

  /** @type {Map<number, {type: string, rank: number, outline?: number[][]} | null>} */
  const kinds = new Map();

  /** @param {number} entity */
  const kindOf = (entity) => {
    if (!kinds.has(entity)) {
      const template = leitai.system(IID_TemplateManager).GetCurrentTemplateName(entity);
      const type = typeOf(template);
      const rank = ["_a", "_e"].indexOf(template.slice(-2)) + 2;
      kinds.set(entity, type ? { type, rank } : null);
    }
    return kinds.get(entity);
  };

  /** @type {(ranges: any, entity: number) => number} */
  const seenBy = (ranges, entity) => {
    let seats = 0;
    for (let seat = 0; seat < leitai.seats; seat++)
      if (ranges.GetLosVisibility(entity, seat + 1) === "visible") seats |= 1 << seat;
    return seats;
  };

  /** @param {any} ai */
  const orderOf = (ai) => {
    const { type, data } = leitai.givenOrder(ai) ?? {};
    const command = COMMANDS.get(type);
    if (!command) return undefined;
    if (type.startsWith("Walk"))
      return { do: command, x: Math.round(data.x), y: Math.round(data.z) };
    const isAimed = type === "Attack" || type === "Gather" || type === "Repair";
    return { do: command, target: isAimed ? data.target : undefined };
  };

  /** @type {(unit: any, entity: number) => void} */
  const addBuilding = (unit, entity) => {
    const foundation = Engine.QueryInterface(entity, IID_Foundation);
    if (foundation) {
      unit.public = { unfinished: true };
      unit.private = { progress: foundation.GetBuildPercentage() };
      return;
    }
    const capturable = Engine.QueryInterface(entity, IID_Capturable);
    if (capturable) {
      const held = capturable.GetCapturePoints()[unit.owner + 1];
      const control = roundUp((100 * held) / capturable.GetMaxCapturePoints());
      if (control < 100) unit.public = { control };
    }
    /** @type {any[]} */
    const queue = Engine.QueryInterface(entity, IID_ProductionQueue)?.GetQueue() ?? [];
    if (queue.length) {
      const codes = queue.map((item) => typeOf(item.unitTemplate));
      unit.private = { queue: codes, progress: percent(queue[0].progress) };
    }
  };

  /** @type {(ranges: any, entity: number, owner: number, kind: any) => any} */
  const describeUnit = (ranges, entity, owner, kind) => {
    const { type, rank } = kind;
    const { x, y } = Engine.QueryInterface(entity, IID_Position).GetPosition2D();
    const health = Engine.QueryInterface(entity, IID_Health);
    /** @type {any} */
    const unit = {
      entity,
      type,
      owner,
      x: Math.round(x),
      y: Math.round(y),
      hp: roundUp(health.GetHitpoints()),
      hpMax: roundUp(health.GetMaxHitpoints()),
      seenBy: seenBy(ranges, entity) | (1 << owner),
    };
    const ai = Engine.QueryInterface(entity, IID_UnitAI);
    if (!ai) {
      // The game shows a building only if its centre is in sight, but its edge can block a site.
      if (!kind.outline) kind.outline = leitai.outline(leitai.buildings[type], x, y);
      for (let seat = 0; seat < leitai.seats; seat++) {
        const sees = (/** @type {number[]} */ point) => leitai.seesPoint(seat + 1, point);
        if (!(unit.seenBy & (1 << seat)) && kind.outline.some(sees)) unit.seenBy |= 1 << seat;
      }
      addBuilding(unit, entity);
      return unit;
    }
    unit.order = orderOf(ai);
    if (rank > 1) unit.public = { rank };
    const [load] = Engine.QueryInterface(entity, IID_ResourceGatherer).GetCarryingStatus();
    if (load?.amount) unit.private = { load: { [load.type]: Math.floor(load.amount) } };
    return unit;
  };

  /** @type {(player: number) => number[]} */
  const ownedBy = (player) =>
    leitai.system(IID_RangeManager).GetEntitiesByPlayer(player).filter(kindOf);

  /** @param {number} entity */
  const keepsSeatIn = (entity) => {
    const type = kindOf(entity)?.type ?? "";
    const isBuilding = type in leitai.buildings && type !== "field";
    return isBuilding && !Engine.QueryInterface(entity, IID_Foundation);
  };

  /** Returns the buildings that have decayed to no owner. */
  const ownerless = () =>
    Engine.GetEntitiesWithInterface(IID_Capturable).filter(
      (/** @type {number} */ entity) =>
        kindOf(entity) && Engine.QueryInterface(entity, IID_Ownership).GetOwner() === 0,
    );

  /** @param {any} ranges */
  const changedResources = (ranges) => {
    const changed = [];
    for (const [entity, last] of leitai.resources) {
      const supply = Engine.QueryInterface(entity, IID_ResourceSupply);
      const amount = supply ? Math.max(1, Math.ceil(supply.GetCurrentAmount())) : 0;
      const seats = supply ? seenBy(ranges, entity) : 0;
      if (amount === last.amount && seats === last.seats) continue;
      changed.push([entity, amount, seats]);
      if (supply) leitai.resources.set(entity, { amount, seats });
      else leitai.resources.delete(entity);
    }
    return changed;
  };

  /** @param {number} player */
  const stockOf = (player) => {
    const it = QueryPlayerIDInterface(player);
    const counts = it.GetResourceCounts();
    /** @type {Record<string, unknown>} */
    const res = {};
    for (const good of leitai.goods) res[good] = Math.floor(counts[good]);
    res.pop = [it.GetPopulationCount(), it.GetPopulationLimit()];
    return res;
  };

  leitai.snapshot = () => {
    const ranges = leitai.system(IID_RangeManager);
    const res = [];
    const units = [];
    const fallen = ownerless();
    for (let seat = 0; seat < leitai.seats; seat++) {
      res.push(stockOf(seat + 1));
      const owned = ownedBy(seat + 1);
      if (!owned.some(keepsSeatIn)) fallen.push(...owned);
      else
        for (const entity of owned) units.push(describeUnit(ranges, entity, seat, kindOf(entity)));
    }
    leitai.remember(units, fallen);

    // No screen empties the game's lists of events, so they would grow for ever.
    const gui = leitai.system(IID_GuiInterface);
    const renamed = [];
    for (const { entity, newentity } of gui.GetRenamedEntities(-1))
      if (!Engine.QueryInterface(newentity, IID_Mirage)) renamed.push([entity, newentity]);
    gui.ClearRenamedEntities();
    gui.GetNotifications();

    const refused = leitai.refused.splice(0);
    return { res, units, resources: changedResources(ranges), renamed, refused };
  };
}
