// Loads pyfield's ES module in the frame, with every file coming from the stage.

import { asDataUrl, importRelayed, relayFolder } from "./relay.js";
import workerStart from "./worker-start.js?bundled";

/**
 * @param {MessagePort} stage @param {string} folder @param {"eager" | "lazy"} runtime
 * @returns {Promise<import("../../../pyfield.js").Pyfield>}
 */
export async function loadRuntime(stage, folder, runtime) {
  relayFolder(stage, folder);
  globalThis.Worker = class extends Worker {
    /** @param {string | URL} url @param {WorkerOptions} [options] */
    constructor(url, options) {
      super(asDataUrl(workerStart), options);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data, ports }) => stage.postMessage(data, [...ports]);
      this.postMessage({ folder, url: String(url) }, [port2]);
    }
  };
  const module = await importRelayed(folder, "pyfield.mjs");
  module.configure({ runtime });
  return module.default;
}
