// Sends key presses to the viewer's shortcuts, except those that belong to a focused control.
export type Shortcuts = Record<string, (turns: number) => void>;

const CONTROLS = "button,select,summary";
const TOGGLES = [" ", "?"];

/** `onEscape` returns whether it had anything to close. */
export function listenToKeys(root: HTMLElement, keys: Shortcuts, onEscape: () => boolean): void {
  // A control keeps its own keys only if it was reached with the keyboard.
  let clicked: Element | null = null;
  root.addEventListener("pointerdown", ({ target }) => {
    clicked = (target as Element).closest(CONTROLS);
  });
  root.addEventListener("focusout", ({ target }) => {
    // A control stays the active element while another window is in front.
    if (target === clicked && document.activeElement !== clicked) clicked = null;
  });

  root.tabIndex = 0;
  root.onkeydown = (event) => {
    const [key, target] = [event.key.toLowerCase(), event.target as Element];
    if (key === "escape" && onEscape()) return event.preventDefault();
    const isOwn = target !== clicked && target.matches(key === " " ? CONTROLS : "select");
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (isOwn || isModified || !Object.hasOwn(keys, key)) return;
    event.preventDefault();
    // Or else releasing Space could still press the control.
    if (target === clicked) root.focus({ preventScroll: true });
    if (!event.repeat || !TOGGLES.includes(key)) keys[key](event.shiftKey ? 10 : 1);
  };
}
