// The script of the page on which a person plays at home. It joins `leitai play` by a WebSocket.
import { Address } from "../address.js";
import { following } from "../following.ts";
import type { Viewer } from "../mount.ts";
import { fileOf, valueIn } from "../packed.ts";
import type { SeatOptions } from "./api.ts";

type Viz = typeof import("../viz.ts");

/** The command's last message. Its files are gzipped, in base64. */
interface ReplayMessage {
  replay: string;
  /** The frames and views, for the plain viewer. */
  decoded?: string;
  /** The replay's viewer, if it is not the one that was played in. */
  viz: string | null;
  forkCommand: string;
}

const REPLACED = "This seat is now open in another tab.";
const STOPPED = "The command has ended, and with it the match. To play again, run it again.";

const find = (selector: string) => document.querySelector(selector) as HTMLAnchorElement;
const contents: { viz: string; options: Omit<SeatOptions, "send"> } = JSON.parse(
  find("#contents").text,
);

function load(source: string): Promise<Viz> {
  return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

const viz = await load(contents.viz);
const socket = new WebSocket(`ws://${location.host}${location.pathname}seat`);
find("main").replaceChildren();
let viewer: Viewer | undefined;
/** Replaces the seat with its replay, once there is one. */
let watch = () => {};
const address = new Address(window, {
  reopen: () => watch(),
  closeHelp: () => (viewer ?? seat).closeHelp(),
});
const seat = viz.mountSeat(find("main"), {
  ...contents.options,
  send: (it) => socket.send(it),
  onHelp: (isOpen) => address.setHelp(isOpen),
});

async function offerReplay({ replay, decoded, viz: other, forkCommand }: ReplayMessage) {
  const file = fileOf(replay);
  const input = decoded ? { ...(await valueIn(replay)), decoded: await valueIn(decoded) } : file;
  const { mount } = other ? await load(other) : viz;
  const link = find("header a[download]");
  Object.assign(link, { href: URL.createObjectURL(file), hidden: false });
  watch = () => {
    (viewer ?? seat).destroy();
    viewer = mount(find("main"), input, following(address, { autoplay: true, forkCommand }));
    Object.assign(find(".leitai-viewer"), { tabIndex: 0 }).focus();
  };
  // The page was reloaded while it showed the replay.
  if (address.isSet) return watch();
  seat.finish(other ? undefined : input, [
    { label: "Watch the replay", press: watch },
    { label: "Save the replay", press: () => link.click() },
  ]);
}

// The command sends an `age` before each message that it repeats to a new tab.
let ageMs = 0;
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.t === "replay") void offerReplay(message);
  else if (message.t !== "age") seat.receive(data, ageMs);
  ageMs = message.t === "age" ? message.ms : 0;
};
socket.onclose = ({ reason }) => {
  const again = { label: "Play here", press: () => location.reload() };
  if (reason === "replaced") seat.disconnect(REPLACED, [again]);
  else seat.disconnect(STOPPED);
};
// A page that the browser kept for Back has lost its socket.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
