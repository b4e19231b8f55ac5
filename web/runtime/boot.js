// Boots the lean runtime in the worker: Pyodide, with numpy and pyfield importable.

import { runtime } from "pyfield:build";
import { loadPyodide } from "pyodide";
import { Downloader } from "./download.js";
import { HostingError, refusedByPolicy } from "./failures.js";
import { addPack, enableLazyPacks } from "./lazy-packs.js";
import { install, unpack } from "./pack.js";
import { importScript } from "./scripts.js";

/** @typedef {{ loaded: number, total: number, phase: "download" | "start" }} Progress */

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
const PROGRESS_STEPS = 100;

/** Find out before megabytes are fetched in vain. @param {string} base */
async function checkWebAssembly(base) {
  if (typeof WebAssembly === "undefined") {
    throw new HostingError(
      "This browser has WebAssembly turned off. Turn it on, or use another browser.",
    );
  }
  await WebAssembly.compile(EMPTY_MODULE).catch(() => {
    throw refusedByPolicy(base, "WebAssembly");
  });
}

/** @param {unknown} cause @returns {never} */
function couldNotStart(cause) {
  const reason = /** @type {Error} */ (cause)?.message ?? cause;
  throw new HostingError(
    `Python could not start (${reason}). Free some memory, or try a newer browser.`,
    {
      cause,
    },
  );
}

/**
 * Start every download at once.
 * @param {Downloader} downloader @param {import("pyfield:build").Asset[]} assets
 * @param {(progress: Progress) => void} onProgress
 */
function downloadAll(downloader, assets, onProgress) {
  const total = assets.reduce((sum, { size }) => sum + size, 0);
  const received = assets.map(() => 0);
  let reported = 0;
  onProgress({ loaded: 0, total, phase: "download" });
  return assets.map((asset, index) =>
    downloader.get(asset, (bytes) => {
      received[index] = bytes;
      const loaded = received.reduce((sum, size) => sum + size);
      if (loaded === total || loaded - reported > total / PROGRESS_STEPS) {
        reported = loaded;
        onProgress({ loaded, total, phase: loaded === total ? "start" : "download" });
      }
    }),
  );
}

/**
 * loadPyodide fetches two files under fixed names, and hangs if its WebAssembly fails. This worker
 * is ours alone, so those two calls are answered here for as long as it boots.
 * @param {string} base @param {WebAssembly.Module} module @param {any} createPyodideModule
 * @param {Uint8Array} standardLibrary
 */
async function startPyodide(base, module, createPyodideModule, standardLibrary) {
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  const indexURL = `${base}preloaded/`;
  try {
    /** @type {import("pyodide").PyodideAPI} */
    const pyodide = await new Promise((resolve, reject) => {
      globalThis.fetch = async (url, options) =>
        String(url).startsWith(indexURL) ? new Response() : fetch(url, options);
      WebAssembly.instantiateStreaming = (_, imports) =>
        new Promise((instantiated) => {
          WebAssembly.instantiate(module, imports).then(
            (instance) => instantiated({ instance, module }),
            reject,
          );
        });
      loadPyodide({
        indexURL,
        createPyodideModule,
        // With a lock of our own, nothing is ever asked of Pyodide's CDN.
        lockFileContents: { info: runtime.lockInfo, packages: {} },
        packageBaseUrl: base,
        env: { PYTHONPATH: runtime.library },
        fsInit: async (fileSystem) => install(fileSystem, unpack(standardLibrary)),
      }).then(resolve, reject);
    });
    return pyodide;
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

/**
 * Rejects with one error that names the cause and the cure.
 * @param {{ base: string, onProgress?: (progress: Progress) => void }} options
 *   `base` is the drop-in folder's absolute URL, ending in "/". Progress counts unpacked bytes.
 */
export async function bootRuntime({ base, onProgress = () => {} }) {
  await checkWebAssembly(base);
  const downloader = new Downloader(base);
  const assets = [runtime.wasm, ...runtime.packs];
  const downloads = downloadAll(downloader, assets, onProgress);
  const [wasm, standardLibrary, ...packages] = downloads;

  // The interpreter starts while numpy and the engine may still be on their way.
  const starting = Promise.all([
    wasm.then((bytes) => WebAssembly.compile(bytes).catch(couldNotStart)),
    importScript(base + runtime.glue.file, runtime.glue, Promise.all(downloads)),
    standardLibrary,
  ]).then(([module, glue, library]) =>
    startPyodide(base, module, glue.default, library).catch(couldNotStart),
  );
  const [pyodide, ...packs] = await Promise.all([starting, ...packages]);

  for (const bytes of packs) addPack(pyodide, bytes);
  const prepareFor = enableLazyPacks(pyodide, downloader);
  downloader.prune([...assets, ...runtime.lazyPacks]).catch(() => {});
  return { pyodide, prepareFor };
}
