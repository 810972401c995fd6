// Comforts for every page. Each page works without them.
const all = (selector) => document.querySelectorAll(selector);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

function showLocalTimes() {
  const style = { day: "numeric", month: "short", year: "numeric", timeZoneName: "short" };
  for (const time of all("time[data-local]")) {
    const moment = new Date(time.dateTime);
    time.textContent = moment.toLocaleString("en-GB", {
      ...style,
      hour: "numeric",
      minute: "2-digit",
    });
  }
}

/** Keeps the part marked `data-live` as the server now has it, until it comes without the mark. */
async function keepLive() {
  const seen = new Map();
  for (let part = all("[data-live]")[0]; part; part = all("[data-live]")[0]) {
    await pause(Number(part.dataset.live));
    if (document.hidden || part.querySelector("a:focus, button:focus")) continue;
    const response = await fetch(location.href).catch(() => null);
    if (response?.redirected || response?.status === 405) return;
    if (!response?.ok) {
      await pause(Number(response?.headers.get("Retry-After") ?? 5));
      continue;
    }
    const page = new DOMParser().parseFromString(
      await response.text().catch(() => ""),
      "text/html",
    );
    if (!page.querySelector("main")) continue;
    const hasEnded = !page.getElementById(part.id)?.dataset.live;
    if (hasEnded && "reloads" in part.dataset) return location.reload();
    for (const id of [part.id, part.dataset.with]) {
      const fresh = id && page.getElementById(id);
      if (!fresh || fresh.outerHTML === seen.get(id)) continue;
      seen.set(id, fresh.outerHTML);
      document.getElementById(id).replaceWith(fresh);
    }
    showLocalTimes();
    announce();
  }
}

function announce() {
  const announcer = document.getElementById("announcer");
  const news = all("[data-announce]")[0]?.textContent;
  if (announcer && announcer.textContent !== news) announcer.textContent = news;
}

for (const input of all("input[data-most]")) {
  input.addEventListener("change", () => {
    const most = Number(input.dataset.most);
    const isOver = input.files[0]?.size > most;
    input.setCustomValidity(isOver ? `This file is over the limit of ${most / 2 ** 20} MiB.` : "");
    if (isOver) input.reportValidity();
  });
}

for (const button of all("[data-busy]")) {
  const label = button.textContent;
  const show = (disabled, textContent) => Object.assign(button, { disabled, textContent });
  button.form.addEventListener("submit", () => show(true, button.dataset.busy));
  addEventListener("pageshow", () => show(false, label));
}

for (const box of all("[data-reveals]")) {
  box.addEventListener("change", () => {
    box.form.elements[box.dataset.reveals].type = box.checked ? "text" : "password";
  });
}

for (const button of all("[data-copies]")) {
  button.addEventListener("click", async () => {
    const input = button.parentElement.querySelector("input");
    input.select();
    // A site without TLS has no `clipboard`.
    if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
    else document.execCommand("copy");
    button.textContent = "Copied";
  });
}

showLocalTimes();
keepLive();
