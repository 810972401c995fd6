// Lets a person play Skirmish: it turns clicks and drags into a selection, and into orders.
import * as art from "@leitai/viewer";
import { aKind, describeThing } from "../describe.ts";
import { drawStage } from "../draw.ts";
import { groundOf } from "../ground.ts";
import { footOf, middleOf, mineAt, treeAt, unitAt } from "../layout.ts";
import type { Stage } from "../snapshot.ts";
import {
  type Board,
  type Code,
  gap,
  isBuilding,
  isWorker,
  KINDS,
  least,
  middleOfCell,
  type Place,
  placeAt,
  pointOf,
  RULES,
  SPELL_NAMES,
  SPELLS,
  type Spell,
  size,
  type Unit,
  type View,
} from "../world.ts";
import { type Aim, buttons, type Controls, status } from "./buttons.ts";
import { explain, siteAt } from "./checks.ts";
import { Commander, needsWork, type Target } from "./commander.ts";
import { drawAim, drawGhost, drawStarts, drawUnderfoot } from "./marks.ts";
import { Memory } from "./memory.ts";

const HELP = `Gather gold and lumber, build, train an army, and knock down every enemy building. A flag in the dark marks a rival's start.

Select: click a unit or a building, or drag a box. Shift adds. A double click selects all of that kind nearby. 1 to 5 select idle workers, the army, the hero, the halls and the barracks; press again to look at them.

Order: right click the ground to move, an enemy to attack, a mine or a tree to gather, or a building to finish or repair it. With a hall or a barracks selected, it sets the rally point. With Shift, the order follows the unit's others. On a touch screen, tap to order units, and long press to set a rally point.

Build, attack-move or cast: press its button or key, and then click where. Esc or a right click backs out.

You can give orders while paused. They are drawn, and sent once play goes on.`;

/** How many cells the camera first spans, and how far a double click reaches. */
const SPAN = 24;
const NOTICE_MS = 4000;
/** How far, in pixels, a pointer may miss a unit. */
const SLACK = { mouse: 3, touch: 10 };

const isCode = (aim?: Aim): aim is Code => aim !== undefined && aim in KINDS;
const isSpell = (aim?: Aim): aim is Spell => aim !== undefined && aim in SPELLS;

export const input = (seat: art.Seat<View>): art.Input<View> => new SkirmishInput(seat);

class SkirmishInput implements art.Input<View>, Controls {
  readonly size: art.Point;
  readonly home: { at: art.Point; span: number };
  readonly help = HELP;
  readonly explain = explain;
  aim?: Aim;
  readonly #board: Board;
  readonly #starts: Place[];
  readonly #memory: Memory;
  readonly #commander: Commander;
  /** As last drawn, which is what a click is aimed at. */
  #scene: art.InputScene = { scale: SPAN, progress: 1 };
  #notice?: { text: string; until: number };
  #lastClickFired = false;

