// What a game's `viz/painter` gives the shared viewer. It imports this file as "@leitai/viewer".
export * from "./drawing.ts";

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
}

export interface Happening {
  kind: "battle" | "raze";
  /** How large it was, such as the number of the dead. */
  weight: number;
}

/** All of it is optional. With no `draw`, a frame is shown as text. */
export interface Painter<Board = unknown, Frame = unknown, View = unknown> {
  /** At the speed of 1. By default, 10. */
  turnsPerSecond?: number;
  /** What the shapes mean. */
  legend?: string;
  size?(board: Board): Point;
  draw?(pen: CanvasRenderingContext2D, scene: Scene<Board, Frame, View>): void;
  /** Where the place is that a bot's mark names. An arrow's end is also told where it is `from`. */
  place?(at: Point, board: Board, from?: Point): Point;
  /** What is under the pointer. */
  describe?(at: Point, scene: Scene<Board, Frame, View>): string | undefined;
  /** Where the fighting is, for the camera to follow. */
  focus?(scene: Scene<Board, Frame, View>): Point | undefined;
  /** For the graphs: by name, a number for each seat. It runs in a worker, as does the next. */
  measures?(frame: Frame): Record<string, number[]>;
  happenings?(frame: Frame): Happening[];
}
