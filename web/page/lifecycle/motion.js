// Loads web/motion/ for a field that needs it, and passes its data through.

import { readPlainBurst } from "../observe/bursts.js";
import { resolveColor, resolvedAttributes } from "../observe/colors.js";
import { attribute, withPrefix } from "../observe/markup.js";

/**
 * @typedef {object} Attached what `attach` in web/motion/index.js gives
 * @property {(elements: any[]) => void} setElements
 * @property {(frame: import("../canvases/main-canvas.js").Frame) => unknown} outgoing
 * @property {(reply: any) => void} incoming
 * @property {() => void} reset
 * @property {() => void} destroy
 * @property {Record<string, (...args: any[]) => unknown>} [methods]
 */

/** @param {Element} element a plain burst on it is the page's to set off */
function attributesOf(element) {
  const attributes = resolvedAttributes(element);
  if (readPlainBurst(element)) delete attributes.burst;
  return attributes;
}

export class MotionSlot {
  /** @type {Attached | undefined} */
  #attached;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {Set<Element>} */
  #elements = new Set();
  #stale = false;
  #view;

  /** @param {import("./field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {Element[]} elements */
  setElements(elements) {
    const before = [...this.#elements];
    if (elements.length === before.length && elements.every((e, i) => e === before[i])) return;
    this.#elements = new Set(elements);
    this.#stale = true;
    // A removed element is let go now, since an idle field may not ask again for long.
    if (this.#attached) this.#sync();
    else if (this.#view.isLive) this.load();
  }

  /** @param {Element} element */
  edited(element) {
    this.#stale ||= this.#elements.has(element);
  }

  get hasElements() {
    return this.#elements.size > 0;
  }

  /** Fetch the module if the markup needs it. */
  async load() {
    if (!this.#elements.size) return;
    await this.#attach().catch((error) => {
      this.#view.site.notices.warn(`moving elements did not load: ${error.message}`);
    });
  }

  /**
   * @param {string} method
   * @param {unknown[]} args
   */
  async invoke(method, args) {
    await this.#view.whenOpen();
    await this.#attach();
    const own = this.#attached?.methods?.[method];
    return own ? own(...args) : this.#view.call("motion", [method, args]);
  }

  /** @param {import("../canvases/main-canvas.js").Frame} frame */
  outgoing(frame) {
    this.#sync();
    return this.#attached?.outgoing(frame);
  }

  /** @param {unknown} reply */
  incoming(reply) {
    this.#attached?.incoming(reply);
  }

  reset() {
    this.#attached?.reset();
  }

  destroy() {
    this.#attached?.destroy();
    this.#attached = undefined;
    this.#elements.clear();
  }

  #sync() {
    if (!this.#attached || !this.#stale) return;
    this.#stale = false;
    this.#attached.setElements([...this.#elements]);
  }

  #attach() {
    const view = this.#view;
    const { loop, notices } = view.site;
    this.#loading ??= import("../../motion/index.js").then(({ attach }) => {
      if (view.isClosed) return;
      this.#attached = attach({
        container: view.container,
        frame: () => view.surface.measure(),
        takesClicks: () => view.takesClicks,
        reducedMotion: () => view.site.isStill,
        attribute,
        attributesOf,
        resolveColor,
        call: (method, ...args) => view.call("motion", [method, args]),
        warn: (message, element) => notices.warn(withPrefix(message), element),
        wake: () => loop.wake(),
      });
      loop.wake();
    });
    return this.#loading;
  }
}
