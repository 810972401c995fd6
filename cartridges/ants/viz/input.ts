// Lets a person play Ants: select ants, and send them to a cell.
import * as art from "@leitai/viewer";
import { type Ant, Colony } from "./colony.ts";
import type { Board, View } from "./frame.ts";
import { KnownMap } from "./known_map.ts";
import {
  between,
  centre,
  drawColony,
  drawFood,
  drawHill,
  groundImage,
  ring,
  size,
} from "./pieces.ts";

/** The cells that the camera starts with, across. */
const SPAN = 40;
/** How near a click must be to an ant, in pixels, if its cell is smaller than that. */
const REACH = { mouse: 8, touch: 18 };
const HELP = `Click an ant, or drag a box round several. Shift adds to the selection.
Then click a cell, with either button: they walk there, and stay. To send them to a cell that one of \
your ants is on, use the right button or a long press.
Idle ants, which have no order, gather food and explore, unless you turn Auto-forage off. They do not avoid fights.
Walk onto an enemy's hill to raze it, and keep enemies off your own.`;

export function input(seat: art.Seat<View>): art.Input<View> {
  const { me, players } = seat.start;
  const board: Board = { rows: seat.view.size[0], cols: seat.view.size[1], players };
  const map = new KnownMap(board);
  const colony = new Colony(map);
  let pixelsPerCell = 1;

  const seatOf = (owner = 0) => (me + owner) % players;
  const pointOf = (cell: number) => centre(map.cellAt(cell));
  const cellUnder = ([x, y]: art.Point) => map.indexOf([Math.floor(y), Math.floor(x)]);
  const selected = () => colony.ants.filter((ant) => ant.isSelected);
  const ground = art.once((view: View) => {
    const shade = (cell: number) => (map.lastSeen[cell] ? 0x080a0e70 : 0x080a0ee8);
    const fog = art.cellImage(size(board), (cell) => (map.visible[cell] ? 0 : shade(cell)));
    return [groundImage(board, view.water.rle), fog];
  });

  function select(isChosen: (ant: Ant) => boolean, adds = false): void {
    for (const ant of colony.ants) ant.isSelected = isChosen(ant) || (adds && ant.isSelected);
  }

  function order(goalOf: (ant: Ant) => number | undefined): void {
    for (const ant of selected()) [ant.goal, ant.blockedAt] = [goalOf(ant), undefined];
  }

  function antNear([x, y]: art.Point, pixels: number): Ant | undefined {
    const away = (ant: Ant) =>
      Math.max(...pointOf(ant.cell).map((it, axis) => Math.abs(it - [x, y][axis])));
    const near = colony.ants.filter((ant) => away(ant) <= Math.max(0.5, pixels / pixelsPerCell));
    return near.sort((a, b) => away(a) - away(b))[0];
  }

  function drawOwn(pen: CanvasRenderingContext2D, { scale, progress }: art.InputScene): void {
    const placeOf = ({ cell, from }: Ant) =>
      between(board, map.cellAt(cell), map.cellAt(from), 1 - progress);
    for (const ant of colony.ants) {
      if (ant.goal === undefined) continue;
      const to = between(board, map.cellAt(ant.cell), map.cellAt(ant.goal), 1);
      art.line(pen, [placeOf(ant), to], ant.isSelected ? "#ffffff90" : "#ffffff30", 1 / scale);
      art.cross(pen, pointOf(ant.goal), 0.25, ant.isSelected ? "#fff" : "#aaa");
    }
    drawColony(pen, colony.ants.map(placeOf), me, scale);
    for (const ant of selected()) ring(pen, placeOf(ant), 0.55, "#fff", 2 / scale);
  }

  return {
    size: size(board),
    home: { at: centre(seat.view.mine[0] ?? [0, 0]), span: SPAN },
    help: HELP,
    orders: () => colony.move(),
    cancel: () => select(() => false),

    see(view) {
      map.see(view);
      colony.see(view);
    },

    draw(pen, scene) {
      const { scale } = scene;
      pixelsPerCell = scale;
      for (const image of ground(seat.view)) pen.drawImage(image, 0, 0);
      pen.globalAlpha = 0.35;
      drawFood(
        pen,
        [...map.food].map((cell) => map.cellAt(cell)),
      );
      pen.globalAlpha = 1;
      drawFood(pen, seat.view.food);
      for (const [cell, owner] of map.hills) drawHill(pen, map.cellAt(cell), seatOf(owner), scale);
      for (const foe of seat.view.foes) drawColony(pen, [centre(foe)], seatOf(foe[2]), scale);
      drawOwn(pen, scene);
      art.selectionBox(pen, scene);
    },

    describe(at) {
      const cell = cellUnder(at);
      const foe = seat.view.foes.find((each) => map.indexOf(each) === cell);
      const hill = map.hills.get(cell);
      const things = [
        !map.lastSeen[cell] && "unexplored",
        map.water[cell] && "water",
        map.food.has(cell) && "food",
        hill !== undefined && (hill ? `a hill of seat ${seatOf(hill)}` : "your hill"),
        foe && `an ant of seat ${seatOf(foe[2])}`,
        colony.ants.some((ant) => ant.cell === cell) && "your ant",
      ];
      return [`[${map.cellAt(cell).join(", ")}]`, ...things.filter(Boolean)].join("  ");
    },

    click(at, { secondary, shift, touch }) {
      const under = secondary ? undefined : antNear(at, touch ? REACH.touch : REACH.mouse);
      if (under) select((ant) => ant === under, shift);
      else if (!shift) order(() => map.nearestLand(cellUnder(at)));
    },

    drag(from, to, { shift }) {
      const isBetween = (it: number, axis: number) => (it - from[axis]) * (it - to[axis]) <= 0;
      select((ant) => pointOf(ant.cell).every(isBetween), shift);
    },

    status() {
      const idle = colony.ants.filter((ant) => ant.goal === undefined).length;
      return `Ants ${colony.ants.length} · selected ${selected().length} · idle ${idle}`;
    },

    buttons() {
      const disabled = !selected().length;
      const toggle = () => Object.assign(colony, { forages: !colony.forages });
      return [
        { label: "Select all", key: "a", press: () => select(() => true) },
        { label: "Deselect", key: "d", disabled, press: () => select(() => false) },
        { label: "Hold", key: "h", disabled, press: () => order((ant) => ant.cell) },
        { label: "Clear order", key: "c", disabled, press: () => order(() => undefined) },
        { label: "Auto-forage", key: "f", active: colony.forages, press: toggle },
      ];
    },
  };
}
