// A sandboxed frame has no origin, so it can load the runtime only from a host that sends CORS
// headers, and never from the browser's cache. Here and in its worker, the stage fetches for it.

import { init, parse } from "es-module-lexer/minimal";

/** @import { FilePart } from "./protocol.js" */

/** @param {MessagePort} stage @param {string} name @returns {Promise<Response>} */
function fetchFrom(stage, name) {
  const { port1: replies, port2 } = new MessageChannel();
  stage.postMessage(name, [port2]);
  return new Promise((resolve, reject) => {
    const body = new ReadableStream({
      start(stream) {
        replies.onmessage = (/** @type {MessageEvent<FilePart>} */ { data }) => {
          if (data instanceof Uint8Array) return stream.enqueue(data);
          if (typeof data === "object") return resolve(new Response(body, data));
          replies.close();
          if (data === "end") return stream.close();
          const error = new TypeError(`${name} could not be fetched`);
          stream.error(error);
          reject(error);
        };
      },
      cancel: () => replies.close(),
    });
  });
}

/** @param {string} source */
export const asDataUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

/**
 * import() ignores a replaced fetch, so a module is fetched as text and its own imports are sent
 * the same way. @param {string} url @returns {Promise<string>} a URL that needs no network
 */
async function localCopy(url) {
  const response = await fetch(url);
  if (!response.ok) throw new TypeError(`${url} is missing (HTTP ${response.status})`);
  let source = await response.text();
  await init();
  for (const { t: kind, n: name, s: start, e: end, ss: statement } of parse(
    source,
  )[0].toReversed()) {
    /** @type {(from: number, to: number, text: string) => string} */
    const splice = (from, to, text) => source.slice(0, from) + text + source.slice(to);
    if (kind === 1) source = splice(start, end, await localCopy(new URL(name ?? "", url).href));
    else if (kind === 2)
      source = splice(statement, start, `importRelayed(${JSON.stringify(url)}, `);
    else source = splice(start, end, `(${JSON.stringify({ url })})`);
  }
  // Not a blob, which WebKit does not import in a worker that has no origin.
  return asDataUrl(`${source}\n//# sourceURL=${url}`);
}

/** @param {string} importer the URL that a relative name starts from @param {string} name */
export const importRelayed = async (importer, name) =>
  import(await localCopy(new URL(name, importer).href));

/** Send requests for the drop-in folder to the stage. @param {MessagePort} stage @param {string} folder */
export function relayFolder(stage, folder) {
  const direct = globalThis.fetch;
  globalThis.fetch = (input, options) => {
    const url = String(input);
    if (!url.startsWith(folder)) return direct(input, options);
    return fetchFrom(stage, url.slice(folder.length));
  };
  Object.assign(globalThis, { importRelayed });
}
