// The channel to a session in a worker.

import { renamedFiles } from "../runtime/locations.js";
import { spawnWorker } from "../runtime/spawn.js";

/**
 * @param {() => string} locate gives the URL of the drop-in folder
 * @returns {import("./protocol.js").Connect}
 */
export function inWorker(locate) {
  return async () => {
    if (!HTMLCanvasElement.prototype.transferControlToOffscreen) {
      throw new Error("pyfield: this browser has no OffscreenCanvas. Use a current browser.");
    }
    const base = locate();
    const worker = await spawnWorker(base);
    worker.postMessage({ type: "boot", base, renamed: renamedFiles() });

    // The boot runs while the observer is still being fetched, so early replies wait here.
    /** @type {import("./protocol.js").Reply[]} */
    const early = [];
    /** @type {(reply: import("./protocol.js").Reply) => void} */
    let deliver = (reply) => void early.push(reply);
    worker.onmessage = (event) => deliver(event.data);

    return (receive) => {
      deliver = receive;
      early.splice(0).forEach(receive);
      return {
        send(message) {
          if (message.type === "canvas" && message.canvas instanceof HTMLCanvasElement) {
            const canvas = message.canvas.transferControlToOffscreen();
            worker.postMessage({ ...message, canvas }, [canvas]);
          } else {
            worker.postMessage(message);
          }
        },
        terminate() {
          worker.onmessage = null;
          worker.terminate();
        },
      };
    };
  };
}
