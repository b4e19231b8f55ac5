// The ES module. Importing it does nothing, so it is safe in server-side rendering.

import { createConfetti } from "./page/api/confetti.js";
import { createEffects } from "./page/api/effects.js";
import { createApi } from "./page/api/global.js";
import { inWorker } from "./page/lifecycle/spawning.js";
import { addRenamedFiles, renamedFiles } from "./runtime/locations.js";
import { setChunkFolder } from "./runtime/scripts.js";

/** @import { Pyfield } from "./pyfield.js" */

let folder = "";
let isLazy = false;

/**
 * Say where the drop-in folder is served, when a bundler has moved this module away from it, and
 * when Python loads.
 * @param {{ base?: string, files?: Record<string, string>, runtime?: "eager" | "lazy" }} settings
 *   `files` has the URLs of files that were renamed, by their names in the folder. The npm package
 *   passes it.
 */
export function configure({ base, files = {}, runtime }) {
  if (runtime) isLazy = runtime === "lazy";
  if (base === undefined) return;
  folder = new URL(base.replace(/\/?$/, "/"), document.baseURI).href;
  setChunkFolder(folder);
  for (const name of Object.keys({ ...renamedFiles(), ...files })) {
    addRenamedFiles({ [name]: files[name] ?? folder + name });
  }
}

const { api: own } = createApi({
  connect: inWorker(
    () => folder || import.meta.url.replace(/[^/]*$/, ""),
    () => isLazy,
  ),
  page: { onRequest: true },
});

let chosen = own;
/** @type {Promise<Pyfield> | undefined} */
let choosing;

/** Beside the script tag, its runtime is used: a second would give each `data-field` two fields. */
async function choose() {
  const tag = globalThis.document?.querySelector('script[src*="pyfield.js"]');
  if (!tag) return own;
  if (!window.pyfield?.mount && document.readyState !== "complete") {
    await new Promise((resolve) => {
      tag.addEventListener("load", resolve);
      addEventListener("load", resolve);
    });
  }
  if (window.pyfield?.mount && window.pyfield.mount !== mount) chosen = window.pyfield;
  return chosen;
}

const runtime = () => (choosing ??= choose());

/** @type {Pyfield["mount"]} */
export const mount = async (target, options) => (await runtime()).mount(target, options);

export const confetti = createConfetti(
  async (canvas, options) => (await runtime()).confetti.create(canvas)(options),
  async (canvas) => (await runtime()).confetti.create(canvas).reset(),
);

export const { dissolve, assemble, fly } = createEffects(runtime);

/** @type {Pyfield["restart"]} */
export const restart = async () => (await runtime()).restart();

/** @type {Pyfield["on"]} */
export function on(kind, listener) {
  const stopping = runtime().then((api) => api.on(kind, (notice) => listening && listener(notice)));
  let listening = true;
  return () => {
    listening = false;
    stopping.then((stop) => stop());
  };
}

/** @type {Pyfield["ready"] | undefined} */
let pageField;

/** @type {Pyfield} */
const api = {
  get ready() {
    pageField ??= runtime().then(async (api) => (await api.ready) ?? api.mount());
    return pageField;
  },
  get progress() {
    return chosen.progress;
  },
  mount,
  confetti,
  dissolve,
  assemble,
  fly,
  on,
  restart,
};

/** @type {PromiseLike<import("./pyfield.js").FieldHandle | null>} */
// biome-ignore lint/suspicious/noThenProperty: the page gets its field when this is awaited
export const ready = { then: (resolved, rejected) => api.ready.then(resolved, rejected) };

export default api;
