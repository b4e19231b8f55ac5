// The worker that plays the fields. It starts on precompiled kernels; Python has a worker of its own.

import { hasRealGPU } from "../paint/webgl.js";
import { fetchUnpacked, unpacked } from "../runtime/gzip.js";
import { prepareLocks } from "../runtime/watchdog.js";
import { openEngine } from "./loader/engine.js";
import { Program } from "./loader/program.js";
import { Session } from "./session.js";

/** @import { Reply, Request } from "../page/protocol.js" */

/** @param {Reply} reply */
const send = (reply) => postMessage(reply);

/**
 * Without one, Python runs everything, and has the message for whatever is wrong.
 * @param {ArrayBuffer | undefined} file
 * @param {Record<string, string>} parts the URLs of the program's further files
 * @param {string} base the drop-in folder's URL
 * @returns {Promise<import("./session.js").Loader | undefined>}
 */
async function openLoader(file, parts, base) {
  const program = await unpacked(file ?? new ArrayBuffer(0))
    .then((bytes) => new Program(bytes))
    .catch(() => undefined);
  if (!program) return undefined;
  /** @type {Record<string, Promise<void>>} */
  const loads = {};
  /** @type {import("./loader/engine.js").OpenGpu} */
  const openGpu = async (host) =>
    (await import(parts.gpu)).WorkerGpu.open(host, program, parts.shaders);
  /** @param {string} part */
  const load = async (part) => {
    loads[part] ??= fetchUnpacked(parts[part]).then((file) => void program.add(file));
    await loads[part].finally(() => program.wanted.delete(part));
  };
  const { sources } = program;
  return {
    open: ({ update, args }) => openEngine(program, load, update, args?.[0] ?? {}, openGpu),
    baked: sources && { ...sources, url: sources.url && new URL(sources.url, base).href },
  };
}

/** @param {MessageEvent<Request>} event */
async function boot({ data }) {
  if (data.type !== "boot") return;
  const session = new Session(await openLoader(data.kernels, data.parts, data.base), send);
  self.onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
    if (data.type !== "python") session.accept(data);
    else if (data.port) {
      const { port } = data;
      const receive = session.python.connect((message) => port.postMessage(message));
      port.onmessage = (event) => receive(event.data);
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
prepareLocks();
