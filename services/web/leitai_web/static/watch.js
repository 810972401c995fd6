// Feeds each viewer's frame. The frame has no cookies and no network, so this page does the fetching.
const TALLEST = 3000;

async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok || response.redirected) throw new Error(`status ${response.status}`);
  return response.blob();
}

async function download(holder) {
  try {
    const { viewer, file } = holder.dataset;
    const [script, contents] = await Promise.all([fetched(viewer), fetched(file)]);
    return { script, file: contents };
  } catch (error) {
    const note = Object.assign(document.createElement("p"), { className: "note bad" });
    note.role = "alert";
    note.textContent = `This could not be fetched (${error.message}). Load the page again.`;
    holder.replaceWith(note);
  }
}

/** Keeps the viewer's tick and seat in this page's address, and has `button` copy that. */
async function keepAddress(button, frame, reopen) {
  const { Address } = await import(button.dataset.script);
  const tell = (message) => frame.contentWindow?.postMessage(message, "*");
  const address = new Address(window, { reopen, closeHelp: () => tell("close the help") });
  button.addEventListener("click", ({ detail }) => {
    address.copy(button);
    // After a click, though not after a key, the viewer's keys go on working.
    if (!detail) return;
    frame.focus({ preventScroll: true });
    tell("focus");
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && address.closeHelp());
  // A game's viewer is untrusted, so it gives only numbers, and cannot trap the Back button.
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    const { turn, seat, isHelpOpen } = data ?? {};
    if (Number.isSafeInteger(turn)) address.update({ turn });
    if (Number.isSafeInteger(seat) || seat === null) address.update({ seat });
    if (isHelpOpen === false) address.setHelp(false);
    if (isHelpOpen === true && navigator.userActivation.isActive) address.setHelp(true);
  });
  // A phone has no room for both the page's headings and the viewer's controls.
  const isSmall = matchMedia("(max-width: 599px), (max-height: 599px)").matches;
  if (isSmall && !scrollY) frame.scrollIntoView();
  return address;
}

async function watch(holder) {
  const frame = holder.querySelector("iframe");
  const tell = (message) => frame.contentWindow?.postMessage(message, "*");
  const options = JSON.parse(holder.dataset.options);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) options.autoplay = false;
  let files;
  const show = () => {
    if (!files) return;
    tell({ ...files, by: holder.dataset.by, options: address?.applyTo(options) ?? options });
  };
  const copyLink = document.getElementById("copy-link");
  const address = copyLink && (await keepAddress(copyLink, frame, show));

  const tellHeight = () => tell({ screenHeight: innerHeight });
  addEventListener("resize", tellHeight);
  let isFed = false;
  addEventListener("message", async ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data?.listening && !isFed) {
      isFed = true;
      files = await download(holder);
      tellHeight();
      show();
    } else if (Number.isFinite(data?.height)) {
      frame.style.height = data.height ? `${Math.min(data.height, TALLEST)}px` : "";
    }
  });
  // The frame may have spoken before this script ran.
  tell("ask");
}

for (const holder of document.querySelectorAll("[data-viewer]")) watch(holder);
