// Boots the lean runtime in the worker: Pyodide, with numpy and pyfield imported.

import "./import-scripts.js";
import "./wasm-gc.js";
import { runtime } from "pyfield:build";
import { loadPyodide } from "pyodide";
import { Downloader } from "./download.js";
import { HostingError, refusedByPolicy } from "./failures.js";
import { addPacks, enableLazyPacks } from "./lazy-packs.js";
import { fileUrl } from "./locations.js";
import { install, unpack } from "./pack.js";
import { importScript } from "./scripts.js";

/** @typedef {{ loaded: number, total: number, phase: "download" | "start" }} Progress */

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
const PROGRESS_EVERY_MS = 80;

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
  if (cause instanceof HostingError) throw cause;
  const reason = /** @type {Error} */ (cause)?.message ?? cause;
  const cure = "Free some memory, or try a newer browser.";
  throw new HostingError(`Python could not start (${reason}). ${cure}`, { cause });
}

/**
 * Start every download at once.
 * @param {Downloader} downloader @param {import("pyfield:build").Asset[]} assets
 * @param {(progress: Progress) => void} onProgress
 */
function downloadAll(downloader, assets, onProgress) {
  const total = assets.reduce((sum, { size }) => sum + size, 0);
  const received = assets.map(() => 0);
  let reportedAt = 0;
  onProgress({ loaded: 0, total, phase: "download" });
  return assets.map((asset, index) =>
    downloader.get(asset, (bytes) => {
      received[index] = Math.max(received[index], bytes); // A second attempt starts from 0.
      const loaded = received.reduce((sum, size) => sum + size);
      if (bytes === asset.size || performance.now() - reportedAt > PROGRESS_EVERY_MS) {
        reportedAt = performance.now();
        onProgress({ loaded, total, phase: loaded === total ? "start" : "download" });
      }
    }),
  );
}

/**
 * loadPyodide fetches two files under fixed names, and hangs if its WebAssembly fails. This worker
 * is ours alone, so those two calls are answered here for as long as it boots.
 * @param {string} base @param {Promise<WebAssembly.Module>} compiling @param {any} createPyodideModule
 * @param {Promise<Uint8Array>} standardLibrary
 */
async function startPyodide(base, compiling, createPyodideModule, standardLibrary) {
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
          Promise.all([compiling, standardLibrary])
            .then(async ([module]) => {
              instantiated({ module, instance: await WebAssembly.instantiate(module, imports) });
            })
            .catch(reject);
        });
      loadPyodide({
        indexURL,
        createPyodideModule,
        // With a lock of our own, nothing is ever asked of Pyodide's CDN.
        lockFileContents: { info: runtime.lockInfo, packages: {} },
        packageBaseUrl: base,
        env: { PYTHONPATH: runtime.library },
        async fsInit(fileSystem) {
          // If it fails to arrive, the error is reported above and this is never needed.
          const bytes = await new Promise((arrived) => standardLibrary.then(arrived, () => {}));
          install(fileSystem, unpack(bytes));
        },
      }).then(resolve, reject);
    });
    return pyodide;
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

/**
 * Compiled on another thread now, an extension module is found ready when Python imports it.
 * @param {Uint8Array} bytes a pack
 */
function compileExtensions(bytes) {
  const extensions = [...unpack(bytes)].filter(([path]) => path.endsWith(".so"));
  return extensions.map(([, code]) =>
    WebAssembly.compile(/** @type {BufferSource} */ (code)).catch(() => {}),
  );
}

/**
 * Rejects with one error that names the cause and the cure.
 * @param {{ base: string, onProgress: (progress: Progress) => void, onFatal: (error: Error) => void }} options
 *   `base` is the drop-in folder's absolute URL, ending in "/". Progress counts unpacked bytes.
 */
export async function bootRuntime({ base, onProgress, onFatal }) {
  await checkWebAssembly(base);
  const downloader = new Downloader(base);
  const assets = [runtime.wasm, ...runtime.packs];
  const downloads = downloadAll(downloader, assets, onProgress);
  const [wasm, standardLibrary, ...packages] = downloads;

  // Each part starts as soon as it has arrived, while the others may still be on their way.
  const compiling = wasm.then((bytes) => WebAssembly.compile(bytes));
  compiling.catch(() => {});
  const extensions = packages.map((download) => download.then(compileExtensions, () => []));
  const starting = importScript(
    fileUrl(base, runtime.glue.file),
    runtime.glue,
    Promise.all(downloads),
  ).then((glue) =>
    startPyodide(base, compiling, glue.default, standardLibrary).catch(couldNotStart),
  );
  const [pyodide, , , ...packs] = await Promise.all([starting, ...downloads]);

  addPacks(pyodide, packs);
  const bridge = pyodide.pyimport("pyfield.browser.bridge").Bridge();
  const prepareFor = enableLazyPacks(pyodide, downloader);
  pyodide.pyimport("sitecustomize").finish();
  Reflect.get(pyodide, "_api").on_fatal = onFatal;
  extensions.length = 0; // They had to be held until now.
  downloader.store.startWriting(base, [...assets, ...runtime.lazyPacks]);
  return { bridge, prepareFor, memory: Reflect.get(pyodide, "_module").memory };
}
