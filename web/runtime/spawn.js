// Starts a worker from the drop-in folder, on whichever origin that is.

import * as failures from "./failures.js";
import { fileUrl } from "./locations.js";
import { loadScript } from "./scripts.js";

const NO_REASON = "the browser gave no reason";

/** @type {{ createScriptURL: (url: string) => string } | undefined} */
let policy;

/** Only this module can reach the policy, and it passes only the folder's own files. @param {string} url */
function newWorker(url) {
  const options = /** @type {const} */ ({ type: "module", name: "pyfield" });
  try {
    const rules = { createScriptURL: String };
    policy ??= Reflect.get(globalThis, "trustedTypes")?.createPolicy("pyfield", rules);
  } catch {
    // The page does not list our policy. It may have a default one, or require none.
  }
  try {
    return new Worker(policy?.createScriptURL(url) ?? url, options);
  } catch (error) {
    throw !policy && error instanceof TypeError ? failures.refusedByTrustedTypes() : error;
  }
}

/** A script of the page's own origin that imports the worker's. @param {string} url */
function stubFor(url) {
  const stub = `import ${JSON.stringify(url)};`;
  // Chromium starts no module worker from a blob in a sandboxed frame.
  if (origin === "null") return `data:text/javascript,${encodeURIComponent(stub)}`;
  return URL.createObjectURL(new Blob([stub], { type: "text/javascript" }));
}

/**
 * @param {string} start the script's own URL, or its stub's
 * @param {string} url @param {import("pyfield:build").Script} script
 */
async function spawnFrom(start, url, script) {
  /** @type {Worker | undefined} */
  let worker;
  /** @returns {Promise<Worker>} */
  const started = () =>
    new Promise((resolve, reject) => {
      const starting = newWorker(start);
      worker = starting;
      starting.onmessage = () => {
        starting.onmessage = starting.onerror = null;
        resolve(starting);
      };
      starting.onerror = (event) => {
        event.preventDefault();
        reject(event.message || NO_REASON);
      };
    });
  try {
    return await loadScript(url, script, started);
  } catch (error) {
    worker?.terminate();
    throw error;
  } finally {
    URL.revokeObjectURL(start);
  }
}

/**
 * @param {string} base the drop-in folder's absolute URL, ending in "/"
 * @param {import("pyfield:build").Script} script
 * @returns {Promise<Worker>} rejects with an error that names the cause and the cure
 */
export async function spawnWorker(base, script) {
  if (base.startsWith("file:")) throw failures.openedAsFile();
  const url = fileUrl(base, script.file);
  // A worker must start from the page's origin.
  if (new URL(url).origin !== origin) return spawnFrom(stubFor(url), url, script);
  return spawnFrom(url, url, script).catch(async (error) => {
    if (!(error instanceof failures.NotStarted && error.cause === NO_REASON)) throw error;
    // Under Cross-Origin-Embedder-Policy, a worker's file needs that header too. A stub inherits it.
    return spawnFrom(stubFor(url), url, script).catch(() => {
      throw failures.refusedByEmbedderPolicy(url);
    });
  });
}
