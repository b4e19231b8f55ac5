// Python's worker: boots the runtime, then answers the worker that plays the fields.

import { bootRuntime } from "../runtime/boot.js";
import { addRenamedFiles } from "../runtime/locations.js";
import { prepareLocks } from "../runtime/watchdog.js";
import { serve } from "./server.js";

/** @param {MessageEvent<{ base: string, renamed: Record<string, string>, parts: Record<string, string>, port: MessagePort }>} event */
self.onmessage = async ({ data: { base, renamed, parts, port } }) => {
  /** @type {(message: import("./messages.js").FromPython, transfer?: Transferable[]) => void} */
  const send = (message, transfer = []) => port.postMessage(message, transfer);
  addRenamedFiles(renamed);
  prepareLocks();
  try {
    const { bridge, prepareFor, memory } = await bootRuntime({
      base,
      onProgress: (progress) => send({ type: "progress", progress }),
      onFatal: (error) => send({ type: "crashed", who: "Python", message: error.message }),
    });
    const accept = serve(bridge, prepareFor, send, { memory, parts });
    port.onmessage = (event) => accept(event.data);
    send({ type: "up" });
  } catch (error) {
    send({ type: "failed", message: /** @type {Error} */ (error).message });
  }
};
