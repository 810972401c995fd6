// The script of the page that `leitai view` serves or writes. All that it shows is inside it.
import type { Options, Viewer } from "./mount.ts";
import type { ReplayInput } from "./replay.ts";

interface Contents {
  viz: string;
  /** Gzipped, in base64. Without it, the match is live, and comes over a WebSocket. */
  replay?: string;
  /** For the plain viewer, likewise. */
  decoded?: string;
  options: Options;
}

const find = (selector: string) => document.querySelector(selector) as HTMLAnchorElement;
const { viz, replay, decoded, options }: Contents = JSON.parse(find("#contents").text);
const script = URL.createObjectURL(new Blob([viz], { type: "text/javascript" }));
const { mount }: typeof import("./viz.ts") = await import(script);

function show(input: ReplayInput): Viewer {
  find("main").replaceChildren();
  const viewer = mount(find("main"), input, options);
  find(".leitai-viewer").tabIndex = 0;
  find(".leitai-viewer").focus();
  return viewer;
}

function fileOf(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type: "application/gzip" });
}

function valueIn(file: Blob): Promise<object> {
  return new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

if (replay) {
  const file = fileOf(replay);
  Object.assign(find("header a"), { href: URL.createObjectURL(file), hidden: false });
  show(decoded ? { ...(await valueIn(file)), decoded: await valueIn(fileOf(decoded)) } : file);
} else {
  let viewer: Viewer | undefined;
  const socket = new WebSocket(`ws://${location.host}${location.pathname}live`);
  socket.onmessage = ({ data }) => {
    if (viewer) viewer.extend(data);
    else viewer = show(data);
  };
  socket.onclose = ({ reason }) => {
    // A viewer with no engine can show only a match that is over.
    if (reason === "reload") location.reload();
    else if (reason !== "ended") {
      find("header span").append(" (the match was stopped)");
      viewer?.extend('{"reason": "stopped"}');
    }
  };
}
