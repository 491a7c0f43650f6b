// Talks to bot/demo/web.py over a WebSocket.

const STOPPED = "The demo has stopped. Start it again, and open the address that it prints.";

/** Connect, and return a function that sends a request and promises its result. */
export async function connect({ onView, onClose }) {
  const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  const waiting = new Map();
  let count = 0;

  socket.onmessage = (event) => {
    const { view, number, result, error } = JSON.parse(event.data);
    if (view) return onView(view);
    const { resolve, reject } = waiting.get(number);
    waiting.delete(number);
    if (error) reject(new Error(error));
    else resolve(result);
  };
  socket.onclose = () => {
    for (const { reject } of waiting.values()) reject(new Error(STOPPED));
    onClose(STOPPED);
  };
  await new Promise((resolve) => (socket.onopen = resolve));

  return (kind, details) =>
    new Promise((resolve, reject) => {
      if (socket.readyState !== WebSocket.OPEN) return reject(new Error(STOPPED));
      waiting.set(++count, { resolve, reject });
      socket.send(JSON.stringify({ number: count, kind, ...details }));
    });
}
