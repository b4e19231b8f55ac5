// The bodies whose words or picture particles form. The code that reads those is fetched on demand.

import { attribute } from "./markup.js";

export class Shapes {
  /** @type {Map<number, Promise<import("../../shapes/index.js").Subject | void>>} */
  #subjects = new Map();
  /** @type {NonNullable<import("../protocol.js").Update["shapes"]>} */
  #ready = [];
  #site;

  /** @param {import("../lifecycle/site.js").Site} site */
  constructor(site) {
    this.#site = site;
  }

  /**
   * @param {number} id
   * @param {Element} element
   * @param {string | false} target false if the body needs no shape
   */
  want(id, element, target) {
    const site = this.#site;
    if (target === false) return this.#drop(id);
    if (this.#subjects.has(id)) return;
    /** @param {import("../protocol.js").Shape} shape */
    const send = (shape) => {
      if (this.#subjects.get(id) !== subject) return;
      this.#ready.push([id, ...shape]);
      site.loop.wake();
    };
    const view = [...site.views.values()].find((each) => each.bodies.elementOf(id) === element);
    const subject = import("../../shapes/index.js").then(
      ({ Subject }) => view && new Subject(element, view, attribute(""), send),
      (error) => site.notices.raise(error),
    );
    this.#subjects.set(id, subject);
  }

  take() {
    return this.#ready.length ? this.#ready.splice(0) : undefined;
  }

  reset() {
    for (const id of this.#subjects.keys()) this.#drop(id);
    this.#ready = [];
  }

  /** @param {number} id */
  #drop(id) {
    this.#subjects.get(id)?.then((subject) => subject?.close());
    this.#subjects.delete(id);
  }
}
