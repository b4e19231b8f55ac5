// Every way a host can fail us, as one sentence of cause and one of cure.

/** A download that sends nothing for this long has stalled. */
export const STALL_SECONDS = 15;

const UPLOAD = "Upload the whole pyfield folder, as `pyfield bundle` wrote it.";
// An update renames the files, so a page that was opened before it asks for some that are gone.
const RELOAD = `If the site was updated while this page was open, reload it. If not: ${UPLOAD}`;

export class HostingError extends Error {
  /** @param {string} message @param {ErrorOptions} [options] */
  constructor(message, options) {
    super(`pyfield: ${message}`, options);
  }
}

/** The file is whole and has the right type. */
export class NotStarted extends HostingError {}

/** @param {string} url @param {number} status */
export const missing = (url, status) =>
  new HostingError(`${url} is missing or refused (HTTP ${status}). ${RELOAD}`);

/** @param {string} url @param {number} size @param {number} expected */
export function damaged(url, size, expected) {
  const cause = size < expected ? `truncated (${size} of ${expected} bytes)` : "damaged or altered";
  return new HostingError(`${url} is ${cause}. ${UPLOAD}`);
}

/** @param {string} url */
export const replacedByPage = (url) =>
  new HostingError(`${url} is missing: the host answered with an HTML page. ${RELOAD}`);

/** @param {string} url */
export const stalled = (url) =>
  new HostingError(
    `The download of ${url} stalled for ${STALL_SECONDS} seconds. Check the connection and the host, then reload.`,
  );

/** @param {string} url */
export const interrupted = (url) =>
  new HostingError(
    `The download of ${url} was cut short. Check the connection and the host, then reload.`,
  );

/** @param {string} url @param {string} type */
export const wrongType = (url, type) =>
  new HostingError(
    `${url} has the MIME type "${type}", which browsers do not run. Have the host send .js files as text/javascript.`,
  );

/** @param {string} url */
export const unusable = (url) => new HostingError(`${url} is missing or damaged. ${RELOAD}`);

export const withoutPython = () =>
  new HostingError(
    'This needs Python, which this site leaves out. Formulas, mechanics, runPython and unbaked files do. Bundle without --no-python, or import "pyfield" in place of "pyfield/lite".',
  );

/** @param {string} url @param {unknown} cause */
export const didNotStart = (url, cause) =>
  new NotStarted(`${url} did not start (${cause}). Reload, or try a newer browser.`, { cause });

/** @param {string} url */
export const refusedByEmbedderPolicy = (url) =>
  new HostingError(
    `The browser would not start ${url}. If the page has a Cross-Origin-Embedder-Policy, have the host send the same header with this file, or allow worker-src blob:. If not, try a newer browser.`,
  );

export const refusedByTrustedTypes = () =>
  new HostingError(
    "The page's Content-Security-Policy refuses the Trusted Types policy that starts the workers. Add these to its trusted-types list: pyfield 'allow-duplicates'",
  );

export const openedAsFile = () =>
  new HostingError(
    "Browsers do not let a file:// page load the runtime. Serve the page instead: `pyfield serve page.html` or `python -m http.server`.",
  );

/** @param {string} url @param {string} what */
export function refusedByPolicy(url, what) {
  const host = new URL(url).origin === globalThis.origin ? "'self'" : new URL(url).origin;
  return new HostingError(
    `The page's Content-Security-Policy refuses ${what}. Allow: script-src ${host} 'wasm-unsafe-eval'; worker-src blob: ${host}; connect-src ${host}; img-src data:`,
  );
}

/** @param {string} url */
export function unreachable(url) {
  const cure =
    new URL(url).origin === globalThis.origin
      ? "Check the connection, then reload."
      : "Check that it exists and that its host sends the CORS header Access-Control-Allow-Origin: *";
  return new HostingError(`${url} could not be fetched. ${cure}`);
}

/**
 * A refusal by policy looks like any other failure, except for an event that follows it. Call this
 * before loading `url`, and the result afterwards: it gives the error if there was a refusal.
 * @param {string} url @returns {() => Promise<HostingError | undefined>}
 */
export function watchPolicy(url) {
  let directive = "";
  /** @param {SecurityPolicyViolationEvent} event */
  const note = ({ disposition, blockedURI, effectiveDirective }) => {
    const ours = /^(blob|data)/.test(blockedURI) || (blockedURI && url.startsWith(blockedURI));
    if (disposition === "enforce" && ours) directive ||= effectiveDirective;
  };
  addEventListener("securitypolicyviolation", note);
  return async () => {
    await new Promise((resolve) => setTimeout(resolve, 50));
    removeEventListener("securitypolicyviolation", note);
    return directive ? refusedByPolicy(url, `${url} (${directive})`) : undefined;
  };
}
