// The viewer's playback buttons and their keyboard shortcuts.
import painter from "@leitai/painter";
import type { Board } from "./board.ts";
import { button, element, fill, icon } from "./dom.ts";
import { forfeits } from "./forfeits.ts";
import type { History } from "./history.ts";
import { listenToKeys, type Shortcuts } from "./keyboard.ts";
import type { Parts } from "./mount.ts";
import type { Playback } from "./playback.ts";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  back: "M3 3h2v10H3zM13 3v10L6 8z",
  forward: "M11 3h2v10h-2zM3 3v10l7-5z",
  event: "M1 4l5 4-5 4zM11 3l4 5-4 5-4-5z",
  theme: "M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5a5.5 5.5 0 010 11z",
  follow: "M7 0h2v4H7zM7 12h2v4H7zM0 7h4v2H0zM12 7h4v2h-4zM8 6a2 2 0 100 4 2 2 0 000-4z",
  fit: "M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z",
};

/** Returns the playback buttons, and the camera's if the game draws its board. */
export function controls({ root, playback, help }: Parts, board: Board, history: History) {
  const toEvent = (direction: number) => {
    const others = forfeits(playback.outline).map(({ turn }) => turn);
    playback.seek(history.eventBeside(playback.turn, direction, others) ?? playback.turn);
  };
  const faster = () => SPEEDS.find((speed) => speed > playback.speed) ?? playback.speed;
  const slower = () => SPEEDS.findLast((speed) => speed < playback.speed) ?? playback.speed;
  const keys: Shortcuts = {
    " ": () => playback.toggle(),
    arrowleft: (turns) => playback.step(-turns),
    arrowright: (turns) => playback.step(turns),
    home: () => playback.seek(playback.first),
    end: () => playback.seek(playback.last),
    "[": () => toEvent(-1),
    "]": () => toEvent(1),
    arrowup: () => playback.setSpeed(faster()),
    arrowdown: () => playback.setSpeed(slower()),
    "+": () => board.camera.zoomBy(1.5),
    "=": () => board.camera.zoomBy(1.5),
    "-": () => board.camera.zoomBy(1 / 1.5),
    "0": () => follow(false),
    f: () => follow(!board.follows),
    v: () => playback.setSeat((playback.seat ?? -1) + 1),
    m: () => Object.assign(board, { showsMarks: !board.showsMarks }).repaint(),
    t: () => switchTheme(root),
    "?": () => help.toggle(),
  };
  const press = (face: Node | string, title: string, key: string) => {
    return button(face, title, () => keys[key](1));
  };
  listenToKeys(root, keys, () => {
    const wasOpen = help.isOpen;
    help.toggle(false);
    return wasOpen;
  });

  const following = press(icon(ICONS.follow), "Follow the fighting", "f");
  const follow = (isOn: boolean) => {
    board.follow(isOn);
    following.ariaPressed = String(isOn);
  };
  const zoom = [press("+", "Zoom in", "+"), press("−", "Zoom out", "-")];
  const fit = press(icon(ICONS.fit), "Fit the board", "0");
  const camera = painter.draw && element("div", "zoom", ...zoom, fit, painter.focus && following);

  const toggle = press("", "Play", " ");
  const clock = element("span", "clock");
  const speeds = [...new Set([...SPEEDS, playback.speed])].sort((a, b) => a - b);
  const speed = element("select", "button", ...speeds.map((it) => new Option(`${it}×`, `${it}`)));
  speed.ariaLabel = "Speed";
  speed.onchange = () => playback.setSpeed(Number(speed.value));
  playback.on("moment state", () => {
    const title = playback.isPlaying ? "Pause" : "Play";
    // A button whose face is replaced between press and release is not clicked.
    if (toggle.title !== title || !toggle.firstChild) {
      fill(toggle, icon(playback.isPlaying ? ICONS.pause : ICONS.play));
      Object.assign(toggle, { title, ariaLabel: title });
    }
    if (speed.value !== `${playback.speed}`) speed.value = `${playback.speed}`;
    clock.textContent = clockText(playback);
  });
  const buttons = element(
    "div",
    "controls",
    toggle,
    press(icon(ICONS.back), "Step back", "arrowleft"),
    press(icon(ICONS.forward), "Step forward", "arrowright"),
    press(icon(ICONS.event), "Next event", "]"),
    speed,
    clock,
    press(icon(ICONS.theme), "Light or dark", "t"),
    press("?", "Keys and legend", "?"),
  );
  return { buttons, camera };
}

function clockText({ turn, last, outline }: Playback): string {
  const seconds = Math.floor((turn * (outline.settings?.step_ms ?? 0)) / 1000);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const parts = [`${turn} / ${last}`, outline.settings?.step_ms && time, outline.isLive && "live"];
  return parts.filter(Boolean).join(" · ");
}

function switchTheme(root: HTMLElement): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
}
