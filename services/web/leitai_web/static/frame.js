// Runs inside the sandboxed frame, and shows what the page around it posts in.
const main = document.querySelector("main");
const tell = (news) => parent.postMessage(news, "*");
let viz;
let viewer;

async function show({ script, file, by, options }) {
  viz ??= import(URL.createObjectURL(script));
  const exports = await viz;
  viewer?.destroy();
  viewer = exports[by](main, file, {
    ...options,
    onTurn: (turn) => tell({ turn }),
    onSeat: (seat) => tell({ seat }),
    onHelp: (isHelpOpen) => tell({ isHelpOpen }),
  });
  if (options.tier === "stage") resizes.observe(main);
}

// Where the stage has no room for its side panel, that goes below, and the frame must grow.
const resizes = new ResizeObserver(() => {
  requestAnimationFrame(() => {
    const grows = main.classList.toggle("grows", innerWidth < 600);
    tell({ height: grows ? main.offsetHeight : 0 });
  });
});

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data === "ask") tell({ listening: true });
  else if (data === "close the help") viewer?.closeHelp();
  else if (data === "focus") main.firstElementChild?.focus({ preventScroll: true });
  else if (data.screenHeight) main.style.setProperty("--screen-height", `${data.screenHeight}px`);
  else show(data);
});
tell({ listening: true });
