// A row of buttons that is described afresh at every repaint, and changes only where it must.
import { element, fill } from "../dom.ts";
import { picture } from "../legend.ts";
import type { Button } from "../painter.ts";

const PICTURE_SIDE = 28;
const DOUBLE_TAP_MS = 350;

export class ButtonRow {
  readonly element = element("div", "play-buttons");
  #buttons: Button[] = [];
  #faces: string[] = [];
  #lastClickMoved = false;

  /** `press` presses a button, and says whether that sent a move. */
  constructor(private readonly press: (button: Button) => boolean) {}

  /** Elements are kept, since one that is replaced loses the focus and any click under way. */
  show(buttons: Button[]): void {
    this.#buttons = buttons;
    const { children } = this.element;
    while (children.length > buttons.length) children[buttons.length].remove();
    for (const [
      index,
      { label, key, detail, title, draw, disabled, active },
    ] of buttons.entries()) {
      const made = (children[index] as HTMLElement) ?? this.#add(index);
      const face = JSON.stringify([label, key, detail, title]);
      if (this.#faces[index] !== face || !made.firstChild) {
        const words = element("span", "", label, detail && element("span", "play-detail", detail));
        const hotKey = key && key !== label && element("span", "play-key", key.toUpperCase());
        if (hotKey) hotKey.ariaHidden = "true";
        fill(made, draw && picture(draw, PICTURE_SIDE), words, hotKey);
        Object.assign(made, { title: title ?? "", ariaKeyShortcuts: key ?? null });
        this.#faces[index] = face;
      }
      made.ariaDisabled = disabled ? "true" : null;
      made.ariaPressed = active === undefined ? null : String(active);
    }
  }

  /** Says whether any button has that key. */
  pressKey(key: string): boolean {
    const button = this.#buttons.find((each) => each.key?.toLowerCase() === key && !each.disabled);
    if (button) this.press(button);
    return Boolean(button);
  }

  #add(index: number): HTMLElement {
    const made = Object.assign(element("button", "play-button"), { type: "button" });
    let clickedAt: number | undefined;
    made.onclick = (event) => {
      const button = this.#buttons[index];
      // Not every browser counts taps.
      const isTap = (event as PointerEvent).pointerType === "touch";
      const isDouble = isTap
        ? event.timeStamp - (clickedAt ?? 0) < DOUBLE_TAP_MS
        : event.detail > 1;
      if (button.disabled || (isDouble && this.#lastClickMoved)) return;
      clickedAt = event.timeStamp;
      this.#lastClickMoved = this.press(button);
    };
    return this.element.appendChild(made);
  }
}
