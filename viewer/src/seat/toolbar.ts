// The controls of a person's seat that every game has: the pace, the help and resigning.
import { button, type Child, element, fill, icon } from "../dom.ts";
import { legend } from "../legend.ts";
import type { Part } from "./moves.ts";
import { SPEEDS } from "./pacer.ts";
import type { SeatState } from "./state.ts";
import type { Surface } from "./surface.ts";

const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  step: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const PACE_KEYS = [
  ["Space", "play or pause; you can give orders while paused"],
  [".", "play one tick"],
  ["[ ]", "slower or faster"],
];
const CAMERA_KEYS = [
  ["Arrows", "move over the board; or drag with the right button, or with two fingers"],
  ["+ −", "zoom; or use the wheel, or pinch"],
];

export function toolbar(
  state: SeatState,
  surface: Surface,
  onDialog: (isOpen: boolean) => void = () => {},
): Part & { showHelp(): void; close(): void } {
  const dialog = element("dialog", "play-dialog");
  const close = () => dialog.close();
  // The second click of a double click on the opening button lands on the backdrop.
  dialog.onclick = (event) => event.target === dialog && event.detail < 2 && close();
  function open(label: string, ...children: Child[]): void {
    surface.pacer?.pause();
    fill(dialog, element("div", "play-stack", ...children)).ariaLabel = label;
    dialog.showModal();
    onDialog(true);
  }
  dialog.onclose = () => onDialog(dialog.open);
  function askToResign(): void {
    const confirm = worded("Yes, resign", () => {});
    confirm.onclick = (event) => {
      if (event.detail > 1) return;
      close();
      state.resign();
    };
    const answers = element("div", "play-buttons", worded("Play on", close), confirm);
    open("Resign", element("div", "play-headline", "Resign, and lose the match?"), answers);
  }
  const showHelp = () => {
    const top = element("div", "play-bar", element("div", "play-headline", "How to play"));
    top.append(worded("Close", close));
    open("Help", top, ...help(state, surface));
  };

  const toggle = plain(button("", "", () => surface.pacer?.toggle()));
  const step = plain(button(icon(ICONS.step), "Play one tick", () => surface.pacer?.step()));
  const speed = element(
    "select",
    "play-button",
    ...SPEEDS.map((it) => new Option(`${it}×`, `${it}`)),
  );
  speed.ariaLabel = "Speed";
  speed.onchange = () => {
    surface.pacer?.setSpeed(Number(speed.value));
    speed.blur();
  };
  const resign = worded("Resign", askToResign);
  const pace = element("div", "play-pace", toggle, step, speed);
  const bar = element(
    "div",
    "play-bar",
    pace,
    resign,
    plain(button("?", "Help", showHelp)),
    dialog,
  );

  function update(): void {
    const { pacer } = surface;
    pace.hidden = !pacer || !state.isLive;
    resign.hidden = !state.isLive;
    if (!state.isLive && dialog.ariaLabel === "Resign") close();
    if (!pacer) return;
    const title = pacer.isRunning ? "Pause" : "Play";
    if (toggle.title !== title) {
      fill(toggle, icon(pacer.isRunning ? ICONS.pause : ICONS.play));
      Object.assign(toggle, { title, ariaLabel: title });
    }
    if (speed.value !== `${pacer.speed}`) speed.value = `${pacer.speed}`;
  }
  return { element: bar, update, showHelp, close };
}

function help(state: SeatState, { input, pacer }: Surface): Child[] {
  const general = state.legal
    ? "When it is your turn, choose one of the legal moves."
    : "When it is your turn, type your action as the game's rules describe it, and press Enter.";
  const keys = [
    ...(pacer ? PACE_KEYS : []),
    ...(input?.home ? CAMERA_KEYS : []),
    ...(input?.cancel ? [["Esc", "cancel"]] : []),
    ["?", "this help"],
  ];
  const lines = keys.flatMap(([key, does]) => [element("b", "", key), element("span", "", does)]);
  const text = element("div", "play-status", input?.help ?? general);
  return [text, element("div", "play-keys", ...lines), input && legend()];
}

function plain(made: HTMLButtonElement): HTMLButtonElement {
  return Object.assign(made, { className: "lv-play-button" });
}

function worded(label: string, press: () => void): HTMLButtonElement {
  return Object.assign(plain(button(label, label, press)), { title: "" });
}
