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

  /** Packs that an earlier visit stored. A blocking import cannot wait to read them. */
  const kept = new Map();
  /** @type {Promise<unknown> | undefined} */
  let readingKept;

  /** @param {string} name a module, or `package.*` for any that lie directly in that package */
  const packWith = (name) =>
    [...waiting].find(({ modules }) =>
      modules.some(
        (module) => `${name}.`.startsWith(`${module}.`) || name === module.replace(/\w+$/, "*"),
      ),
    );

  /** @param {(typeof runtime.lazyPacks)[number]} pack @param {Uint8Array} bytes */
  function add(pack, bytes) {
    if (waiting.delete(pack)) addPacks(pyodide, [bytes]);
  }

  const finder = pyodide.pyimport("pyfield.browser.lazy_imports");
  const modulesNamedIn = finder.modules_named_in;
  finder.enable((/** @type {string} */ name) => {
    const pack = packWith(name);
    if (pack) add(pack, kept.get(pack) ?? downloader.getBlocking(pack));
    return Boolean(pack);
  });

  return async (source) => {
    readingKept ??= Promise.all(
      runtime.lazyPacks.map(async (pack) => kept.set(pack, await downloader.store.read(pack))),
    );
    await readingKept;
    const names = /** @type {string} */ (modulesNamedIn(source)).split(" ");
    const packs = new Set(names.flatMap((name) => packWith(name) ?? []));
    if (packs.size === 0) return;
    // The other packs import from the rest of the standard library, which is listed first.
    if (waiting.has(runtime.lazyPacks[0])) packs.add(runtime.lazyPacks[0]);
    await Promise.all(
      [...packs].map(async (pack) => add(pack, kept.get(pack) ?? (await downloader.get(pack)))),
    );
  };
}
