// Runs inside the sandboxed frame, and shows what the page around it posts in.
const main = document.querySelector("main");

addEventListener("message", async ({ source, data }) => {
  if (source !== parent) return;
  if (data === "ask") return parent.postMessage({ listening: true }, "*");
  const viewer = await import(URL.createObjectURL(data.script));
  viewer[data.by](main, data.file, data.options);
  if (data.options.tier !== "stage") return;
  // Where the stage has no room for its side panel, that goes below, and the frame must grow.
  const fit = () => {
    const grows = main.classList.toggle("grows", innerWidth < 720);
    parent.postMessage({ height: grows ? main.offsetHeight : 0 }, "*");
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(main);
});
parent.postMessage({ listening: true }, "*");
