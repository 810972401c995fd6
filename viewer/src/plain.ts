// The painter of a game that has none: each frame is shown as text.
import type { Painter } from "./painter.ts";

export default { turnsPerSecond: 2 } satisfies Painter as Painter;
