// Draws the whole board, layer by layer, for a replay and for a person's seat alike.
import { drawAirEffects, drawGroundEffects } from "./effects.ts";
import { groundOf } from "./ground.ts";
import type { Stage } from "./snapshot.ts";
import type { Stamp } from "./sprites.ts";
import { drawBars, drawOrders, drawSites, drawWalkers } from "./units.ts";

/** What a person's seat adds. */
export interface Overlay {
  selected: ReadonlySet<number>;
  /** Draws on the ground, under the units. */
  underfoot(stamp: Stamp): void;
}

export function drawStage(pen: CanvasRenderingContext2D, stage: Stage, overlay?: Overlay): void {
  const {
    board,
    scale,
    seat,
    snapshots: [now],
  } = stage;
  const ground = groundOf(board);
  ground.draw(pen, scale, now);
  const stamp = ground.sprites.stamper(pen);
  drawSites(pen, stamp, stage);
  drawGroundEffects(pen, stamp, stage);
  if (overlay) overlay.underfoot(stamp);
  else if (seat !== undefined) drawOrders(pen, stage, now.units.values());
  drawWalkers(stamp, stage);
  drawAirEffects(pen, stamp, stage);
  drawBars(pen, stage, overlay?.selected ?? new Set());
}
