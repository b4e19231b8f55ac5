// The channel to a session in a worker, and the start of Python's worker beside it.

import { kernels, parts, python as pythonScript, worker as workerScript } from "pyfield:build";
import { STALL_SECONDS, unusable, withoutPython } from "../../runtime/failures.js";
import { fileUrl, renamedFiles } from "../../runtime/locations.js";
import { spawnWorker } from "../../runtime/spawn.js";
import { pageLoaded } from "../dom/loading.js";

/** @import { Connect, Reply } from "../protocol.js" */

// Python's download leaves the line to the first frame, unless no field is moving by then.
const HEAD_START_MS = 400;

/** A failure is left for Python, which can do without the file. @param {string} base */
async function fetchKernels(base) {
  if (base.startsWith("file:")) return undefined;
  const signal = AbortSignal.timeout(1000 * STALL_SECONDS);
  return fetch(fileUrl(base, kernels), { signal })
    .then((response) => response.arrayBuffer())
    .catch(() => undefined);
}

/**
 * @param {() => string} locate gives the URL of the drop-in folder
 * @param {() => boolean} isLazy whether Python waits until something needs it
 * @returns {Connect}
 */
export function inWorker(locate, isLazy) {
  return async () => {
    if (!HTMLCanvasElement.prototype.transferControlToOffscreen) {
      throw new Error("pyfield: this browser has no OffscreenCanvas. Use a current browser.");
    }
    const base = locate();
    const [file, worker] = await Promise.all([fetchKernels(base), spawnWorker(base, workerScript)]);
    const urls = Object.fromEntries(parts.map(([part, name]) => [part, fileUrl(base, name)]));
    worker.postMessage({ type: "boot", kernels: file, parts: urls, base }, file ? [file] : []);

    /** @type {Promise<Worker | undefined> | undefined} */
    let python;
    let isOver = false;
    let isUp = false;
    const startPython = () => {
      if (!pythonScript.file) {
        // Before it is up, the worker asks for Python only because the kernels are of no use.
        const { message } = isUp ? withoutPython() : unusable(fileUrl(base, kernels));
        return worker.postMessage({ type: "python", failure: message });
      }
      python ??= pageLoaded()
        .then(() => (isOver ? undefined : spawnPython(base, urls, worker)))
        .catch(({ message }) => void worker.postMessage({ type: "python", failure: message }));
    };

    // The boot runs while the observer is still being fetched, so early replies wait here.
    /** @type {Reply[]} */
    const early = [];
    /** @type {(reply: Reply) => void} */
    let deliver = (reply) => void early.push(reply);
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      if (data.type === "python") return startPython();
      if (data.type === "up") {
        isUp = true;
        if (pythonScript.file && !isLazy()) setTimeout(startPython, HEAD_START_MS);
      }
      deliver(data);
    };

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
          isOver = true;
          worker.onmessage = null;
          worker.terminate();
          python?.then((started) => started?.terminate());
        },
      };
    };
  };
}

/** @param {string} base @param {object} parts @param {Worker} player the worker that it answers */
async function spawnPython(base, parts, player) {
  const python = await spawnWorker(base, pythonScript);
  const { port1, port2 } = new MessageChannel();
  python.postMessage({ base, renamed: renamedFiles(), parts, port: port1 }, [port1]);
  player.postMessage({ type: "python", port: port2 }, [port2]);
  return python;
}
