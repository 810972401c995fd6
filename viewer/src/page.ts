// The script of the page that `leitai view` serves or writes. All that it shows is inside it.
import { Address } from "./address.js";
import { following } from "./following.ts";
import type { Options, Viewer } from "./mount.ts";
import { fileOf, valueIn } from "./packed.ts";
import type { ReplayInput } from "./replay.ts";

interface Contents extends News {
  viz: string;
  /** For the plain viewer, packed as the replay is. */
  decoded?: string;
  options: Options;
  /** Set if the server is still checking the replay. */
  isChecking?: boolean;
}

/** What a page holds from the start, or is sent by its server once that is known. */
interface News {
  /** Gzipped, in base64. Without it, the match is live, and comes over a WebSocket. */
  replay?: string;
  /** Why the replay cannot be trusted. */
  warning?: string;
}

const find = (selector: string) => document.querySelector(selector) as HTMLAnchorElement;
const contents: Contents = JSON.parse(find("#contents").text);
const script = URL.createObjectURL(new Blob([contents.viz], { type: "text/javascript" }));
const { mount }: typeof import("./viz.ts") = await import(script);

let viewer: Viewer | undefined;
/** The replay, or the first line of a live match's record. */
let input: ReplayInput | undefined;
const laterLines: string[] = [];
// A tournament's report shows this page in a frame, which has no address of its own.
const host = location.href === "about:srcdoc" ? parent : window;
const address = new Address(host, { reopen: show, closeHelp: () => viewer?.closeHelp() });

function show(): void {
  if (!input) return;
  viewer?.destroy();
  find("main").replaceChildren();
  viewer = mount(find("main"), input, following(address, contents.options));
  for (const line of laterLines) viewer.extend(line);
  find(".leitai-viewer").tabIndex = 0;
  find(".leitai-viewer").focus();
}

function addLine(line: string): void {
  if (viewer) {
    laterLines.push(line);
    viewer.extend(line);
  } else {
    input = line;
    show();
  }
}

function tell({ replay, warning }: News): void {
  if (replay) find("header a").href = URL.createObjectURL(fileOf(replay));
  if (replay) find("header a").hidden = false;
  if (warning) find("#warning").textContent = warning;
}

/** The server sends a live match's record as text, and then its news as bytes. */
function listen(): WebSocket {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}live`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") addLine(data);
    else tell(JSON.parse(new TextDecoder().decode(data)));
  };
  return socket;
}

find("header button").hidden = false;
find("header button").onclick = () => address.copy(find("header button"));
// After a click, though not after a key, the viewer's keys go on working.
find("header").onclick = ({ detail }) => detail && find(".leitai-viewer")?.focus();
find("header").onkeydown = ({ key }) => key === "Escape" && address.closeHelp();

const { replay, decoded, isChecking } = contents;
tell(contents);
if (replay) {
  if (isChecking) listen();
  input = decoded
    ? { ...(await valueIn(replay)), decoded: await valueIn(decoded) }
    : fileOf(replay);
  show();
} else {
  // A reload must go on following the match, and not stop at a tick.
  address.follows = false;
  listen().onclose = ({ reason }) => {
    // A viewer with no engine can show only a match that is over.
    if (reason === "reload") return location.reload();
    if (reason !== "ended") {
      find("header span").append(" (the match was stopped)");
      if (viewer) addLine('{"reason": "stopped"}');
    }
    address.follows = true;
    address.update();
  };
}
