// Carries out the commands of orders.py through the game's own, and records those that it refuses.
{
  /** @type {(player: number, command: Command, type: string, fields?: object) => undefined} */
  const give = (player, command, type, fields) => {
    ProcessCommand(player, { type, entities: [command.entity], queued: false, ...fields });
  };

  /** @type {(player: number, template: string) => string | undefined} */
  const shortage = (player, template) => {
    const cost = leitai.cost(player, template);
    const stock = QueryPlayerIDInterface(player).GetResourceCounts();
    const lacking = leitai.goods.find((/** @type {string} */ good) => stock[good] < cost[good]);
    return lacking && `NO_${lacking.toUpperCase()}`;
  };

  /**
   * Sight is checked first, so that no other answer tells of ground that the seat cannot see.
   * @type {(player: number, command: Command) => string | undefined}
   */
  const siteFault = (player, { template, x, y }) => {
    const shape = Engine.GetTemplate(template).Obstruction.Static;
    const side = leitai.system(IID_Terrain).GetMapSize();
    for (const across of [-0.5, 0, 0.5]) {
      for (const down of [-0.5, 0, 0.5]) {
        const point = [x + across * shape["@width"], y + down * shape["@depth"]];
        if (point.some((value) => value < 0 || value >= side)) return "OFF_BOARD";
        if (
          leitai.system(IID_RangeManager).GetLosVisibilityPosition(...point, player) !== "visible"
        )
          return "SITE_UNSEEN";
      }
    }
    const territory = leitai.system(IID_TerritoryManager);
    if (territory.GetOwner(x, y) !== player || territory.IsTerritoryBlinking(x, y))
      return "OUTSIDE_TERRITORY";

    const preview = Engine.AddLocalEntity(`preview|${template}`);
    const position = Engine.QueryInterface(preview, IID_Position);
    position.JumpTo(x, y);
    position.SetYRotation(0);
    Engine.QueryInterface(preview, IID_Ownership).SetOwner(player);
    const rules = Engine.QueryInterface(preview, IID_BuildRestrictions);
    const isFree = rules.CheckPlacement().success;
    const limits = QueryPlayerIDInterface(player, IID_EntityLimits);
    const isAllowed = limits.AllowedToBuild(rules.GetCategory());
    position.MoveOutOfWorld();
    Engine.DestroyEntity(preview);
    if (!isFree) return "SITE_BLOCKED";
    return isAllowed ? undefined : "AT_LIMIT";
  };

  /**
   * Each returns the reason if it refuses.
   * @type {Record<string, (player: number, command: Command) => string | undefined>}
   */
  const verbs = {
    move: (player, it) => give(player, it, "walk", { x: it.x, z: it.y }),
    stop: (player, it) => give(player, it, "stop"),
    advance: (player, it) =>
      give(player, it, "attack-walk", { x: it.x, z: it.y, allowCapture: !!it.capture }),
    attack: (player, it) =>
      Engine.QueryInterface(it.entity, IID_UnitAI).CanAttack(it.target)
        ? give(player, it, "attack", { target: it.target, allowCapture: !!it.capture })
        : "WRONG_TARGET",
    gather: (player, it) => give(player, it, "gather", { target: it.target }),
    repair: (player, it) => give(player, it, "repair", { target: it.target, autocontinue: false }),
    build: (player, it) =>
      shortage(player, it.template) ??
      siteFault(player, it) ??
      give(player, it, "construct", {
        template: it.template,
        x: it.x,
        z: it.y,
        angle: 0,
        autorepair: true,
        autocontinue: false,
      }),
    train: (player, it) => {
      const queue = Engine.QueryInterface(it.entity, IID_ProductionQueue);
      if (queue.GetQueue().length >= queue.MaxQueueSize) return "AT_LIMIT";
      return (
        shortage(player, it.template) ??
        give(player, it, "train", { template: it.template, count: 1 })
      );
    },
  };

  /** @type {(player: number, command: Command) => void} */
  g_Commands.leitai = (player, command) => {
    const reason = verbs[command.verb](player, command);
    if (reason) leitai.refused.push([player - 1, command.index, reason]);
  };
}