  constructor(private readonly seat: art.Seat<View>) {
    const { terrain = [], starts = [], units } = seat.view;
    this.#starts = starts;
    this.#board = { rows: terrain.length, cols: terrain[0].length, terrain };
    this.#memory = new Memory(this.#board);
    this.#commander = new Commander(seat, this.#memory, (text) => this.report(text));
    this.size = size(this.#board);
    this.home = { at: pointOf(units[0] ?? { x: 0, y: 0 }, this.#board), span: SPAN };
  }

  get #stage(): Stage {
    const { scale, progress } = this.#scene;
    return {
      board: this.#board,
      snapshots: this.#memory.snapshots,
      scale,
      progress,
      seat: this.seat.start.me,
    };
  }

  /** After a reload it is given old views too, so it must order nothing and warn of nothing. */
  see(view: View): void {
    const commander = this.#commander;
    this.#memory.see(view, this.seat.tick, commander.queue.sent);
    commander.forgetTheDead();
    if (!commander.selected.size) this.aim = undefined;
  }

  /** Tells of an attack on workers or buildings, which the person may not be looking at. */
  #warnOfAttack(): void {
    const hurt = this.#memory.now.blows.find(({ target, from }) => {
      return (
        from && target.owner === this.seat.start.me && (isBuilding(target) || isWorker(target))
      );
    });
    if (hurt && !this.notice())
      this.report(`Your ${KINDS[hurt.target.type].name} is under attack.`);
  }

  draw(pen: CanvasRenderingContext2D, scene: art.InputScene): void {
    this.#scene = scene;
    const [stage, commander, { aim }, { pointer, scale }] = [
      this.#stage,
      this.#commander,
      this,
      scene,
    ];
    drawStage(pen, stage, {
      selected: commander.selected,
      underfoot: (stamp) => {
        drawStarts(stamp, stage, this.#starts);
        drawUnderfoot(pen, stamp, stage, commander, this.#memory.trees);
      },
    });
    if (!aim) art.selectionBox(pen, scene);
    else if (pointer && isCode(aim)) {
      const [site, stamp] = [
        siteAt(aim, pointer, this.#board),
        groundOf(this.#board).sprites.stamper(pen),
      ];
      drawGhost(pen, stamp, stage, site, Boolean(commander.siteFault(site)));
    } else if (pointer && (isSpell(aim) || aim === "attack")) {
      const hasArea = isSpell(aim) && SPELLS[aim].aim === "point";
      drawAim(pen, pointer, hasArea ? SPELLS[aim].radius / RULES.cell : 0, scale);
    }
  }

  describe(at: art.Point): string {
    return describeThing(at, this.#stage).join("\n");
  }

  click(at: art.Point, gesture: art.Gesture): void {
    const [commander, { secondary, shift, touch, double }] = [this.#commander, gesture];
    // The second half of a double click that placed or aimed something means nothing.
    if (double && this.#lastClickFired) return;
    this.#notice = undefined;
    this.#lastClickFired = Boolean(this.aim);
    if (this.aim && secondary) this.aim = undefined;
    else if (this.aim) this.#fire(this.aim, at, gesture);
    else if (secondary || (touch && this.#tapOrders(at, gesture))) {
      this.report(commander.natural(this.#target(at, gesture), shift));
    } else {
      const unit = unitAt(at, this.#stage, SLACK[touch ? "touch" : "mouse"]);
      const kin = commander.own.filter(
        (it) => it.type === unit?.type && gap(it, unit) < (SPAN * RULES.cell) / 2,
      );
      if (unit && commander.isOwn(unit)) this.#choose(double ? kin : [unit], shift, !double);
      else if (!shift) this.select([]);
    }
  }

  /** A tap on one of the seat's own selects it, unless it is work for the selected workers. */
  #tapOrders(at: art.Point, gesture: art.Gesture): boolean {
    const { selection } = this.#commander;
    const { unit, mine, tree } = this.#target(at, gesture);
    if (!selection.some((each) => !isBuilding(each))) return false;
    if (unit) return !this.#commander.isOwn(unit) || (needsWork(unit) && selection.some(isWorker));
    return Boolean(mine) || tree !== undefined || !unitAt(at, this.#stage, SLACK.touch);
  }

  drag(from: art.Point, to: art.Point, gesture: art.Gesture): void {
    this.#notice = undefined;
    // A finger cannot hover, so it drags what it is placing.
    if (this.aim) {
      this.#fire(this.aim, to, gesture);
      return;
    }
    const isInside = (at: art.Point) =>
      at.every((it, axis) => (it - from[axis]) * (it - to[axis]) <= 0);
    const stage = this.#stage;
    const boxed = this.#commander.own.filter(
      (unit) => isInside(footOf(unit, stage)) || isInside(middleOf(unit, stage)),
    );
    const walkers = boxed.filter((unit) => !isBuilding(unit));
    this.#choose(walkers.length ? walkers : boxed, gesture.shift, false);
  }

  /** Units and buildings are never selected together, since they take different orders. */
  #choose(units: Unit[], adds: boolean, toggles: boolean): void {
    const { selection, selected } = this.#commander;
    const kept = adds
      ? selection.filter((it) => !units.length || isBuilding(it) === isBuilding(units[0]))
      : [];
    const drops = adds && toggles && selected.has(units[0].id);
    this.select(drops ? kept.filter(({ id }) => id !== units[0].id) : [...kept, ...units]);
  }

  /** What an order is aimed at. The seat's own units are passed over, since they crowd round it. */
  #target(at: art.Point, { touch }: art.Gesture): Target {
    const [stage, board] = [this.#stage, this.#board];
    const isTarget = (unit: Unit) => isBuilding(unit) || !this.#commander.isOwn(unit);
    const unit = unitAt(at, stage, SLACK[touch ? "touch" : "mouse"], isTarget);
    const [mine, tree] = unit ? [] : [mineAt(at, stage), treeAt(at, stage)];
    if (mine) return { place: { x: mine.x, y: mine.y }, mine };
    const [x, y] = at.map((it, axis) => Math.max(0.05, Math.min(this.size[axis] - 0.05, it)));
    return {
      place: placeAt(tree === undefined ? [x, y] : middleOfCell(tree, board), board),
      unit,
      tree,
    };
  }

  #fire(aim: Aim, at: art.Point, gesture: art.Gesture): void {
    const [commander, target, { shift }] = [this.#commander, this.#target(at, gesture), gesture];
    let fault: string | undefined;
    if (isCode(aim)) fault = commander.build(siteAt(aim, at, this.#board), shift);
    else if (isSpell(aim)) fault = commander.cast(aim, target, shift);
    else if (aim === "attack") commander.attack(target, shift);
    else if (aim === "rally") fault = commander.natural({ place: target.place }, shift);
    else commander.giveEach(() => ({ do: "move", ...target.place }), shift);
    this.report(fault);
    if (!fault && (!shift || isSpell(aim))) this.aim = undefined;
  }

  cancel(): void {
    if (!this.aim) this.select([]);
    [this.aim, this.#notice] = [undefined, undefined];
  }

  toggle(aim: Aim): void {
    [this.aim, this.#notice] = [this.aim === aim ? undefined : aim, undefined];
  }

  select(units: Unit[], looksAtThem = false): void {
    this.#commander.selected = new Set(units.map(({ id }) => id));
    [this.aim, this.#notice] = [undefined, undefined];
    const central =
      looksAtThem && least(units, (unit) => units.reduce((sum, it) => sum + gap(unit, it), 0));
    if (central) this.seat.lookAt(pointOf(central, this.#board));
  }

  report(text: string | undefined): void {
    if (text) this.#notice = { text, until: performance.now() + NOTICE_MS };
  }

  notice(): string | undefined {
    const { aim } = this;
    if (this.#notice && performance.now() < this.#notice.until) return this.#notice.text;
    if (isCode(aim)) return `Choose where to build ${aKind(aim)}.`;
    if (isSpell(aim))
      return `Choose ${SPELLS[aim].aim === "unit" ? "a target" : "a place"} for ${SPELL_NAMES[aim]}.`;
    return aim && `Choose where to ${aim}.`;
  }

  buttons(): art.Button[] {
    return buttons(this.#commander, this, this.seat.start.me);
  }

  status(): string {
    return status(this.#commander, this.#memory.now);
  }

  orders(): unknown {
    this.#warnOfAttack();
    return this.#commander.act();
  }
}
