// Paints grass, water and cliffs, on a pen that draws in cells.
import * as art from "@leitai/viewer";
import { type Board, size, terrainOf } from "../world.ts";
import { noise, type Pen } from "./brush.ts";

/** A cell's column and row, and its character in the terrain. */
export type Cell = [col: number, row: number, mark: string];

/** One closed outline, and the corners of the box round it. */
interface Outline {
  path: Path2D;
  from: number[];
  to: number[];
}

/** In CSS pixels a cell. Below it, tufts and ripples would only be speckle. */
const DETAILED = 11;
const STEPS: art.Point[] = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

const layersOf = art.once((board: Board) => {
  const grass = art.cellImage(size(board), (cell) => {
    const [x, y] = [cell % board.cols, Math.floor(cell / board.cols)];
    const light =
      0.6 * smoothNoise(x / 9, y / 9) + 0.3 * smoothNoise(x / 3, y / 3 + 99) + 0.1 * noise(x, y);
    const [red, green, blue] = [52 + 40 * light, 88 + 34 * light, 52 + 8 * light].map(Math.round);
    return ((red << 24) | (green << 16) | (blue << 8) | 0xff) >>> 0;
  });
  return { grass, water: outlines(board, "~", curved), cliffs: outlines(board, "#", jagged) };
});

/** Paints at least these cells, which are a rectangle in row-major order. */
export function paintTerrain(pen: Pen, board: Board, cells: Cell[], scale: number): void {
  const { grass, ...layers } = layersOf(board);
  const [water, cliffs] = [layers.water, layers.cliffs].map((all) => among(all, cells));
  const detail = (mark: string, share: number, color: string, width: number, path: string) => {
    if (scale < DETAILED) return;
    const [piece, all] = [new Path2D(path), new Path2D()];
    const seed = path.length;
    for (const [col, row, its] of cells) {
      if (its !== mark || noise(col + 131 * seed, row) > share) continue;
      all.addPath(piece, {
        e: col + noise(col, row + 7 * seed),
        f: row + noise(row + 3 * seed, col),
      });
    }
    stroke(pen, all, color, width);
  };
  pen.save();
  Object.assign(pen, { imageSmoothingEnabled: true, lineJoin: "round", lineCap: "round" });
  pen.drawImage(grass, 0, 0);
  detail(".", 0.22, "#1f3d1f48", 0.035, "M0 0l-.09 -.13M.04 0v-.18M.08 0l.09 -.12");
  detail(".", 0.14, "#b5d67a38", 0.035, "M0 0l-.05 -.14M.06 0l.06 -.16");
  detail(".", 0.015, "#f2f0dc90", 0.06, "M0 0h.01M.16 .08h.01M.05 .2h.01");
  if (water) {
    stroke(pen, water, "#8f8a5560", 0.95);
    stroke(pen, water, "#a89c6c", 0.5);
    pen.save();
    pen.clip(water);
    Object.assign(pen, { fillStyle: "#1e4a6e" }).fill(water);
    for (const width of [1.7, 1, 0.45]) stroke(pen, water, "#4a93a840", width);
    stroke(pen, water, "#d8f0f0a0", 0.1);
    detail("~", 0.4, "#a5d4ea50", 0.04, "M-.25 0q.12 -.1 .25 0t.25 0");
    pen.restore();
  }
  if (cliffs) {
    const slab = (rise: number, color: string, edge = color) => {
      pen.save();
      pen.translate(0, -rise);
      stroke(pen, cliffs, edge, 0.14);
      Object.assign(pen, { fillStyle: color }).fill(cliffs);
      pen.restore();
    };
    slab(-0.35, "#00000030", "#00000018");
    slab(-0.12, "#3d3934", "#24221f");
    slab(0.06, "#4d4841");
    slab(0.22, "#5c564d");
    slab(0.42, "#78736a", "#8f897c");
    pen.translate(0, -0.42);
    pen.clip(cliffs);
    detail("#", 0.45, "#00000028", 0.045, "M-.3 -.1l.22 .08l.1 .16m-.1 -.16l.3 -.1");
    detail("#", 0.3, "#ffffff20", 0.16, "M-.1 0l.16 -.05l.1 .05");
  }
  pen.restore();
}

