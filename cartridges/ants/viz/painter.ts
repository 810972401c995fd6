// Draws an Ants frame, or one seat's view, for the viewer.
import * as art from "@leitai/viewer";
import type { Board, Cell, Frame, View } from "./frame.ts";
import { input } from "./input.ts";
import {
  between,
  centre,
  drawColony,
  drawFood,
  drawHill,
  groundImage,
  hillRadius,
  isAt,
  ring,
  size,
} from "./pieces.ts";

type Scene = art.Scene<Board, Frame, View>;
type Pen = CanvasRenderingContext2D;

/** What is to be drawn: of a frame, or of a view. A hill's third number is its seat. */
interface Shown {
  ground: OffscreenCanvas[];
  ants: { at: Cell; seat: number; id?: number }[];
  food: Cell[];
  hills: Cell[];
}

const MOVES: Record<string, art.Point> = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };

const wholeGround = art.once((board: Board) => {
  return groundImage(board, board.water ?? [0, board.rows * board.cols]);
});

const ofFrame = art.once((frame: Frame, board: Board): Shown => {
  const ants = frame.seats.flatMap(({ ants }, seat) => ants.map((at) => ({ at, seat, id: at[2] })));
  return { ground: [wholeGround(board)], ants, food: frame.food, hills: frame.hills };
});

const ofView = art.once((view: View, seat: number, { board, frame }: Scene): Shown => {
  const seatOf = (owner = 0) => (seat + owner) % board.players;
  const ids = new Map(ofFrame(frame, board).ants.map(({ at, id }) => [`${at[0]} ${at[1]}`, id]));
  const fog = art.fogImage(size(board), view.vis.rle, frame.seats[seat].explored);
  return {
    ground: [groundImage(board, view.water.rle), fog],
    ants: [...view.mine, ...view.foes].map((at) => {
      return { at, seat: seatOf(at[2]), id: ids.get(`${at[0]} ${at[1]}`) };
    }),
    food: view.food,
    hills: view.hills.map(([row, col, owner]) => [row, col, seatOf(owner)]),
  };
});

const placesById = art.once((frame: Frame) => {
  const living = frame.seats.flatMap(({ ants }) => ants.map((at) => [at[2], at] as const));
  return new Map([...living, ...frame.deaths.map(({ ant, at }) => [ant.id, at] as const)]);
});

function shown(scene: Scene): Shown {
  const { eye, frame, board } = scene;
  return eye ? ofView(eye.view, eye.seat, scene) : ofFrame(frame, board);
}

function drawHills(pen: Pen, { board, eye, scale }: Scene, hills: Cell[]): void {
  const radius = hillRadius(scale);
  for (const [number, hill] of (eye ? [] : (board.hills ?? [])).entries()) {
    if (hills.some((each) => isAt(each, hill))) continue;
    ring(pen, centre(hill), radius, "#ffffff40", radius / 6);
    const owner = hill[2] ?? number % board.players;
    art.cross(pen, centre(hill), radius / 2, `${art.seatColor(owner)}90`);
  }
  for (const hill of hills) drawHill(pen, hill, hill[2], scale);
}

function drawAnts(pen: Pen, { board, earlier, progress, scale }: Scene, ants: Shown["ants"]): void {
  const before = progress < 1 && earlier[0] ? placesById(earlier[0]) : undefined;
  for (let seat = 0; seat < board.players; seat++) {
    const points = ants
      .filter((ant) => ant.seat === seat)
      .map(({ at, id }) => between(board, at, before?.get(id ?? -1) ?? at, 1 - progress));
    drawColony(pen, points, seat, scale);
  }
}

function drawEvents(pen: Pen, { board, frame, earlier, scale }: Scene): void {
  for (const [age, { deaths, razes }] of [frame, ...earlier].entries()) {
    pen.globalAlpha = 1 / (1 + 1.5 * age);
    for (const { ant, at, by } of deaths) {
      for (const killer of age ? [] : by) {
        const from = between(board, at, placesById(frame).get(killer.id) ?? at, 1);
        art.line(pen, [from, centre(at)], art.seatColor(killer.seat), Math.max(0.1, 1 / scale));
      }
      art.cross(pen, centre(at), Math.max(0.35, 2 / scale), art.seatColor(ant.seat));
    }
    for (const { at, by } of razes) ring(pen, centre(at), 2 + age, art.seatColor(by.seat), 0.3);
  }
}

function drawAction(pen: Pen, mine: Cell[], action: unknown): void {
  for (const [number, move] of Array.isArray(action) ? action.entries() : []) {
    if (!mine[number] || typeof move !== "string" || !Object.hasOwn(MOVES, move)) continue;
    const [[x, y], [dx, dy]] = [centre(mine[number]), MOVES[move]];
    const at = (ahead: number, aside: number): art.Point => {
      return [x + dx * ahead + dy * aside, y + dy * ahead + dx * aside];
    };
    art.line(pen, [at(0.55, -0.22), at(0.8, 0), at(0.55, 0.22)], "#fff", 0.1);
  }
}

export default {
  legend: "A ring is a hill, + is food, and ✕ is a death, with a line from each killer.",
  size,
  input,
  place: (at, board, from = at) => between(board, [...from], [...at], 1),

  draw(pen, scene) {
    const { ground, ants, food, hills } = shown(scene);
    for (const image of ground) pen.drawImage(image, 0, 0);
    drawFood(pen, food);
    drawHills(pen, scene, hills);
    drawAnts(pen, scene, ants);
    if (scene.eye) drawAction(pen, scene.eye.view.mine, scene.eye.action);
    else drawEvents(pen, scene);
  },

  describe([x, y], scene) {
    const cell: Cell = [Math.floor(y), Math.floor(x)];
    if (x < 0 || y < 0 || x >= scene.board.cols || y >= scene.board.rows) return undefined;
    const { ants, food, hills } = shown(scene);
    return [
      `[${cell.join(", ")}]`,
      ...ants.filter(({ at }) => isAt(at, cell)).map(({ seat }) => `an ant of seat ${seat}`),
      ...hills.filter((at) => isAt(at, cell)).map((hill) => `a hill of seat ${hill[2]}`),
      ...food.filter((at) => isAt(at, cell)).map(() => "food"),
    ].join("  ");
  },

  focus({ frame, eye }) {
    const own = frame.deaths.find(({ ant }) => ant.seat === eye?.seat);
    const event = eye ? own : (frame.razes[0] ?? frame.deaths[0]);
    return event && centre(event.at);
  },

  measures: ({ seats }) => ({
    ants: seats.map((seat) => seat.ants.length),
    points: seats.map((seat) => seat.score),
    hive: seats.map((seat) => seat.hive),
  }),

  happenings({ deaths, razes }) {
    const counts = { battle: deaths.filter((each) => each.cause === "battle"), raze: razes };
    return (["battle", "raze"] as const)
      .map((kind) => ({ kind, weight: counts[kind].length }))
      .filter((each) => each.weight);
  },
} satisfies art.Painter<Board, Frame, View>;
