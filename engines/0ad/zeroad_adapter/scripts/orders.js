// Carries out the commands of orders.py through the game's own, and records those that it refuses.
{
  /** @type {(player: number, command: Command, type: string, fields?: object) => undefined} */
  const give = (player, command, type, fields) => {
    ProcessCommand(player, { type, entities: [command.entity], queued: false, ...fields });
  };

  /**
   * Says whether the unit has that order already. To give it again would plan its route afresh.
   * @type {(command: Command, type: string, fields: Record<string, unknown>) => boolean}
   */
  const hasOrder = ({ entity }, type, fields) => {
    const last = leitai.givenOrder(Engine.QueryInterface(entity, IID_UnitAI));
    return (
      last?.type === type && Object.keys(fields).every((key) => last.data[key] === fields[key])
    );
  };

  /**
   * Sends the unit to where it can see the goal, and has it carry out a command from there.
   * @type {(player: number, command: Command, goal: object, type: string, fields: object) => undefined}
   */
  const giveNear = (player, command, goal, type, fields) => {
    const sight = Engine.QueryInterface(command.entity, IID_Vision).GetRange();
    const queued = leitai.approach(command.entity, goal, "Walk", {}, 0.6 * sight);
    give(player, command, type, { ...fields, queued });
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
    const side = leitai.system(IID_Terrain).GetMapSize();
    const points = leitai.outline(template, x, y);
    if (points.flat().some((/** @type {number} */ value) => value < 0 || value >= side))
      return "OFF_BOARD";
    if (!points.every((/** @type {number[]} */ point) => leitai.seesPoint(player, point)))
      return "SITE_UNSEEN";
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
    move: (player, it) => {
      if (hasOrder(it, "Walk", { x: it.x, z: it.y })) return;
      const queued = leitai.approach(it.entity, it, "Walk", {});
      give(player, it, "walk", { x: it.x, z: it.y, queued });
    },
    stop: (player, it) => give(player, it, "stop"),
    advance: (_, it) => {
      const allowCapture = !!it.capture;
      if (!hasOrder(it, "WalkAndFight", { x: it.x, z: it.y, allowCapture }))
        leitai.attackMove(it.entity, it, allowCapture);
    },
    attack: (player, it) => {
      if (!Engine.QueryInterface(it.entity, IID_UnitAI).CanAttack(it.target)) return "WRONG_TARGET";
      const fields = { target: it.target, allowCapture: !!it.capture };
      if (!hasOrder(it, "Attack", { ...fields, force: true }))
        giveNear(player, it, leitai.placeOf(it.target), "attack", fields);
    },
    gather: (player, it) => {
      const fields = { target: it.target };
      if (!hasOrder(it, "Gather", fields))
        giveNear(player, it, leitai.placeOf(it.target), "gather", fields);
    },
    repair: (player, it) => {
      const fields = { target: it.target, autocontinue: false };
      if (!hasOrder(it, "Repair", fields))
        giveNear(player, it, leitai.placeOf(it.target), "repair", fields);
    },
    build: (player, it) =>
      shortage(player, it.template) ??
      siteFault(player, it) ??
      giveNear(player, it, it, "construct", {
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
