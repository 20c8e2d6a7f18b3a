// A WebSocket to a game, as a transport.
import type { Transport } from "./link";

export function openSocket(socket: WebSocket) {
  socket.binaryType = "arraybuffer";
  return new Promise<Transport>((opened, refused) => {
    const lost = new Error(
      "The game does not answer. It may have ended, or have four browsers attached already.",
    );
    let pending: { resolve(reply: Uint8Array): void; reject(error: Error): void } | undefined;
    socket.onmessage = (event) => pending?.resolve(new Uint8Array(event.data as ArrayBuffer));
    socket.onerror = socket.onclose = () => {
      refused(lost);
      pending?.reject(lost);
    };
    socket.onopen = () =>
      opened({
        close: () => socket.close(),
        exchange: (message) =>
          new Promise((resolve, reject) => {
            pending = { resolve, reject };
            if (socket.readyState === socket.OPEN) socket.send(message);
            else reject(lost);
          }),
      });
  });
}
