// A first Skirmish bot: it mines, builds a barracks, and sends its fighters at the enemy.
import { play } from "leitai";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {id: number, type: string, order?: {do: string}, queue?: string[]}} Unit
 * @typedef {object} View
 * @property {"human" | "orc"} race
 * @property {{gold: number, lumber: number, food: number[]}} res
 * @property {Unit[]} units
 * @property {Unit[]} visibleEnemies
 * @property {Unit[]} neutrals
 * @property {Point[]} [starts] In the first view only.
 */

const CODES = {
  human: { worker: "hpea", fighter: "hfoo", barracks: "hbar", farm: "hhou" },
  orc: { worker: "opeo", fighter: "ogru", barracks: "obar", farm: "otrb" },
};
const ARMY = 5;
const ENOUGH_GOLD = 200;
const ENOUGH_FOOD = 30;
const SITE_DISTANCE = 768;

/** @type {Point[]} */
let starts = [];

/** @type {(things: Unit[], to: Point) => Unit | undefined} */
function nearest(things, to) {
  const away = (/** @type {Point} */ { x, y }) => Math.hypot(x - to.x, y - to.y);
  return things.toSorted((a, b) => away(a) - away(b))[0];
}

/** @param {import("leitai").Turn<View>} turn */
function onTick({ match, tick, view }) {
  starts = view.starts ?? starts;
  const home = starts[match.me];
  const codes = CODES[view.race];
  const own = (/** @type {string} */ code) => view.units.filter((unit) => unit.type === code);
  const [workers, army, [barracks]] = [own(codes.worker), own(codes.fighter), own(codes.barracks)];
  const orders = [];

  const mines = view.neutrals.filter((each) => each.type === "ngol");
  for (const worker of workers.filter((each) => !each.order)) {
    orders.push({ do: "gather", unit: worker.id, target: nearest(mines, home)?.id });
  }

  const [foodUsed, foodMax] = view.res.food;
  const isHungry = foodUsed + 3 > foodMax && foodMax < ENOUGH_FOOD;
  const isBuilding = workers.some((each) => each.order && each.order.do !== "gather");
  if (view.res.gold >= ENOUGH_GOLD && barracks && !isHungry) {
    if (!barracks.queue) orders.push({ do: "train", unit: barracks.id, code: codes.fighter });
  } else if (view.res.gold >= ENOUGH_GOLD && workers[0]?.order && !isBuilding) {
    // A blocked site costs nothing, so each tick tries another round the hall.
    const x = home.x + SITE_DISTANCE * ((tick % 3) - 1);
    const y = home.y + SITE_DISTANCE * ((Math.floor(tick / 3) % 3) - 1);
    const code = barracks ? codes.farm : codes.barracks;
    orders.push({ do: "build", unit: workers[0].id, code, x, y });
  }

  for (const unit of army.length >= ARMY ? army.filter((each) => !each.order) : []) {
    const { x, y } = nearest(view.visibleEnemies, unit) ?? starts[(match.me + 1) % match.players];
    orders.push({ do: "attack", unit: unit.id, x, y });
  }
  return orders;
}

await play({ onTick });
