// Loads web/motion/ for a field that needs it, and passes its data through.

import { readPlainBurst } from "../observe/bursts.js";
import { resolveColor, resolvedAttributes } from "../observe/colors.js";
import { attribute } from "../observe/markup.js";

/** @import { Port } from "../../motion/protocol.js" */

/** @param {Element} element a plain burst on it is the page's to set off */
function attributesOf(element) {
  const attributes = resolvedAttributes(element);
  if (readPlainBurst(element)) delete attributes.burst;
  return attributes;
}

export class Motion {
  /** @type {ReturnType<typeof import("../../motion/index.js").attach> | undefined} */
  attached;
  /** @type {Element[]} */
  elements = [];
  /** @type {Promise<void> | undefined} */
  #loading;
  #stale = false;
  #state;
  #port;

  /**
   * @param {{ isLive: boolean, isClosed: boolean }} state
   * @param {Omit<Port, "attribute" | "attributesOf" | "resolveColor">} port
   */
  constructor(state, port) {
    this.#state = state;
    this.#port = { ...port, attribute, attributesOf, resolveColor };
  }

  /** @param {Element[]} elements */
  setElements(elements) {
    const before = this.elements;
    if (elements.length === before.length && elements.every((e, i) => e === before[i])) return;
    this.elements = elements;
    this.#stale = true;
    // A removed element is let go now, since an idle field may not ask again for long.
    if (this.attached) this.#sync();
    else if (this.#state.isLive) this.load();
  }

  /** @param {Element} element */
  edited(element) {
    this.#stale ||= this.elements.includes(element);
  }

  /** Fetch the module if the markup needs it. */
  async load() {
    if (!this.elements.length) return;
    await this.#attach().catch((e) =>
      this.#port.warn(`moving elements did not load: ${e.message}`),
    );
  }

  /** @type {(method: string, args: unknown[]) => Promise<unknown>} */
  async invoke(method, args) {
    await this.#attach();
    const own = Reflect.get(this.attached?.methods ?? {}, method);
    return own ? own(...args) : this.#port.call(method, ...args);
  }

  /** @param {import("../ports.js").Frame} frame */
  outgoing(frame) {
    this.#sync();
    return this.attached?.outgoing(frame);
  }

  destroy() {
    this.attached?.destroy();
    this.attached = undefined;
    this.elements = [];
  }

  #sync() {
    if (!this.attached || !this.#stale) return;
    this.#stale = false;
    this.attached.setElements(/** @type {HTMLElement[]} */ ([...this.elements]));
  }

  #attach() {
    this.#loading ??= import("../../motion/index.js").then(({ attach }) => {
      if (!this.#state.isClosed) this.attached = attach(this.#port);
      this.#port.wake();
    });
    return this.#loading;
  }
}
