// The one session of a page: started on first use, and again when it dies or is stopped.

import { readSource } from "../../runtime/source.js";
import { Link } from "./link.js";

/**
 * @import { Connect } from "../protocol.js"
 * @typedef {Pick<import("./field.js").Field, "id" | "apply" | "switchPainter" | "suspend">} Field
 * @typedef {{ fields(): Field[], frameDone(): void, reopen(): Promise<unknown> }} Listener
 */

const MOST_RECOVERIES = 2;
const RECOVERIES_COUNT_FOR_MS = 120_000;

/** @param {string} path @param {string} base */
async function fetchSource(path, base) {
  const response = await fetch(new URL(path, base), { signal: AbortSignal.timeout(20_000) });
  const source = await readSource(response, path);
  if (source !== undefined) return { path, source, url: response.url };
  throw new Error(`the server answered ${response.ok ? "with an HTML page" : response.status}`);
}

export class Runtime {
  /** @type {Link | undefined} */
  #link;
  #hasSentModule = false;
  /** @type {number[]} */
  #recoveries = [];
  #setup;
  #notices;
  #listener;
  #early;

  /**
   * @param {import("../api/global.js").Setup} setup
   * @param {import("../api/notices.js").Notices} notices
   * @param {ReturnType<Connect> | null} early a connection that is already under way
   * @param {Listener} listener
   */
  constructor(setup, notices, early, listener) {
    this.#setup = setup;
    this.#notices = notices;
    this.#early = early;
    this.#listener = listener;
  }

  /** Whether Python that is not ours runs beside the fields, and may change one at any time. */
  get sharesPython() {
    return Boolean(this.#setup.python) || this.link.hasRun || !this.link.canRestart;
  }

  get link() {
    this.#link ??= this.#start();
    return this.#link;
  }

  /**
   * Give the session the tag's `python` module, once. Failing to fetch it is a warning.
   * @param {number} field the id of the field in its scope, or 0
   */
  sendModule(field) {
    const { link } = this;
    const { python } = this.#setup;
    if (!python || this.#hasSentModule) return;
    this.#hasSentModule = true;
    const { path, base } = python;
    const fetching = fetchSource(path, base).catch(({ message }) => {
      if (!link.isClosed) this.#notices.warn(`data-python="${path}" failed: ${message}`);
      return undefined;
    });
    Promise.all([fetching, link.up]).then(
      ([module]) => {
        link.base = module?.url;
        link.send({ type: "module", field, module });
      },
      () => {},
    );
  }

  /** @param {string} reason what the calls under way are told */
  async restart(reason) {
    if (!this.link.canRestart) {
      throw new Error("pyfield: Python runs in the page itself here. Reload the page instead.");
    }
    this.link.close(Object.assign(new Error(`pyfield: ${reason}`), { name: "AbortError" }));
    this.#hasSentModule = false;
    this.#link = this.#start();
    await Promise.all([this.#link.up, this.#listener.reopen()]);
    this.#notices.emit("restart", { reason });
  }

  /** @param {string} who @param {string} cause */
  #recover(who, cause) {
    const now = performance.now();
    this.#recoveries = this.#recoveries.filter((time) => now - time < RECOVERIES_COUNT_FOR_MS);
    if (this.#recoveries.push(now) <= MOST_RECOVERIES && this.link.canRestart) {
      this.#notices.warn(`${who} stopped (${cause}) and is being restarted.`);
      this.restart(`${who} stopped (${cause}).`).catch(() => {});
      return;
    }
    const error = new Error(
      `pyfield: ${who} keeps stopping (${cause}). ` +
        "Lower the particle count, look for an endless loop in your forces, and reload the page.",
    );
    this.link.close(error);
    this.#notices.raise(error);
    for (const field of this.#listener.fields()) field.suspend();
  }

  /** @param {import("../protocol.js").Reply} reply */
  #receive(reply) {
    const notices = this.#notices;
    /** @param {number} id */
    const byId = (id) => this.#listener.fields().find((field) => field.id === id);
    if ("reports" in reply) for (const report of reply.reports) byId(report.field)?.apply(report);
    if (reply.type === "frame") this.#listener.frameDone();
    // A GPU that has dropped one context is not trusted with another.
    if (reply.type === "lost") byId(reply.field)?.switchPainter("canvas2d");
    if (reply.type === "progress") notices.advance(reply.progress);
    if (reply.type === "ready") notices.advance({ loaded: notices.progress.total, phase: "ready" });
    if (reply.type === "absent" && this.link.absence) notices.raise(this.link.absence);
    if (reply.type === "warning") notices.warn(reply.message);
    if (reply.type === "crashed") this.#recover(reply.who, reply.message);
  }

  #start() {
    const link = new Link(this.#early ?? this.#setup.connect(), (reply) => this.#receive(reply));
    this.#early = null;
    link.up.then(
      () => this.#setup.python && link.send({ type: "expectModule" }),
      (error) => error.name === "AbortError" || this.#notices.raise(error),
    );
    return link;
  }
}
