// The ES module. Importing it does nothing, so it is safe in server-side rendering.

import { createApi } from "./page/api.js";
import { inWorker } from "./page/spawning.js";
import { setChunkFolder } from "./runtime/scripts.js";

let folder = "";

/**
 * Say where the drop-in folder is served, when a bundler has moved this module away from it.
 * @param {{ base: string }} settings
 */
export function configure({ base }) {
  folder = new URL(base.replace(/\/?$/, "/"), document.baseURI).href;
  setChunkFolder(folder);
}

const { api } = createApi({
  connect: inWorker(() => folder || import.meta.url.replace(/[^/]*$/, "")),
  page: { onRequest: true },
});

export const { mount, on, restart } = api;

/** @type {PromiseLike<import("./pyfield.js").FieldHandle | null>} */
// biome-ignore lint/suspicious/noThenProperty: the page gets its field when this is awaited
export const ready = { then: (resolved, rejected) => api.ready.then(resolved, rejected) };

export default api;
