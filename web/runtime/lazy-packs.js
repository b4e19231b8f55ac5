// The rest of the standard library and of numpy, and micropip, arrive when Python imports them.

import { runtime } from "pyfield:build";
import { install, unpack } from "./pack.js";

/** @param {import("pyodide").PyodideAPI} pyodide @param {Uint8Array[]} packs */
export function addPacks(pyodide, packs) {
  for (const bytes of packs) install(pyodide.FS, unpack(bytes));
  // Python remembers folder listings. importlib.invalidate_caches would import half the library.
  pyodide.runPython("__import__('sys').path_importer_cache.clear()");
}

/**
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {import("./download.js").Downloader} downloader
 * @returns {(source: string) => Promise<void>} fetches ahead, so that the import will not block
 */
export function enableLazyPacks(pyodide, downloader) {
  const waiting = new Set(runtime.lazyPacks);

  /** @param {string} name */
  const packWith = (name) =>
    [...waiting].find(({ modules }) =>
      modules.some((module) => `${name}.`.startsWith(`${module}.`)),
    );

  /** @param {(typeof runtime.lazyPacks)[number]} pack @param {Uint8Array} bytes */
  function add(pack, bytes) {
    if (waiting.delete(pack)) addPacks(pyodide, [bytes]);
  }

  const finder = pyodide.pyimport("pyfield.browser.lazy_imports");
  const modulesNamedIn = finder.modules_named_in;
  finder.enable((/** @type {string} */ name) => {
    const pack = packWith(name);
    if (pack) add(pack, downloader.getBlocking(pack));
    return Boolean(pack);
  });

  return async (source) => {
    const names = /** @type {string} */ (modulesNamedIn(source)).split(" ");
    const packs = new Set(names.flatMap((name) => packWith(name) ?? []));
    if (packs.size === 0) return;
    // The other packs import from the rest of the standard library, which is listed first.
    if (waiting.has(runtime.lazyPacks[0])) packs.add(runtime.lazyPacks[0]);
    await Promise.all([...packs].map(async (pack) => add(pack, await downloader.get(pack))));
  };
}
