// Loads the folder's scripts. Browsers do not say why a script failed, so this finds out.

import * as failures from "./failures.js";
import { fileUrl } from "./locations.js";

/** @typedef {import("pyfield:build").Script} Script */

/** @param {string} url @param {Script} script @param {unknown} cause */
async function diagnose(url, { size }, cause) {
  if (url.startsWith("file:")) return failures.openedAsFile();
  const signal = AbortSignal.timeout(failures.STALL_SECONDS * 1000);
  try {
    // Reloading also replaces a bad copy in the browser's cache.
    const response = await fetch(url, { cache: "reload", signal });
    if (!response.ok) return failures.missing(url, response.status);
    const type = response.headers.get("Content-Type") ?? "";
    const received = (await response.blob()).size;
    if (received !== size) {
      return type.includes("html")
        ? failures.replacedByPage(url)
        : failures.damaged(url, received, size);
    }
    if (!/(java|ecma)script/i.test(type)) return failures.wrongType(url, type);
  } catch {
    return signal.aborted ? failures.stalled(url) : failures.unreachable(url);
  }
  return failures.didNotStart(url, cause);
}

/**
 * Give the result of `load`, or reject with the reason why the script did not load.
 * @template T
 * @param {string} url @param {Script} script @param {() => Promise<T>} load
 * @param {Promise<unknown>} [patience] the script cannot count as stalled before this resolves
 * @returns {Promise<T>}
 */
export async function loadScript(url, script, load, patience = Promise.resolve()) {
  const refusal = failures.watchPolicy(url);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {Promise<never>} */
  const deadline = patience.then(
    () =>
      new Promise((_, reject) => {
        timer = setTimeout(() => reject(failures.stalled(url)), failures.STALL_SECONDS * 1000);
      }),
  );
  try {
    const loaded = await Promise.race([deadline, load()]);
    refusal();
    return loaded;
  } catch (error) {
    const refused = await refusal();
    if (error instanceof failures.HostingError) throw error;
    throw refused ?? (await diagnose(url, script, error));
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} url @param {Script} script @param {Promise<unknown>} [patience] */
export function importScript(url, script, patience) {
  const load = async () => {
    const module = await import(/* @vite-ignore */ /* webpackIgnore: true */ url);
    // Exports come last, so a file that was cut between two statements has none.
    if (Object.keys(module).length === 0) throw new Error("it exports nothing");
    return module;
  };
  return loadScript(url, script, load, patience);
}

let folder = import.meta.url;

/** Say where the chunks are, when a bundler has moved the loader away. @param {string} base */
export function setChunkFolder(base) {
  folder = base;
}

/** What the build turns import() into. @param {Script} chunk */
export function importChunk(chunk) {
  // Chunks load their own chunks with this too, and so need no copy of it.
  Reflect.set(globalThis, Symbol.for("pyfield.import"), importScript);
  return importScript(fileUrl(folder, chunk.file), chunk);
}