/** Joins the outlines that reach these cells, if any do. To stroke all of them would be slow. */
function among(outlines: Outline[], cells: Cell[]): Path2D | undefined {
  const [first, last] = [cells[0], cells[cells.length - 1]];
  const near = outlines.filter(({ from, to }) => {
    return ([0, 1] as const).every(
      (axis) => from[axis] <= last[axis] + 1 && to[axis] >= first[axis],
    );
  });
  const all = new Path2D();
  for (const { path } of near) all.addPath(path);
  return near.length ? all : undefined;
}

function stroke(pen: Pen, path: Path2D, color: string, width: number): void {
  Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke(path);
}

function smoothNoise(x: number, y: number): number {
  const [col, row] = [Math.floor(x), Math.floor(y)];
  const mix = (a: number, b: number, t: number) => a + (b - a) * t * t * (3 - 2 * t);
  const along = (line: number) => mix(noise(col, line), noise(col + 1, line), x - col);
  return mix(along(row), along(row + 1), y - row);
}

/** The outline of each patch of one terrain. A patch at the edge runs on off the board. */
function outlines(board: Board, mark: string, join: typeof curved): Outline[] {
  const [{ cols, rows }, terrain, margin] = [board, terrainOf(board), 2];
  const clamp = (at: number, count: number) => Math.max(0, Math.min(count - 1, at));
  const isIn = (x: number, y: number) => {
    const [col, row] = [clamp(x, cols), clamp(y, rows)];
    return (
      Math.abs(x - col) <= margin &&
      Math.abs(y - row) <= margin &&
      terrain[row * cols + col] === mark
    );
  };
  const [found, walked] = [[] as Outline[], new Set<string>()];
  for (let top = -margin; top < rows + margin; top++) {
    for (let left = -margin; left < cols + margin; left++) {
      if (!isIn(left, top) || isIn(left, top - 1)) continue;
      // Walk along the cells' sides with the patch on the right, and note the middle of each.
      const points: art.Point[] = [];
      for (let [x, y, way] = [left, top, 0]; !walked.has(`${x} ${y} ${way}`); ) {
        walked.add(`${x} ${y} ${way}`);
        const [[dx, dy], [outX, outY]] = [STEPS[way], STEPS[(way + 3) % 4]];
        const reach = 0.45 + 0.2 * noise(x, y);
        points.push([x + 0.5 + outX * reach, y + 0.5 + outY * reach]);
        if (!isIn(x + dx, y + dy)) way = (way + 1) % 4;
        else if (!isIn(x + dx + outX, y + dy + outY)) [x, y] = [x + dx, y + dy];
        else [x, y, way] = [x + dx + outX, y + dy + outY, (way + 3) % 4];
      }
      const [from, to] = [Math.min, Math.max].map((pick) =>
        [0, 1].map((axis) => pick(...points.map((at) => at[axis]))),
      );
      if (points.length) found.push({ path: join(points), from, to });
    }
  }
  return found;
}

function jagged(points: art.Point[]): Path2D {
  const path = new Path2D();
  for (const [i, [x, y]] of points.entries()) {
    path[i ? "lineTo" : "moveTo"](x + (noise(i, 1) - 0.5) * 0.3, y + (noise(i, 2) - 0.5) * 0.3);
  }
  path.closePath();
  return path;
}

function curved(points: art.Point[]): Path2D {
  const path = new Path2D();
  const after = (i: number): art.Point => {
    const [[x, y], [nextX, nextY]] = [points[i], points[(i + 1) % points.length]];
    return [(x + nextX) / 2, (y + nextY) / 2];
  };
  path.moveTo(...after(points.length - 1));
  for (const [i, point] of points.entries()) path.quadraticCurveTo(...point, ...after(i));
  path.closePath();
  return path;
}
