// Says in words what is under the pointer.
import type * as art from "@leitai/viewer";
import { radiusOf } from "./ground.ts";
import { placeOf, type Stage, unitRadius } from "./stage.ts";
import { CELL, type Order, pointOf, sizeOf, type Unit } from "./world.ts";

const SLACK_PIXELS = 3;
const DOING: Record<string, string> = {
  move: "moving",
  attack: "attacking",
  gather: "gathering from",
  repair: "working on",
  flee: "fleeing from",
};

export function describe(at: art.Point, stage: Stage): string {
  const away = ([x, y]: art.Point) => Math.hypot(x - at[0], y - at[1]);
  const { map, scale, units, resources } = stage;
  const reach = unitRadius(scale) + SLACK_PIXELS / scale;
  const [walker] = units
    .filter((it) => !sizeOf(it, map) && away(placeOf(it, stage)) <= reach)
    .sort((a, b) => away(placeOf(a, stage)) - away(placeOf(b, stage)));
  const [x, y] = at.map((cells) => cells * CELL);
  const building = units.find((it) => {
    const [width, height] = sizeOf(it, map) ?? [-1, -1];
    return Math.abs(x - it.x) <= width / 2 && Math.abs(y - it.y) <= height / 2;
  });
  const unit = walker ?? building;
  const resource = resources.find((it) => away(pointOf(it)) <= radiusOf(it));
  const place = `x ${Math.round(x)}, y ${Math.round(y)}`;
  if (unit) return [...describeUnit(unit, stage), `id ${unit.id}; ${place}`].join("\n");
  return resource
    ? `${resource.type}\n${resource.amount} left\nid ${resource.id}; ${place}`
    : place;
}

function describeUnit(unit: Unit, stage: Stage): string[] {
  const { hp, hpMax, order, queue, control, rank, progress } = unit;
  const done = progress === undefined ? "" : ` (${progress}%)`;
  const [load] = Object.entries(unit.load ?? {});
  const lines = [
    `${unit.type}${rank ? `, rank ${rank}` : ""}, of seat ${unit.owner}`,
    `${hp}${hpMax ? ` of ${hpMax}` : ""} hp`,
    control !== undefined && `being lost: its owner holds ${control}%`,
    unit.unfinished && `under construction${done}`,
    order && describeOrder(order, stage),
    load && `carrying ${load[1]} ${load[0]}`,
    queue?.length && `training ${[queue[0] + done, ...queue.slice(1)].join(", ")}`,
    // Only a unit's own seat is told `hpMax`, and so whether it has an order.
    hpMax && !order && !sizeOf(unit, stage.map) && "idle",
  ];
  return lines.filter((line) => typeof line === "string");
}

function describeOrder(order: Order, { units, resources }: Stage): string {
  if (order.x !== undefined) {
    return `${order.do === "attack" ? "attack-moving" : "moving"} to ${order.x}, ${order.y}`;
  }
  const target = [...units, ...resources].find(({ id }) => id === order.target);
  const whose = target && "owner" in target ? `seat ${target.owner}'s ` : "";
  const whom = target ? whose + target.type : "something out of sight";
  return order.do === "move" ? DOING.move : `${DOING[order.do] ?? order.do} ${whom}`;
}
