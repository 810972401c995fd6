// Feeds each viewer's frame. The frame has no cookies and no network, so this page does the fetching.
const TALLEST = 3000;

async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok || response.redirected) throw new Error(`status ${response.status}`);
  return response.blob();
}

async function feed(holder, frame) {
  const { viewer, file, by } = holder.dataset;
  const options = JSON.parse(holder.dataset.options);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) options.autoplay = false;
  try {
    const [script, contents] = await Promise.all([fetched(viewer), fetched(file)]);
    frame.contentWindow.postMessage({ script, file: contents, by, options }, "*");
  } catch (error) {
    const note = Object.assign(document.createElement("p"), { className: "note bad" });
    note.role = "alert";
    note.textContent = `This could not be fetched (${error.message}). Load the page again.`;
    holder.replaceWith(note);
  }
}

for (const holder of document.querySelectorAll("[data-viewer]")) {
  const frame = holder.querySelector("iframe");
  let isFed = false;
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data?.listening && !isFed) {
      isFed = true;
      feed(holder, frame);
    } else if (Number.isFinite(data?.height)) {
      frame.style.height = data.height ? `${Math.min(data.height, TALLEST)}px` : "";
    }
  });
  // The frame may have spoken before this script ran.
  frame.contentWindow.postMessage("ask", "*");
}
