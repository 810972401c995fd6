// Connects a person's seat. The game's own script is untrusted, and runs in a frame with no cookies
// and no network: this page holds the WebSocket, and passes the seat's messages in and out.
const holder = document.getElementById("seat");
const frame = holder.querySelector("iframe");
const note = document.getElementById("connection");
const [words, button] = note.children;
// The close codes of seat_socket.py.
const [OVER, TAKEN, REFUSED] = [4000, 4001, 4002];
// No view shows the last move, so open the replay there. The viewer stops at its last tick.
const AT_THE_END = "#turn=999999999";
const LONGEST_PAUSE_MS = 8000;
const TRIES_BEFORE_HINT = 4;
const WARNING_MS = 45_000;
const WAITING = {
  queued: "Waiting for a runner.",
  starting: "A runner is starting your opponent.",
  saving: "The game is over. Saving its replay…",
};
let socket;
let warning;
let failures = 0;
let isFed = false;
let hasStarted = false;

const tell = (message) => frame.contentWindow.postMessage(message, "*");
// It is used only so that Back closes the help, and does not leave the game.
const { Address } = await import(holder.dataset.address);
const address = new Address(window, { reopen() {}, closeHelp: () => tell("close the help") });

function say(text, tone = "", label = "", press = null) {
  note.hidden = !text;
  note.className = `note ${tone}`;
  if (words.textContent !== text) words.textContent = text;
  Object.assign(button, { hidden: !label, textContent: label, onclick: press });
}

/** A seat with no clock shows none, but the site waits only so long. */
function warnBefore(deadlineMs) {
  const warn = () => {
    say("You have under a minute left to play, or you forfeit.", "warn");
    note.scrollIntoView({ block: "nearest" });
  };
  clearTimeout(warning);
  if (deadlineMs <= WARNING_MS) return warn();
  say("");
  warning = setTimeout(warn, deadlineMs - WARNING_MS);
}

function receive({ data }) {
  const message = JSON.parse(data);
  failures = 0;
  if (message.t === "waiting") {
    clearTimeout(warning);
    const ahead = message.ahead ? ` People ahead of you: ${message.ahead}.` : "";
    return say(WAITING[message.state] + ahead);
  }
  tell({ receive: data });
  if (message.t === "obs" && message.deadlineMs) warnBefore(message.deadlineMs);
  if (message.t !== "start") return;
  say("");
  // From now on the way out is to resign, which keeps the replay.
  document.getElementById("cancel").hidden = true;
  holder.scrollIntoView({ block: "nearest" });
  frame.focus({ preventScroll: true });
  hasStarted = true;
}

function closed({ code, reason }) {
  if (code === OVER) return location.replace(holder.dataset.match + AT_THE_END);
  clearTimeout(warning);
  if (code === TAKEN) {
    say("This game is open in another tab.", "warn", "Play here", connect);
  } else if (code === REFUSED) {
    say(reason, "bad", "Load the page again", () => location.reload());
  } else {
    const hint = "If this lasts, tell the organiser that WebSockets do not reach the site.";
    const why = reason || (failures >= TRIES_BEFORE_HINT && !hasStarted ? hint : "");
    say(`The connection is lost. Trying again… ${why}`, "warn");
    setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS));
  }
  if (hasStarted) tell({ disconnect: words.textContent });
  note.scrollIntoView({ block: "nearest" });
}

function connect() {
  if (!failures) say("Connecting…");
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${holder.dataset.match}/seat`);
  Object.assign(socket, { onmessage: receive, onclose: closed });
}

function fail(why) {
  say(`The game could not be shown (${why}).`, "bad", "Try again", () => location.reload());
}

async function feed() {
  isFed = true;
  try {
    const response = await fetch(holder.dataset.script);
    if (!response.ok) throw new Error(`status ${response.status}`);
    tell({ script: await response.blob(), options: JSON.parse(holder.dataset.options) });
  } catch (error) {
    fail(error.message);
  }
}

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  if (data?.listening && !isFed) feed();
  else if (data?.mounted && !socket) connect();
  else if (data?.failed) fail(String(data.failed).slice(0, 200));
  // The game's script is untrusted, so it cannot trap the Back button.
  else if (data?.isHelpOpen === true && navigator.userActivation.isActive) address.setHelp(true);
  else if (data?.isHelpOpen === false) address.setHelp(false);
  else if (typeof data?.send === "string" && socket?.readyState === WebSocket.OPEN) {
    clearTimeout(warning);
    socket.send(data.send);
  }
});
// The frame may have spoken before this script ran.
tell("ask");
