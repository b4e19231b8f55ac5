// The page's side of `pyfield/core/groups.py`: keeps groups with their elements, and sees that each
// wait ends, whatever becomes of the field.

/**
 * @import { Rect, Report, Update } from "../page/protocol.js"
 * @import { Frame, Warn } from "../page/ports.js"
 * @typedef {import("../page/lifecycle/field.js").Field} Field
 * @typedef {{ warn: Warn, wake(): void }} Port
 * @typedef {[progress: number, edge: number, hx: number, hy: number]} Progress
 *
 * @typedef {object} Flight particles that are seen over the page for a while
 * @property {string} force
 * @property {object} options
 * @property {object} columns
 * @property {(frame: Frame) => [Rect, Record<string, number>]} locate
 * @property {(...progress: Progress) => void} [follow]
 *
 * @typedef {Pick<Flight, "follow"> & { end(): void, locate?: Flight["locate"], sent?: string }} Wait
 */

// A visitor who has clicked does not wait longer than this for the field to start.
const PATIENCE_MS = 2500;
const CHECK_EVERY_MS = 50;

export class Groups {
  /** @type {Map<string, Wait>} */
  #waits = new Map();
  /** @type {Set<() => void>} called when the worker has lost its groups */
  onReset = new Set();
  #prepared = new Set();
  #last = 0;
  #timer = 0;
  #forcedColors = matchMedia("(forced-colors: active)");
  #port;

  /** @param {Field} field @param {Port} port */
  constructor(field, port) {
    this.field = field;
    this.#port = port;
  }

  get isPlaying() {
    return this.#waits.size > 0;
  }

  /** Whether motion is unwanted or would not be seen. */
  get isStill() {
    const { isStopped, isClosed, settings } = this.field;
    const isUnseen = document.hidden || this.#forcedColors.matches;
    return isStopped || isClosed || isUnseen || settings.speed === 0;
  }

  async canPlay() {
    if (this.isStill) return false;
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    await Promise.race([this.field.whenOpen().catch(() => {}), late]);
    return this.field.isLive && !this.isStill;
  }

  newName() {
    return `group ${++this.#last}`;
  }

  /** Have the worker fetch and compile a force, while the page is still busy. @param {string} force */
  prepare(force) {
    if (this.#prepared.has(force)) return;
    this.#prepared.add(force);
    const [{ field }, name, how] = [this, this.newName(), { measure: false }];
    field
      .call("group", [name, force, {}, { x: [] }, [0, 0, 0, 0], {}], how)
      .then(() => field.call("ungroup", [name], how))
      .catch(() => {});
  }

  /** Have the canvas in front ready, until the function that this gives is called. */
  raise() {
    const { canvases } = this.field;
    canvases.flights++;
    canvases.followBursts();
    this.#port.wake();
    return () => {
      canvases.flights--;
      if (this.field.isLive) canvases.followBursts();
    };
  }

  /**
   * Resolves when the group has come to its end, or has to be taken there.
   * @type {(name: string, wait?: Omit<Wait, "end">) => Promise<void>}
   */
  until(name, wait) {
    this.end(name);
    this.#timer ||= window.setInterval(() => {
      if (this.isStill || !this.field.takesClicks) this.#endAll();
    }, CHECK_EVERY_MS);
    this.#port.wake();
    return new Promise((end) => this.#waits.set(name, { ...wait, end }));
  }

  /** @param {string} name */
  end(name) {
    this.#waits.get(name)?.end();
    this.#waits.delete(name);
    if (this.#waits.size) return;
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  /** @param {Flight} flight `ended` rejects only for a mistake in it */
  play({ force, options, columns, locate, follow }) {
    const [{ field }, name, lower] = [this, this.newName(), this.raise()];
    const waited = this.until(name, { locate, follow });
    const where = locate(field.canvases.main.measure());
    const opened = field.call("group", [name, force, options, columns, ...where], {
      measure: false,
    });
    const refused = opened.then(
      () => waited,
      (error) =>
        error.name === "PyfieldError" && error.reason ? Promise.reject(error) : undefined,
    );
    const ended = Promise.race([waited, refused]).finally(() => {
      this.end(name);
      lower();
      if (field.isLive) field.call("ungroup", [name], { measure: false }).catch(() => {});
    });
    return { ended, stop: () => this.end(name) };
  }

  /** @type {(frame: Frame) => Update["groups"]} */
  outgoing(frame) {
    /** @type {NonNullable<Update["groups"]>} */
    const rows = [];
    for (const [name, wait] of this.#waits) {
      const where = wait.locate?.(frame);
      if (where && wait.sent !== JSON.stringify(where)) rows.push([name, ...where]);
      wait.sent = JSON.stringify(where);
    }
    return rows.length ? rows : undefined;
  }

  /** @param {NonNullable<Report["groups"]>} rows */
  incoming(rows) {
    for (const [name, ...progress] of rows) {
      this.#waits.get(name)?.follow?.(...progress);
      if (progress[0] >= 1) this.end(name);
    }
  }

  reset() {
    this.#endAll();
    for (const listener of this.onReset) listener();
  }

  #endAll() {
    for (const name of this.#waits.keys()) this.end(name);
  }
}
