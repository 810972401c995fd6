// The fallback painter for a game that has none. It shows each frame as text.
import type { Painter } from "./painter.ts";

export default { turnsPerSecond: 2 } satisfies Painter as Painter;
