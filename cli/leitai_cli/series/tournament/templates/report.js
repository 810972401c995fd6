// Filters the list of games, and puts a replay into the one viewer that the page holds.
const find = (selector) => document.querySelector(selector);
const stored = (id) => JSON.parse(document.getElementById(id).text);
const [one, other, board] = document.querySelectorAll("#games select");
const dialog = find("dialog");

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
  const page = new DOMParser().parseFromString(stored("viewer"), "text/html");
  const contents = page.getElementById("contents");
  const filled = { ...JSON.parse(contents.text), ...stored(button.value) };
  contents.text = JSON.stringify(filled).replaceAll("<", "\\u003c");
  page.querySelector("header span").textContent = button.value;
  const names = button.closest("li").querySelectorAll(".placings bdi");
  find("dialog b").textContent = [...names].map((name) => name.textContent).join(" v ");
  find("iframe").srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  dialog.showModal();
  find("iframe").focus();
}

for (const link of document.querySelectorAll(".map a")) {
  link.addEventListener("click", () => {
    [one.value, other.value = ""] = link.dataset.bots.split(" ");
    board.value = link.dataset.board ?? "";
    filter();
  });
}
for (const button of document.querySelectorAll("#games button")) {
  button.addEventListener("click", () => watch(button));
}
find("#games form").addEventListener("change", filter);
// Or else the match would play on, unseen.
dialog.addEventListener("close", () => dialog.open || find("iframe").removeAttribute("srcdoc"));
filter();
