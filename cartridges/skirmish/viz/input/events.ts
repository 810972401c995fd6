// Infers blows, spells and deaths from two of a seat's views, which list no events. Who was hurt is
// certain; by whom is a guess, which only ever names a unit that is in sight.
import type { Blow, Snapshot } from "../snapshot.ts";
import {
  areFoes,
  gap,
  isBuilding,
  KINDS,
  least,
  SPELLS,
  type Spell,
  type Unit,
  type UnitOrder,
} from "../world.ts";

type Units = Map<number, Unit>;
type Events = Pick<Snapshot, "blows" | "casts" | "deaths">;

/** With more ticks than this between two views, as after a lost connection, nothing is inferred. */
const MOST_TICKS = 10;

/** Only a seat's own units come with `hpMax`. */
const isOwn = (unit: Unit): boolean => unit.hpMax !== undefined;

/** `sent` is the seat's action between the two. */
export function inferEvents(before: Units, now: Units, ticks: number, sent: UnitOrder[]): Events {
  if (ticks > MOST_TICKS) return { blows: [], casts: [], deaths: [] };
  const living = [...now.values()];
  const deaths = [...before.values()].filter((unit) => {
    if (now.has(unit.id)) return false;
    const couldWalk = KINDS[unit.type].speed * ticks * 2;
    const wouldSee = (eye: Unit) =>
      isOwn(eye) && gap(eye, unit) + couldWalk <= KINDS[eye.type].sight;
    return isOwn(unit) || living.some(wouldSee);
  });
  const casts = living.flatMap((unit) => castsBy(unit, before, sent));
  const free = new Set(living.filter((unit) => mayHaveStruck(unit, before.get(unit.id), ticks)));
  const blows = [...living, ...deaths].flatMap((target): Blow[] => {
    const damage = (before.get(target.id)?.hp ?? 0) - (now.get(target.id)?.hp ?? 0);
    if (damage <= 0) return [];
    const cast = casts.find(({ aimedAt }) => aimedAt === target.id);
    if (cast) return [{ target, from: cast.by, damage, spell: cast.spell }];
    return blowsOn(target, damage, free);
  });
  return { blows, casts, deaths };
}

function castsBy(hero: Unit, before: Units, sent: UnitOrder[]) {
  const was = before.get(hero.id);
  return (Object.keys(hero.cooldowns ?? {}) as Spell[]).flatMap((spell) => {
    if ((hero.cooldowns?.[spell] ?? 0) <= (was?.cooldowns?.[spell] ?? 0)) return [];
    const { aim } = SPELLS[spell];
    // A spell that was in range is cast on the tick of its order, which no view then shows.
    const order = sent.find(({ unit }) => unit === hero.id) ?? was?.order;
    const target = before.get(order?.target ?? 0);
    const at =
      aim === "none" ? hero : order?.x === undefined ? target : { x: order.x, y: order.y ?? 0 };
    return at ? { spell, at, by: hero, aimedAt: target?.id } : [];
  });
}

function mayHaveStruck(unit: Unit, was: Unit | undefined, ticks: number): boolean {
  const { damage, cooldown, speed } = KINDS[unit.type];
  if (!damage || !was || unit.asleep || unit.unfinished) return false;
  if (isOwn(unit)) return (unit.cooldown ?? 0) > Math.max(0, cooldown - ticks);
  return Math.hypot(unit.x - was.x, unit.y - was.y) < speed * ticks * 0.8 || !speed;
}

/** Shares a loss among the nearest foes whose blows fit it, and takes those out of `free`. */
function blowsOn(target: Unit, lost: number, free: Set<Unit>): Blow[] {
  const blows: Blow[] = [];
  const damageOf = ({ type }: Unit) =>
    isBuilding(target) ? KINDS[type].siege : KINDS[type].damage;
  // A point of the loss may have healed, and a killing blow may be larger than the loss.
  for (let left = lost; left > 1 || !blows.length; ) {
    const from = least([...free], (foe) => {
      const isInRange = gap(foe, target) <= KINDS[foe.type].range + KINDS[target.type].speed;
      const fits = damageOf(foe) <= left + 1 || lost === target.hp;
      return areFoes(foe, target) && isInRange && fits
        ? gap(foe, target)
        : Number.POSITIVE_INFINITY;
    });
    const damage = Math.min(left, from ? damageOf(from) : left);
    blows.push({ target, from, damage });
    if (from) free.delete(from);
    left -= damage;
  }
  return blows;
}
