// Sets up the match, once the game has made its map.
{
  /** @type {(template: string, placed: any) => void} */
  const place = (template, { x, y, owner, hp }) => {
    const entity = Engine.AddEntity(template);
    Engine.QueryInterface(entity, IID_Position).JumpTo(x, y);
    Engine.QueryInterface(entity, IID_Ownership).SetOwner(owner === null ? 0 : owner + 1);
    if (hp !== null) Engine.QueryInterface(entity, IID_Health).SetHitpoints(hp);
  };

  /** Lists the resources, and removes nature's other things: animals, ruins and treasure. */
  const keepOnlyResources = () => {
    const resources = [];
    for (const entity of leitai.system(IID_RangeManager).GetEntitiesByPlayer(0)) {
      const resource = leitai.describeResource(entity);
      if (resource) resources.push(resource);
      else Engine.DestroyEntity(entity);
    }
    Engine.FlushDestroyedEntities();
    return resources;
  };

  /** @param {any} settings */
  leitai.start = (settings) => {
    /** @type {Record<string, string>} */
    const templates = { ...settings.units, ...settings.buildings };
    leitai.names = new Map(Object.entries(templates).map(([name, template]) => [template, name]));
    leitai.buildings = settings.buildings;
    leitai.seats = settings.fog.length;
    leitai.separateChance(settings.key);

    for (const placed of settings.placed)
      place(templates[placed.type] ?? settings.resources[placed.type], placed);
    // Views give no angles, so every building stands square to the map.
    for (const entity of Engine.GetEntitiesWithInterface(IID_BuildRestrictions))
      Engine.QueryInterface(entity, IID_Position).SetYRotation(0);
    for (let seat = 0; seat < leitai.seats; seat++) {
      const player = QueryPlayerIDInterface(seat + 1);
      player.SetCheatsEnabled(false);
      if (settings.stocks[seat]) player.SetResourceCounts(settings.stocks[seat]);
      if (!settings.fog[seat]) leitai.system(IID_RangeManager).SetLosRevealAll(seat + 1, true);
    }
    const resources = keepOnlyResources();
    leitai.resources = new Map(resources.map(({ entity }) => [entity, {}]));
    leitai.system(IID_Pathfinder).UpdateGrid();

    // The game answers each step with this method's result, which is far larger and slower.
    leitai.system(IID_AIInterface).GetFullRepresentation = leitai.snapshot;
    // Only the game's own AI reads this copy of a unit's orders, made anew for each waypoint.
    UnitAI.prototype.GetOrderData = () => [];

    const types = Object.entries(templates).map(([name, it]) => [name, leitai.describeType(it)]);
    const terrain = leitai.terrain();
    leitai.route = leitai.planner(terrain);
    return {
      terrain,
      types: Object.fromEntries(types),
      resources,
      snapshot: leitai.snapshot(),
    };
  };
}
