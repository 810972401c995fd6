// Walks its ants in circles, over a WebSocket and with no SDK: node websocket_bot.mjs URL
// It needs Node 22 or later.
const socket = new WebSocket(process.argv[2]);
socket.onopen = () => socket.send(JSON.stringify({ t: "ready" }));
socket.onmessage = ({ data }) => {
  const { t, tick, mine } = JSON.parse(data);
  if (t === "obs") {
    const actions = mine.map(() => "NESW"[Math.floor(tick / 3) % 4]);
    socket.send(JSON.stringify({ t: "act", tick, actions }));
  }
};
socket.onerror = () => {
  console.error("Cannot play at that URL. Check it, and that its match is still open.");
  process.exitCode = 1;
};
