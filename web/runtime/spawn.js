// Starts a worker from the drop-in folder, on whichever origin that is.

import { openedAsFile } from "./failures.js";
import { fileUrl } from "./locations.js";
import { loadScript } from "./scripts.js";

/** A worker must start from the page's origin, so another origin's is imported by a stub. @param {string} url */
function startingUrl(url) {
  if (new URL(url).origin === origin) return url;
  const stub = `import ${JSON.stringify(url)};`;
  // Chromium starts no module worker from a blob in a sandboxed frame.
  if (origin === "null") return `data:text/javascript,${encodeURIComponent(stub)}`;
  return URL.createObjectURL(new Blob([stub], { type: "text/javascript" }));
}

/**
 * @param {string} base the drop-in folder's absolute URL, ending in "/"
 * @param {import("pyfield:build").Script} script
 * @returns {Promise<Worker>} rejects with an error that names the cause and the cure
 */
export async function spawnWorker(base, script) {
  if (base.startsWith("file:")) throw openedAsFile();
  const url = fileUrl(base, script.file);
  const start = startingUrl(url);
  /** @type {Worker | undefined} */
  let worker;
  /** @returns {Promise<Worker>} */
  const started = () =>
    new Promise((resolve, reject) => {
      const starting = new Worker(start, { type: "module", name: "pyfield" });
      worker = starting;
      starting.onmessage = () => {
        starting.onmessage = starting.onerror = null;
        resolve(starting);
      };
      starting.onerror = (event) => {
        event.preventDefault();
        reject(event.message ?? "the browser gave no reason");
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
