// Reads what does not change during a match: the terrain, the types, and the resources' places.
{
  // The limits of walking, from the game's pathfinder.xml, and the rim that it keeps closed.
  const MAX_SLOPE = 1;
  const MAX_DEPTH = 2;
  const RIM_CELLS = 3;

  const RESOURCE_TYPES = new Map([
    ["tree", "tree"],
    ["fruit", "berries"],
    ["rock", "rock"],
    ["ore", "ore"],
  ]);

  leitai.terrain = () => {
    const ground = leitai.system(IID_Terrain);
    const side = ground.GetTilesPerSide();
    const water = leitai.system(IID_WaterManager).GetWaterLevel(0, 0);
    /** @type {<T>(length: number, item: (index: number) => T) => T[]} */
    const list = (length, item) => Array.from({ length }, (_, index) => item(index));
    const heights = list(side + 1, (row) =>
      list(side + 1, (col) => ground.GetGroundLevel(col * leitai.cell, row * leitai.cell)),
    );
    /** @type {(row: number, col: number) => string} */
    const cell = (row, col) => {
      const [above, below] = [heights[row], heights[row + 1]];
      const corners = [above[col], above[col + 1], below[col], below[col + 1]];
      const [low, high] = [Math.min(...corners), Math.max(...corners)];
      const [across, down] = [col + 0.5 - side / 2, row + 0.5 - side / 2];
      if (across * across + down * down >= (side / 2 - RIM_CELLS) ** 2) return "#";
      if (water - (low + high) / 2 > MAX_DEPTH) return "~";
      return high - low > MAX_SLOPE * leitai.cell ? "#" : ".";
    };
    return list(side, (row) => list(side, (col) => cell(row, col)).join(""));
  };

  /** @type {(player: number, name: string) => (path: string) => number} */
  const statsOf = (player, name) => {
    const template = Engine.GetTemplate(name);
    return (path) => {
      const value = path.split("/").reduce((node, key) => node?.[key], template);
      return ApplyValueModificationsToTemplate(path, Number(value ?? 0), player, template);
    };
  };

  /** @type {(player: number, name: string) => Record<string, number>} */
  leitai.cost = (player, name) => {
    const stat = statsOf(player, name);
    /** @type {Record<string, number>} */
    const cost = {};
    for (const good of leitai.goods) cost[good] = Math.round(stat(`Cost/Resources/${good}`));
    return cost;
  };

  /**
   * All seats are of one civilisation, so player 1's numbers are everyone's.
   * @param {string} name
   */
  leitai.describeType = (name) => {
    const template = Engine.GetTemplate(name);
    const stat = statsOf(1, name);
    const attack = template.Attack?.Ranged ? "Attack/Ranged" : "Attack/Melee";
    const damage = ["Hack", "Pierce", "Crush"].map((kind) => stat(`${attack}/Damage/${kind}`));
    const shape = template.Obstruction.Static;
    /** @param {number} value */
    const whole = (value) => Math.round(value) || undefined;
    return {
      cost: leitai.cost(1, name),
      ticks: whole(stat("Cost/BuildTime") * 5),
      hp: whole(stat("Health/Max")),
      sight: Math.round(stat("Vision/Range")),
      pop: whole(stat("Cost/Population")),
      houses: whole(stat("Population/Bonus")),
      speed: whole(stat("UnitMotion/WalkSpeed")),
      damage: whole(damage.reduce((sum, each) => sum + each)),
      range: whole(stat(`${attack}/MaxRange`)),
      cooldown: whole(stat(`${attack}/RepeatTime`) / 200),
      size: shape && [Math.ceil(shape["@width"]), Math.ceil(shape["@depth"])],
      stores: template.ResourceDropsite?.Types.split(" "),
    };
  };

  /**
   * Returns nothing for an entity that is not a tree, a bush or a mine.
   * @param {number} entity
   */
  leitai.describeResource = (entity) => {
    const supply = Engine.QueryInterface(entity, IID_ResourceSupply);
    const type = RESOURCE_TYPES.get(supply?.GetType().specific);
    if (!type) return undefined;
    const name = leitai.system(IID_TemplateManager).GetCurrentTemplateName(entity);
    const shape = Engine.GetTemplate(name).Obstruction?.Static;
    const size = shape ? Math.ceil(Math.max(shape["@width"], shape["@depth"])) : 1;
    const { x, y } = Engine.QueryInterface(entity, IID_Position).GetPosition2D();
    const amount = Math.ceil(supply.GetCurrentAmount());
    return { entity, type, x: Math.round(x), y: Math.round(y), size, amount };
  };
}
