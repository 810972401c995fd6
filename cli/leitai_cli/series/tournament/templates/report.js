// Filters the list of games, and puts a replay into the one viewer that the page holds.
// The address says which game is open, as `#game=game-1-2`. The viewer adds its tick and seat.
const find = (selector) => document.querySelector(selector);
const stored = (id) => JSON.parse(document.getElementById(id).text);
const [one, other, board] = document.querySelectorAll("#games select");
const dialog = find("dialog");
const buttons = [...document.querySelectorAll("#games button")];
/** The button of the game that is open. */
let watched;

function filter() {
  let count = 0;
  for (const game of document.querySelectorAll("#games li")) {
    const bots = ["", ...game.dataset.bots.split(" ")];
    const hasBots = bots.includes(one.value) && bots.includes(other.value);
    game.hidden = !hasBots || !["", game.dataset.board].includes(board.value);
    if (!game.hidden) count++;
  }
  find("#games output").value = `${count} listed`;
}

function watch(button) {
  watched = button;
  const page = new DOMParser().parseFromString(stored("viewer"), "text/html");
  const contents = page.getElementById("contents");
  const filled = { ...JSON.parse(contents.text), ...stored(button.value) };
  contents.text = JSON.stringify(filled).replaceAll("<", "\\u003c");
  page.querySelector("header span").textContent = button.value;
  const names = button.closest("li").querySelectorAll(".placings bdi");
  find("dialog b").textContent = [...names].map((name) => name.textContent).join(" v ");
  // Loading a page into a frame that already has one would add to the history.
  const frame = Object.assign(document.createElement("iframe"), { title: "Replay" });
  frame.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  frame.onload = () => frame.contentWindow.addEventListener("keydown", closeOnEscape);
  dialog.append(frame);
  dialog.showModal();
  frame.focus();
}

/** The viewer takes Esc for itself while its help is open. */
function closeOnEscape({ key, defaultPrevented }) {
  if (key === "Escape" && !defaultPrevented) dialog.close();
}

function followAddress() {
  const name = new URLSearchParams(location.hash.slice(1)).get("game");
  const button = buttons.find(({ value }) => value === name);
  // `depth` counts the history entries above the report's own, so that closing can leave them all.
  if (button && !history.state?.depth) {
    const link = location.href;
    history.replaceState(null, "", "#games");
    history.pushState({ depth: 1 }, "", link);
  }
  if (button === watched) return;
  stopWatching();
  if (button) watch(button);
  else dialog.close();
}

/** Or else the match would play on, unseen. */
function stopWatching() {
  watched = undefined;
  find("iframe")?.remove();
}

for (const link of document.querySelectorAll(".map a")) {
  link.addEventListener("click", () => {
    [one.value, other.value = ""] = link.dataset.bots.split(" ");
    board.value = link.dataset.board ?? "";
    filter();
  });
}
for (const button of buttons) {
  button.addEventListener("click", () => {
    history.pushState({ depth: (history.state?.depth ?? 0) + 1 }, "", `#game=${button.value}`);
    followAddress();
  });
}
find("#games form").addEventListener("change", filter);
dialog.addEventListener("close", () => {
  if (!watched || dialog.open) return;
  stopWatching();
  history.go(-history.state.depth);
});
addEventListener("popstate", followAddress);
followAddress();
filter();
