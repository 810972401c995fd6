// Runs inside the sandboxed frame of a person's seat. The page around it has the connection.
const tell = (message) => parent.postMessage(message, "*");
let seat;

async function mount({ script, options }) {
  try {
    const viewer = await import(URL.createObjectURL(script));
    const send = (text) => tell({ send: text });
    const onHelp = (isHelpOpen) => tell({ isHelpOpen });
    seat = viewer.mountSeat(document.querySelector("main"), { ...options, send, onHelp });
    tell({ mounted: true });
  } catch (error) {
    tell({ failed: String(error) });
  }
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data === "ask") tell({ listening: true });
  else if (data === "close the help") seat.closeHelp();
  else if (data.script) mount(data);
  else if (data.receive) seat.receive(data.receive);
  else seat.disconnect(data.disconnect);
});
tell({ listening: true });
