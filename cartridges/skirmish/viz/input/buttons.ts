// The buttons for the selected units, and the text above them.
import type * as art from "@leitai/viewer";
import { describeActivity, describeHealth, describeOrder } from "../describe.ts";
import { kindIcon, spellIcon } from "../legend.ts";
import type { Snapshot } from "../snapshot.ts";
import {
  type Code,
  isBuilding,
  isWorker,
  KINDS,
  RULES,
  SPELL_NAMES,
  SPELLS,
  type Spell,
  type Unit,
} from "../world.ts";
import { costFault } from "./checks.ts";
import type { Commander } from "./commander.ts";

/** What the next click will order: a command, a building to place, or a spell to aim. */
export type Aim = "move" | "attack" | "rally" | Code | Spell;

export interface Controls {
  aim?: Aim;
  /** Turns an aim on, or off if it is on. */
  toggle(aim: Aim): void;
  select(units: Unit[], looksAtThem?: boolean): void;
  /** Shows why something was not done, if it was not. */
  report(fault: string | undefined): void;
}

const ROLE_KEYS: Record<string, string> = {
  worker: "w",
  hero: "e",
  melee: "q",
  ranged: "r",
  food: "f",
  barracks: "b",
  tower: "t",
  hall: "g",
};
const SPELL_KEYS = ["q", "e"];

function cost(code: Code): string {
  const parts = (["gold", "lumber", "food"] as const).filter((key) => KINDS[code][key]);
  return parts.map((key) => `${KINDS[code][key]} ${key}`).join(", ");
}

function about(code: Code): string {
  const { role, ticks, hp, damage, feeds } = KINDS[code];
  const facts = [
    role,
    `${ticks} ticks`,
    `${hp} hp`,
    damage && `${damage} damage`,
    feeds && `feeds ${feeds}`,
  ];
  return facts.filter(Boolean).join(", ");
}

/** Fades the picture of what cannot be had yet. Its button still works, and says what is lacking. */
function faded(draw: art.Picture): art.Picture {
  return (pen, scale) => {
    draw(pen, scale);
    Object.assign(pen, { fillStyle: "#12161cb0" }).fillRect(0, 0, 1, 1);
  };
}

export function buttons(commander: Commander, controls: Controls, seat: number): art.Button[] {
  const { selection, resources } = commander;
  const [walkers, buildings] = [
    selection.filter((it) => !isBuilding(it)),
    selection.filter(isBuilding),
  ];
  const aiming = (aim: Aim, label: string, key: string, title: string): art.Button => {
    return { label, key, title, active: controls.aim === aim, press: () => controls.toggle(aim) };
  };
  const plain = (verb: "stop" | "hold", label: string, key: string, title: string): art.Button => {
    return { label, key, title, press: () => commander.giveEach(() => ({ do: verb })) };
  };
  const making = (code: Code): art.Button => {
    const [fault, icon, { name, role, size }] = [
      costFault(code, resources),
      kindIcon(code, seat),
      KINDS[code],
    ];
    const face = {
      label: name,
      key: ROLE_KEYS[role],
      detail: cost(code),
      title: fault ?? about(code),
      draw: fault ? faded(icon) : icon,
    };
    if (!size) return { ...face, press: () => controls.report(commander.train(code)) };
    return {
      ...face,
      active: controls.aim === code,
      press: () => (fault ? controls.report(fault) : controls.toggle(code)),
    };
  };
  const casting = (spell: Spell, index: number): art.Button => {
    const [fault, icon, { aim, mana, damage }] = [
      commander.spellFault(spell),
      spellIcon(spell),
      SPELLS[spell],
    ];
    const face = {
      label: SPELL_NAMES[spell],
      key: SPELL_KEYS[index],
      detail: `${mana} mana`,
      title: fault ?? `${damage} damage`,
      draw: fault ? faded(icon) : icon,
    };
    if (aim === "none") return { ...face, press: () => controls.report(commander.cast(spell)) };
    return {
      ...face,
      active: controls.aim === spell,
      press: () => (fault ? controls.report(fault) : controls.toggle(spell)),
    };
  };
  const cancel = {
    label: "Cancel",
    key: "x",
    title: `Takes back the last of the queue, or an unfinished building for ${RULES.refund_percent}% of its cost`,
    press: () => controls.report(commander.cancel()),
  };
  const products = [...new Set(selection.flatMap(({ type }) => KINDS[type].makes as Code[]))];
  const trains = buildings.some(({ type }) => KINDS[type].makes.length);
  const commands = [
    aiming("move", "Move", "m", "Walks there, and fights nothing on the way"),
    aiming("attack", "Attack", "a", "Attacks a target, or fights its way to a point"),
    plain("stop", "Stop", "s", "Drops all its orders"),
    plain("hold", "Hold", "h", "Stands still, and fights only what is in range"),
  ];
  return [
    ...selectors(commander, controls),
    ...(walkers.length ? commands : []),
    ...walkers.flatMap(({ type }) => (KINDS[type].spells as Spell[]).map(casting)),
    ...products.map(making),
    ...(trains
      ? [aiming("rally", "Rally", "y", "Where new units go. On a mine or a tree, workers gather")]
      : []),
    ...(trains || buildings.some(({ unfinished }) => unfinished) ? [cancel] : []),
  ];
}

/** Buttons that select. They come first, so that they stay in one place. */
function selectors(commander: Commander, controls: Controls): art.Button[] {
  const { own, selected } = commander;
  const selector = (label: string, key: string, units: Unit[]): art.Button => {
    const isChosen = units.length === selected.size && units.every(({ id }) => selected.has(id));
    const title = "Selects them. Press again to look at them";
    return {
      label,
      key,
      title,
      disabled: !units.length,
      press: () => controls.select(units, isChosen),
    };
  };
  const withRole = (role: string) => own.filter(({ type }) => KINDS[type].role === role);
  const idle = own.filter(
    (unit) => isWorker(unit) && !unit.order && !commander.waitingFor(unit).length,
  );
  return [
    selector(`Idle workers: ${idle.length}`, "1", idle),
    selector(
      "Army",
      "2",
      own.filter((unit) => !isWorker(unit) && !isBuilding(unit)),
    ),
    selector("Hero", "3", withRole("hero")),
    selector("Halls", "4", withRole("hall")),
    selector("All barracks", "5", withRole("barracks")),
  ];
}

/** Always three lines, so that the buttons below stay where they are. */
export function status(commander: Commander, now: Snapshot): string {
  const {
    selection,
    resources: { gold, lumber, food },
  } = commander;
  return [
    `${gold} gold · ${lumber} lumber · ${food.join("/")} food`,
    who(selection),
    what(commander, now) || "\u00a0",
  ].join("\n");
}

function who(selection: Unit[]): string {
  if (selection.length === 1)
    return `${KINDS[selection[0].type].name}: ${describeHealth(selection[0])}`;
  return tally(selection.map(({ type }) => type)) || "Nothing is selected";
}

function what(commander: Commander, now: Snapshot): string {
  const { selection, queue } = commander;
  const training = selection.filter(isBuilding).flatMap((unit) => commander.training(unit));
  const waiting = selection.flatMap((unit) => queue.of(unit));
  if (training.length) return `training ${tally(training)}`;
  if (waiting.length) return `next: ${describeOrder(waiting[0], now)}`;
  return selection.length === 1 ? (describeActivity(selection[0], now)[0] ?? "") : "";
}

function tally(codes: Code[]): string {
  return [...new Set(codes)]
    .map((code) => `${KINDS[code].name} ×${codes.filter((it) => it === code).length}`)
    .join(", ");
}
