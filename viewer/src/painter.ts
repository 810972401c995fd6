// What a game's `viz/painter` gives the shared viewer. It imports this file as "@leitai/viewer".
export * from "./drawing.ts";
export { selectionBox } from "./seat/selection_box.ts";

/** On the board as it is drawn: from the top left, in the painter's own units. */
export type Point = readonly [x: number, y: number];

export interface Scene<Board = unknown, Frame = unknown, View = unknown> {
  board: Board;
  frame: Frame;
  /** Up to three frames before it, the latest first, for motion and for effects that linger. */
  earlier: Frame[];
  /** From 0, as at the frame before, to 1. It is 1 unless the replay is playing. */
  progress: number;
  /** Pixels a unit. */
  scale: number;
  /** If set, draw only what this view holds. */
  eye?: { seat: number; view: View; action: unknown };
  /** The seat that a person has just played. A board that was turned for it should stay so. */
  side?: number;
}

export interface Happening {
  kind: "battle" | "raze";
  /** How large it was, such as the number of the dead. */
  weight: number;
}

/** Draws a small picture in the square from (0, 0) to (1, 1). `scale` is its side in pixels. */
export type Picture = (pen: CanvasRenderingContext2D, scale: number) => void;

/** With no `draw`, it is a heading. */
export interface LegendEntry {
  label: string;
  draw?: Picture;
}

/** All of it is optional. With no `draw`, a frame is shown as text. */
export interface Painter<Board = unknown, Frame = unknown, View = unknown> {
  /** At the speed of 1. By default, 10. */
  turnsPerSecond?: number;
  /** What the shapes mean. */
  legend?: string | LegendEntry[];
  size?(board: Board): Point;
  draw?(pen: CanvasRenderingContext2D, scene: Scene<Board, Frame, View>): void;
  /** With no `draw`: the text to show for a frame, and for a seat's view. By default, their JSON. */
  frameText?(frame: Frame): string;
  viewText?(view: View): string;
  /** The words on the button of one of the view's `legal` moves. By default, the move itself. */
  moveLabel?(move: unknown, view: View): string | undefined;
  /** Where the place is that a bot's mark names. An arrow's end is also told where it is `from`. */
  place?(at: Point, board: Board, from?: Point): Point;
  /** What is under the pointer. */
  describe?(at: Point, scene: Scene<Board, Frame, View>): string | undefined;
  /** Where the fighting is, for the camera to follow. */
  focus?(scene: Scene<Board, Frame, View>): Point | undefined;
  /** For the graphs: by name, a number for each seat. It runs in a worker, as does the next. */
  measures?(frame: Frame): Record<string, number[]>;
  happenings?(frame: Frame): Happening[];
  /** Lets a person play on the board. It is called once, when the seat's first view has come. */
  input?(seat: Seat<View>): Input<View>;
}

/** All that a person's seat knows, kept up to date. It has no board file, seed or frame. */
export interface Seat<View = unknown> {
  /** The protocol's `start` message. */
  readonly start: Start;
  /** The latest view, and its tick. */
  readonly view: View;
  readonly tick: number;
  /** Whether that view awaits its answer. */
  readonly isToMove: boolean;
  /** The answer that was sent, if one was. Draw it: the next view may be long in coming. */
  readonly action: unknown;
  /** Answers the view. Gives false, and sends nothing, out of turn or if `legal` lacks the move. */
  act(action: unknown): boolean;
  /** Moves the camera. */
  lookAt(at: Point): void;
}

export interface Start {
  me: number;
  players: number;
  maxTurns: number;
  tickMs: number;
  ordersPerTick?: number;
  apm?: number;
  rows?: number;
  cols?: number;
}

/** Draws a seat's views, and turns a person's gestures into actions. A repaint follows each call. */
export interface Input<View = unknown> {
  /** In the painter's own units. */
  size: Point;
  /** For a large board: where the camera starts, and the units that it spans. It can then be moved. */
  home?: { at: Point; span: number };
  /** How to play. */
  help?: string;
  /** Gets each view in order, from the first, and again after a reload. Some may be skipped. */
  see?(view: View): void;
  draw(pen: CanvasRenderingContext2D, scene: InputScene): void;
  /** What is under the pointer. */
  describe?(at: Point): string | undefined;
  click?(at: Point, gesture: Gesture): void;
  /** A drag has ended. One finger or the left button drags; two or the right move the camera. */
  drag?(from: Point, to: Point, gesture: Gesture): void;
  /** Esc was pressed. */
  cancel?(): void;
  /** These three are asked for at every repaint. */
  buttons?(): Button[];
  status?(): string;
  /** A passing message, shown over the board, where it moves no button. */
  notice?(): string | undefined;
  /** Says in words why the referee or the rules refused an order. */
  explain?(refusal: { reason: string; order?: unknown }): string | undefined;
  /**
   * For a game in which all move at once. If it is defined, the page paces the ticks, and calls it
   * once a tick for the action to send. Queue the person's orders for it, and do not call `act`.
   */
  orders?(): unknown;
  /** That pace, at the speed of 1. By default it is game time, or else 3. */
  ticksPerSecond?: number;
}

export interface InputScene {
  /** Pixels a unit. */
  scale: number;
  /** From 0, when the latest view came, to 1. */
  progress: number;
  /** Where the mouse or a dragging finger is. */
  pointer?: Point;
  /** Where the drag began, during one. Draw the dragged piece, or call `selectionBox`. */
  dragFrom?: Point;
}

export interface Gesture {
  /** By the right button, or a long press. */
  secondary: boolean;
  shift: boolean;
  touch: boolean;
  /** The second click of a double click. It is dropped if the first one sent a move. */
  double: boolean;
}

export interface Button {
  label: string;
  press(): void;
  /** A letter or a digit that also presses it. */
  key?: string;
  /** Shown under the label, such as a cost. */
  detail?: string;
  /** A tooltip. */
  title?: string;
  draw?: Picture;
  disabled?: boolean;
  /** Shown as held down, as for a mode that is on. */
  active?: boolean;
}
