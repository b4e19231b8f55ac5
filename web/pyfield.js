// The script tag. It reads its own options, defines `window.pyfield` and leaves the rest until
// the page has loaded.

import { createApi } from "./page/api/global.js";
import { inWorker } from "./page/lifecycle/spawning.js";

/** @param {string | undefined} text */
const isOn = (text) => text !== undefined && !/^\s*(false|0|no|off)\s*$/i.test(text);

/** @param {HTMLScriptElement} tag */
function load(tag) {
  const path = tag.dataset.python?.trim();
  const isLazy = tag.dataset.runtime?.trim().toLowerCase() === "lazy";
  const { api, start } = createApi({
    connect: inWorker(
      () => new URL(".", import.meta.url).href,
      () => isLazy,
    ),
    page: isOn(tag.dataset.manual) ? null : { tag },
    runtime: tag.dataset.runtime,
    prefix: tag.dataset.prefix,
    python: path ? { path, base: document.baseURI } : undefined,
  });
  window.pyfield = api;
  if (!navigator.connection?.saveData) start();
}

const tag = document.currentScript;
if (!(tag instanceof HTMLScriptElement)) {
  console.error('pyfield: load pyfield.js without type="module", or import pyfield.mjs instead.');
} else if (!window.pyfield?.mount) {
  load(tag);
}
