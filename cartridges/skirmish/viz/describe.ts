// Says in words what is under the pointer, and what a unit is doing.
import type * as art from "@leitai/viewer";
import { mineAt, treeAt, unitAt } from "./layout.ts";
import type { Snapshot, Stage } from "./snapshot.ts";
import {
  type Body,
  type Code,
  isBuilding,
  isCreep,
  KINDS,
  type Order,
  placeAt,
  SPELL_NAMES,
  type Unit,
} from "./world.ts";

export function aKind(code: Code): string {
  const { name } = KINDS[code];
  return `${/^[AEIOU]/.test(name) ? "an" : "a"} ${name}`;
}

const nameOf = (body: Body): string =>
  isCreep(body) ? aKind(body.type) : `seat ${body.owner}'s ${KINDS[body.type].name}`;

export function describeOrder(order: Order, { units, mines }: Snapshot): string {
  const target = units.get(order.target ?? 0);
  const place = order.x === undefined ? "" : `${order.x}, ${order.y}`;
  const whom = target ? nameOf(target) : "something out of sight";
  switch (order.do) {
    case "move":
      return `moving to ${place}`;
    case "attack":
      return place ? `attack-moving to ${place}` : `attacking ${whom}`;
    case "gather":
      return `gathering from ${mines.some(({ id }) => id === order.target) ? "a gold mine" : "a tree"}`;
    case "build":
      return `going to build ${aKind(order.code as Code)} at ${place}`;
    case "repair":
      return `${target?.unfinished ? "building" : "repairing"} ${whom}`;
    case "cast": {
      const aim = place ? ` at ${place}` : order.target === undefined ? "" : ` on ${whom}`;
      return `casting ${order.spell && SPELL_NAMES[order.spell]}${aim}`;
    }
    case "hold":
      return "holding its ground";
    case "rally":
      return `rallying to ${place}`;
    default:
      return order.do;
  }
}

export function describeHealth({ hp, hpMax, mana }: Unit): string {
  return `${hp}${hpMax ? ` of ${hpMax}` : ""} hp${mana === undefined ? "" : `, ${mana} mana`}`;
}

export function describeActivity(unit: Unit, now: Snapshot): string[] {
  const { order, queue, load, progress } = unit;
  const done = progress === undefined ? "" : ` (${progress}%)`;
  const [first, ...rest] = (queue ?? []).map((code) => KINDS[code].name);
  const lines = [
    unit.unfinished && `under construction${done}`,
    unit.asleep && "asleep",
    unit.stunned && "stunned",
    order && describeOrder(order, now),
    load && `carrying ${load.gold ? `${load.gold} gold` : `${load.lumber} lumber`}`,
    first && `training ${[first + done, ...rest].join(", ")}`,
    // Only a unit's own seat is told `hpMax`, and so whether it has an order.
    unit.hpMax && !order && !isBuilding(unit) && !isCreep(unit) && "idle",
  ];
  return lines.filter((line) => typeof line === "string");
}

function describeUnit(unit: Unit, { snapshots: [now] }: Stage): string[] {
  const whose = isCreep(unit) ? "a creep" : `of seat ${unit.owner}`;
  const title = `${KINDS[unit.type].name}, ${whose}${now.units.has(unit.id) ? "" : ", as last seen"}`;
  return [title, describeHealth(unit), ...describeActivity(unit, now)];
}

/** The lines for a player. */
export function describeThing(at: art.Point, stage: Stage): string[] {
  const [unit, mine] = [unitAt(at, stage), mineAt(at, stage)];
  if (unit) return describeUnit(unit, stage);
  if (mine) return ["Gold mine", mine.gold === undefined ? "out of sight" : `${mine.gold} gold`];
  return treeAt(at, stage) === undefined ? [] : ["Tree"];
}

/** For a bot's author, who also needs the code, id and coordinates that a view would have. */
export function describe(at: art.Point, stage: Stage): string {
  const [{ x, y }, thing] = [placeAt(at, stage.board), unitAt(at, stage) ?? mineAt(at, stage)];
  const itself = thing ? `${thing.type}, id ${thing.id}; ` : "";
  return [...describeThing(at, stage), `${itself}x ${x}, y ${y}`].join("\n");
}
