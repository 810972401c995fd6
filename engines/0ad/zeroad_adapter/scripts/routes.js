// Plans long walks on the terrain, which is public. The game's pathfinder knows every building, so
// a path that it found across the map would bend round those that the seat has never seen.
{
  /** The distance between waypoints, in metres. */
  const SPACING = 12;

  /** @typedef {{x: number, y: number}} Point */

  /** @type {(from: Point, to: Point) => number} */
  const distance = (from, to) => Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);

  /** @type {(from: Point, to: Point, share: number) => Point} */
  const between = (from, to, share) => ({
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
  });

  /** @param {Point[]} corners */
  const subdivide = (corners) => {
    const points = [corners[0]];
    for (let index = 1; index < corners.length; index++) {
      const [one, other] = [corners[index - 1], corners[index]];
      const count = Math.ceil(distance(one, other) / SPACING);
      for (let step = 1; step <= count; step++) points.push(between(one, other, step / count));
    }
    return points;
  };

  /**
   * Returns a function that lists the waypoints between two points, without either of them.
   * @param {string[]} terrain
   */
  leitai.planner = (terrain) => {
    const [side, metres] = [terrain.length, leitai.cell];
    const isLand = Uint8Array.from(terrain.join(""), (cell) => Number(cell === "."));
    const previous = new Int32Array(side * side);
    const queue = new Int32Array(side * side);
    const steps = [1, -1, side, -side];

    /** @type {(x: number, y: number) => number} */
    const cellAt = (x, y) => ((y / metres) | 0) * side + ((x / metres) | 0);

    /** @param {number} cell */
    const centreOf = (cell) => ({
      x: ((cell % side) + 0.5) * metres,
      y: (Math.floor(cell / side) + 0.5) * metres,
    });

    /** @type {(from: Point, to: Point) => boolean} */
    const isClear = (from, to) => {
      const count = Math.ceil((2 * distance(from, to)) / metres);
      const across = (to.x - from.x) / count;
      const down = (to.y - from.y) / count;
      for (let step = 1; step < count; step++)
        if (!isLand[cellAt(from.x + step * across, from.y + step * down)]) return false;
      return true;
    };

    /**
     * Searches breadth first, for the way to the reachable cell that is nearest to the goal.
     * @type {(from: Point, to: Point) => Point[]}
     */
    const search = (from, to) => {
      const start = cellAt(from.x, from.y);
      const [goalRow, goalCol] = [(to.y / metres) | 0, (to.x / metres) | 0];
      let [nearest, least, length] = [start, 2 * side * side, 1];
      previous.fill(-1);
      previous[start] = start;
      queue[0] = start;
      for (let index = 0; index < length && least > 0; index++) {
        const cell = queue[index];
        const down = ((cell / side) | 0) - goalRow;
        const across = (cell % side) - goalCol;
        if (down * down + across * across < least) {
          nearest = cell;
          least = down * down + across * across;
        }
        // The rim is never land, so no step leaves the grid.
        for (let way = 0; way < steps.length; way++) {
          const next = cell + steps[way];
          if (!isLand[next] || previous[next] >= 0) continue;
          previous[next] = cell;
          queue[length++] = next;
        }
      }
      const path = [];
      for (let cell = nearest; cell !== start; cell = previous[cell]) path.push(centreOf(cell));
      return path.reverse();
    };

    /**
     * Keeps only the corners that a straight line cannot cut.
     * @param {Point[]} path
     */
    const straighten = (path) => {
      const corners = [path[0]];
      for (let index = 0; index < path.length - 1; ) {
        let furthest = path.length - 1;
        while (furthest > index + 1 && !isClear(path[index], path[furthest])) furthest--;
        corners.push(path[furthest]);
        index = furthest;
      }
      return corners;
    };

    /** @type {(from: Point, to: Point) => Point[]} */
    return (from, to) => {
      if (distance(from, to) <= 2 * SPACING) return [];
      let corners = [from, to];
      if (!isClear(from, to)) {
        // A pass from each end, since one leaves its corners beyond what they go round.
        const back = subdivide(straighten([from, ...search(from, to)])).reverse();
        corners = straighten(back).reverse();
      }
      const waypoints = subdivide(corners).slice(1);
      return waypoints.filter((point) => distance(point, to) > SPACING / 2);
    };
  };

  leitai.distance = distance;
}
