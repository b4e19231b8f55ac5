// The worker: boots Python, then passes every message to the session.

import { hasRealGPU } from "../paint/webgl.js";
import { bootRuntime } from "../runtime/boot.js";
import { addRenamedFiles } from "../runtime/locations.js";
import { createSession } from "./session.js";

/** @import { Reply, Request } from "../page/protocol.js" */

/** @param {Reply} reply */
const send = (reply) => postMessage(reply);

/** @param {string} base */
async function boot(base) {
  const { bridge, prepareFor } = await bootRuntime({
    base,
    onProgress(progress) {
      send({ type: "progress", progress });
      // The first answer is slow, and this thread has time while the downloads are under way.
      if (progress.loaded) hasRealGPU();
    },
  });
  const accept = createSession(bridge, prepareFor, send);
  self.onmessage = (event) => accept(event.data);
  send({ type: "up" });
}

self.onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
  if (data.type !== "boot") return;
  addRenamedFiles(data.renamed);
  boot(data.base).catch((error) => send({ type: "failed", message: error.message }));
};
