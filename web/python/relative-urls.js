// A worker resolves relative URLs against its own script, which is in the library's folder.
// A user's Python means the files beside it, or beside the page.

/** @type {string | undefined} */
let base;

/** @template Input @param {Input} input */
const resolved = (input) =>
  typeof input === "string" && URL.canParse(input, base) ? new URL(input, base).href : input;

/** @param {string} url */
export function resolveUrlsAgainst(url) {
  // Beside somebody else's Pyodide, these functions are the page's own.
  if ("document" in globalThis) return;
  if (base === undefined) wrapRequests();
  base = url;
}

function wrapRequests() {
  /** @param {number} position of the URL among the arguments @returns {ProxyHandler<any>} */
  const resolving = (position) => {
    /** @param {unknown[]} args */
    const fixed = (args) => args.map((arg, index) => (index === position ? resolved(arg) : arg));
    return {
      apply: (target, self, args) => Reflect.apply(target, self, fixed(args)),
      construct: (target, args) => Reflect.construct(target, fixed(args)),
    };
  };
  globalThis.fetch = new Proxy(fetch, resolving(0));
  globalThis.Request = new Proxy(Request, resolving(0));
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, resolving(1));
}
