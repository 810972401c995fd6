// Foresees what the rules would refuse, counting the orders that are still waiting, and puts
// refusals into words. Each check gives the reason, or nothing if the order should be taken.
import type * as art from "@leitai/viewer";
import type api from "../../api.json";
import { aKind } from "../describe.ts";
import type { Snapshot } from "../snapshot.ts";
import {
  type Board,
  type Code,
  cellsUnder,
  isBuilding,
  KINDS,
  type Order,
  type Place,
  placeAt,
  type Resources,
  RULES,
  SPELL_NAMES,
  SPELLS,
  type Spell,
  terrainOf,
  type Unit,
} from "../world.ts";

/** A building that stands, or one that has been ordered. */
export type Site = Place & { type: Code };

const REFUSALS: Partial<Record<keyof typeof api.errors, string>> = {
  NOT_YOURS: "That unit is gone.",
  CANNOT: "That unit cannot do that.",
  NO_SUCH_TARGET: "The target is dead, or out of sight.",
  WRONG_TARGET: "That order cannot be aimed at that.",
  SITE_BLOCKED: "Something is in the way of the building.",
  NO_GOLD: "Not enough gold.",
  NO_LUMBER: "Not enough lumber.",
  NO_FOOD: "Not enough food.",
  NO_MANA: "Not enough mana.",
  NOT_READY: "The building or the spell is not ready.",
  AT_LIMIT: "There is no room for another.",
  NOTHING_TO_CANCEL: "There is nothing to cancel.",
  NO_PATH: "A unit found no way there, and gave up.",
};

export function explain({
  reason,
  order,
}: {
  reason: string;
  order?: unknown;
}): string | undefined {
  const words = REFUSALS[reason as keyof typeof api.errors];
  const { code, spell } = (order ?? {}) as Partial<Order>;
  const what = (code && KINDS[code].name) || (spell && SPELL_NAMES[spell]);
  return words && (what ? `${what}: ${words[0].toLowerCase()}${words.slice(1)}` : words);
}

/** What will be left once these orders have been paid for. */
export function leftAfter(
  { gold, lumber, food: [used, given] }: Resources,
  orders: Order[],
): Resources {
  const total = (key: "gold" | "lumber" | "food") => {
    return orders.reduce((sum, { code }) => sum + (code ? KINDS[code][key] : 0), 0);
  };
  return {
    gold: gold - total("gold"),
    lumber: lumber - total("lumber"),
    food: [used + total("food"), given],
  };
}

export function costFault(
  code: Code,
  { gold, lumber, food: [used, given] }: Resources,
): string | undefined {
  const kind = KINDS[code];
  const lacks = (what: string) => `Not enough ${what} for ${aKind(code)}.`;
  if (kind.gold > gold) return lacks("gold");
  if (kind.lumber > lumber) return lacks("lumber");
  if (!kind.food || used + kind.food <= given) return undefined;
  const feeder = Object.values(KINDS).find(
    ({ race, role }) => race === kind.race && role === "food",
  );
  return lacks("food") + (given < RULES.max_food ? ` Build a ${feeder?.name}.` : "");
}

export function spellFault(hero: Unit, spell: Spell, waiting: Order[]): string | undefined {
  const name = SPELL_NAMES[spell];
  const spent = waiting.reduce(
    (sum, order) => sum + (order.spell ? SPELLS[order.spell].mana : 0),
    0,
  );
  if (waiting.some((order) => order.spell === spell)) return `${name} is already ordered.`;
  if (hero.cooldowns?.[spell]) return `${name} is not ready yet.`;
  return SPELLS[spell].mana + spent > (hero.mana ?? 0) ? `Not enough mana for ${name}.` : undefined;
}

/** The site on whole cells, and on the board, that is nearest to a point. */
export function siteAt(type: Code, at: art.Point, board: Board): Site {
  const side = KINDS[type].size;
  const [x, y] = [board.cols, board.rows].map((cells, axis) => {
    return Math.max(0, Math.min(cells - side, Math.round(at[axis] - side / 2))) + side / 2;
  });
  return { type, ...placeAt([x, y], board) };
}

export function siteFault(
  site: Site,
  planned: Site[],
  now: Snapshot,
  board: Board,
): string | undefined {
  const { size, role } = KINDS[site.type];
  const overlaps = (other: Place, side: number) => {
    return (
      Math.max(Math.abs(other.x - site.x), Math.abs(other.y - site.y)) <
      ((size + side) * RULES.cell) / 2
    );
  };
  const buildings = [...now.units.values(), ...(now.remembered ?? []), ...planned].filter(
    isBuilding,
  );
  const isBlocked =
    cellsUnder(site, size, board).some(
      (cell) => terrainOf(board)[cell] !== "." && !now.felled.has(cell),
    ) ||
    buildings.some((other) => overlaps(other, KINDS[other.type].size)) ||
    now.mines.some((mine) => overlaps(mine, RULES.mine_size));
  if (isBlocked) return REFUSALS.SITE_BLOCKED;
  const crowdsAMine =
    role === "hall" &&
    now.mines.some((mine) => overlaps(mine, RULES.mine_size + 2 * RULES.mine_gap));
  return crowdsAMine ? `A hall must be ${RULES.mine_gap} cells from a mine.` : undefined;
}
