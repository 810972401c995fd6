// The keyboard shortcuts of a person's seat. Letters and digits are left to the game's buttons.
import type { Point } from "../painter.ts";
import type { ButtonRow } from "./button_row.ts";
import { SPEEDS } from "./pacer.ts";
import type { Surface } from "./surface.ts";

const PAN_PIXELS = 60;
const PANS: Record<string, Point> = {
  arrowleft: [PAN_PIXELS, 0],
  arrowright: [-PAN_PIXELS, 0],
  arrowup: [0, PAN_PIXELS],
  arrowdown: [0, -PAN_PIXELS],
};

export function listenForKeys(
  root: HTMLElement,
  surface: Surface,
  buttons: ButtonRow,
  showHelp: () => void,
  life: AbortSignal,
): void {
  function shortcuts(): Record<string, () => void> {
    const { pacer, camera, input } = surface;
    const paceKeys = pacer && {
      " ": () => pacer.toggle(),
      ".": () => pacer.step(),
      "[": () => pacer.setSpeed(SPEEDS.findLast((it) => it < pacer.speed)),
      "]": () => pacer.setSpeed(SPEEDS.find((it) => it > pacer.speed)),
    };
    const pans = Object.entries(PANS).map(([key, by]) => [key, () => camera?.panBy(by)]);
    const cameraKeys = input?.home && {
      ...Object.fromEntries(pans),
      "+": () => camera?.zoomBy(1.5),
      "=": () => camera?.zoomBy(1.5),
      "-": () => camera?.zoomBy(1 / 1.5),
    };
    const cancel = () => surface.tell((it) => it.cancel?.());
    return { ...paceKeys, ...cameraKeys, escape: cancel, "?": showHelp };
  }

  function onKey(event: KeyboardEvent): void {
    const [target, key] = [event.target as Element, event.key.toLowerCase()];
    // The focus falls back to the body when the button that had it is taken away.
    const isOurs = root.contains(target) || target === document.body;
    const isTaken = target.matches("textarea, select") || root.querySelector("dialog[open]");
    // Some keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
    const isChord =
      (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!isOurs || isTaken || isChord) return;
    const keys = shortcuts();
    const isShortcut = Object.hasOwn(keys, key);
    // Space must not also press the button that has the focus, which happens as it comes up.
    if (isShortcut) event.preventDefault();
    if (event.type === "keyup") return;
    // A key that is held down must not play move after move.
    if (event.repeat && (!isShortcut || key === " ")) {
      if (key === "enter") event.preventDefault();
    } else if (isShortcut) keys[key]();
    else if (buttons.pressKey(key)) event.preventDefault();
  }
  document.addEventListener("keydown", onKey, { signal: life });
  document.addEventListener("keyup", onKey, { signal: life });
}
