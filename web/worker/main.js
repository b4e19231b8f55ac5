// The worker that plays the fields. It starts on precompiled kernels; Python has a worker of its own.

import { hasRealGPU } from "../paint/webgl.js";
import { gunzip, isGzipped } from "../runtime/gzip.js";
import { Machine } from "./precompiled/machine.js";
import { Session } from "./session.js";

/** @import { Reply, Request } from "../page/protocol.js" */

/** @param {Reply} reply */
const send = (reply) => postMessage(reply);

/** Without one, Python runs everything, and has the message for whatever is wrong. @param {ArrayBuffer} [file] */
async function openMachine(file = new ArrayBuffer(0)) {
  try {
    const bytes = new Uint8Array(file);
    return new Machine(isGzipped(bytes) ? await gunzip(bytes) : file);
  } catch {
    return undefined;
  }
}

/** @param {MessageEvent<Request>} event */
async function boot({ data }) {
  if (data.type !== "boot") return;
  const session = new Session(await openMachine(data.kernels), send);
  self.onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
    if (data.type !== "python") session.accept(data);
    else if (data.port) {
      const { port } = data;
      const receive = session.python.connect((message) => port.postMessage(message));
      port.onmessage = (event) => receive(event.data);
      session.review();
    } else session.python.fail(data.failure ?? "");
  };
  if (!session.hasKernels) await session.python.want();
  const { failure } = session.python;
  send(
    failure && !session.hasKernels ? { type: "failed", message: failure.message } : { type: "up" },
  );
}

self.onmessage = boot;
// The first answer is slow, and this thread has time while the kernels are on their way.
hasRealGPU();
