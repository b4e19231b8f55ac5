// The one Python runtime of a page: started on first use, and again when it dies or is stopped.

import { Link } from "./link.js";

/**
 * @import { Connect } from "./protocol.js"
 * @typedef {Omit<import("./link.js").Listener, "progress" | "crashed">
 *   & { restarted: () => Promise<unknown>, gaveUp: () => void }} Listener
 */

const MOST_RECOVERIES = 2;
const RECOVERIES_COUNT_FOR_MS = 120_000;
const LONGEST_WAIT_FOR_MODULE_MS = 5000;

/** @param {URL} url */
async function fetchSource(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(20_000) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const source = await response.text();
  // No Python starts so. The host of a single-page app answers like this for a missing file.
  if (/^\s*</.test(source)) throw new Error("the server answered with an HTML page");
  return { source, url: response.url };
}

/** @param {Promise<unknown>} work @param {number} ms @returns {Promise<boolean>} */
function endsWithin(work, ms) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms, false);
    work.then(() => resolve(true));
  });
}

export class Runtime {
  /** @type {Link | undefined} */
  #link;
  /** @type {Promise<void> | undefined} */
  #module;
  /** @type {number[]} */
  #recoveries = [];
  #setup;
  #notices;
  #listener;
  #early;

  /**
   * @param {import("./api.js").Setup} setup
   * @param {import("./notices.js").Notices} notices
   * @param {ReturnType<Connect> | null} early a connection that is already under way
   * @param {Listener} listener
   */
  constructor(setup, notices, early, listener) {
    this.#setup = setup;
    this.#notices = notices;
    this.#early = early;
    this.#listener = listener;
  }

  get link() {
    this.#link ??= this.#start();
    return this.#link;
  }

  /**
   * Run the tag's `python` module, once per session. A fault in it is a warning.
   * @param {number} field the id of the field in its scope, or 0
   */
  runModule(field) {
    const { link } = this;
    const { python } = this.#setup;
    if (!python) return undefined;
    const { path, base } = python;
    /** @param {string} text */
    const warn = (text) => {
      if (!link.isClosed) this.#notices.warn(`data-python="${path}" ${text}`);
    };
    /** @param {Error} error */
    const fail = (error) => warn(`failed: ${error.message}`);
    const run = async () => {
      const { source, url } = await fetchSource(new URL(path, base));
      await link.up;
      link.base = url;
      const running = link.call("run", [source, path, { isModule: true }], () => ({ field }));
      if (await endsWithin(running.catch(fail), LONGEST_WAIT_FOR_MODULE_MS)) return;
      warn(
        "is still running after five seconds, so the field starts without waiting for it. " +
          "Start work that never ends with asyncio.create_task().",
      );
    };
    this.#module ??= run().catch(fail);
    return this.#module;
  }

  /** @param {string} reason what the calls under way are told */
  async restart(reason) {
    if (!this.link.canRestart) {
      throw new Error("pyfield: Python runs in the page itself here. Reload the page instead.");
    }
    this.link.close(Object.assign(new Error(`pyfield: ${reason}`), { name: "AbortError" }));
    this.#module = undefined;
    this.#link = this.#start();
    await Promise.all([this.#link.up, this.#listener.restarted()]);
    this.#notices.emit("restart", { reason });
  }

  /** @param {string} cause */
  recover(cause) {
    const now = performance.now();
    this.#recoveries = this.#recoveries.filter((time) => now - time < RECOVERIES_COUNT_FOR_MS);
    if (this.#recoveries.push(now) <= MOST_RECOVERIES && this.link.canRestart) {
      this.#notices.warn(`Python stopped (${cause}) and is being restarted.`);
      this.restart(`Python stopped (${cause}).`).catch(() => {});
      return;
    }
    const error = new Error(
      `pyfield: Python keeps stopping (${cause}). ` +
        "Lower the particle count, look for an endless loop in your forces, and reload the page.",
    );
    this.link.close(error);
    this.#notices.raise(error);
    this.#listener.gaveUp();
  }

  #start() {
    const link = new Link(this.#early ?? this.#setup.connect(), {
      ...this.#listener,
      progress: (progress) => this.#notices.advance(progress),
      crashed: (cause) => this.recover(cause),
    });
    this.#early = null;
    link.up.then(
      () => this.#notices.advance({ loaded: this.#notices.progress.total, phase: "ready" }),
      (error) => error.name === "AbortError" || this.#notices.raise(error),
    );
    return link;
  }
}
