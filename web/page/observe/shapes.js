// The bodies whose words or picture particles form. The code that reads those is fetched on demand.

import { attribute } from "./markup.js";

/** @import { FieldState, Warn } from "../ports.js" */

// A step goes on without an image that is this late.
const LONGEST_WAIT_MS = 10_000;

export class Shapes {
  /** @type {Map<number, Promise<import("../../shapes/index.js").Subject | void>>} */
  #subjects = new Map();
  /** @type {NonNullable<import("../protocol.js").Update["shapes"]>} */
  #ready = [];
  #state;
  #port;

  /** @param {FieldState} state @param {{ warn: Warn, wake(): void }} port */
  constructor(state, port) {
    this.#state = state;
    this.#port = port;
  }

  get count() {
    return this.#subjects.size;
  }

  /** @param {number} id */
  has(id) {
    return this.#subjects.has(id);
  }

  /** @type {(id: number, element: Element, isPath: boolean) => void} */
  add(id, element, isPath) {
    if (this.#subjects.has(id)) return;
    const { warn, wake } = this.#port;
    /** @param {import("../protocol.js").Shape} shape */
    const send = (shape) => {
      if (this.#subjects.get(id) !== subject) return;
      this.#ready.push([id, ...shape]);
      wake();
    };
    const subject = import("../../shapes/index.js").then(
      ({ Subject }) =>
        new Subject(element, this.#state, { isPath, prefix: attribute(""), warn, send }),
      (error) => warn(`words and pictures are not formed: ${error.message}`),
    );
    this.#subjects.set(id, subject);
  }

  /** @param {number} id */
  remove(id) {
    this.#subjects.get(id)?.then((subject) => subject?.close());
    this.#subjects.delete(id);
  }

  /** Resolves when `take` has every shape as the page shows it now. */
  refresh() {
    const reads = [...this.#subjects.values()].map(async (subject) => (await subject)?.refresh());
    return Promise.race([Promise.all(reads), new Promise((go) => setTimeout(go, LONGEST_WAIT_MS))]);
  }

  take() {
    return this.#ready.length ? this.#ready.splice(0) : undefined;
  }

  reset() {
    for (const id of this.#subjects.keys()) this.remove(id);
    this.#ready = [];
  }
}
