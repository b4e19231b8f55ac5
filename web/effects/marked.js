// Elements with `data-assemble` or `data-spoiler`.

import { createEffects } from "../page/api/effects.js";
import { cover } from "./cover.js";
import { Spoiler } from "./spoiler.js";

// It starts when the element is this far into the screen.
const IN_VIEW = { rootMargin: "0px 0px -8% 0px" };
const STILL = "(prefers-reduced-motion: reduce), (forced-colors: active)";
const OPTIONS = ["duration", "angle"];

export class Marked {
  /** @type {Map<Element, Animation>} those that have yet to come into view */
  #waiting = new Map();
  /** @type {WeakSet<Element>} */
  #seen = new WeakSet();
  /** @type {Map<Element, Spoiler>} */
  #spoilers = new Map();
  #observers = [IN_VIEW, { threshold: 0.99 }].map(
    (when) => new IntersectionObserver((entries) => this.#enter(entries), when),
  );
  #showAll = () => {
    for (const element of this.#waiting.keys()) this.#show(element);
  };
  #port;

  /**
   * @param {object} port
   * @param {() => Promise<import("./index.js").Effects>} port.effects
   * @param {(element: Element) => boolean} port.isDrawn whether its field is moving
   * @param {string} port.prefix what our attributes start with
   * @param {import("../page/ports.js").Warn} port.warn
   */
  constructor(port) {
    this.#port = port;
  }

  /** @param {Element[]} elements */
  setElements(elements) {
    const { prefix, isDrawn } = this.#port;
    /** @param {string} name */
    const having = (name) => new Set(elements.filter((each) => each.hasAttribute(prefix + name)));
    const [assembled, spoilers] = [having("assemble"), having("spoiler")];
    for (const element of this.#waiting.keys()) if (!assembled.has(element)) this.#show(element);
    for (const element of assembled) {
      if (this.#seen.has(element)) continue;
      this.#seen.add(element);
      if (matchMedia(STILL).matches || element.getAttribute(`${prefix}assemble`) === "false")
        continue;
      this.#waiting.set(element, cover(element));
      for (const observer of this.#observers) observer.observe(element);
      addEventListener("beforeprint", this.#showAll, { passive: true });
    }
    for (const [element, spoiler] of this.#spoilers) {
      if (!spoilers.has(element) && this.#spoilers.delete(element)) spoiler.close();
    }
    for (const element of spoilers) {
      if (this.#spoilers.has(element) || !(element instanceof HTMLElement)) continue;
      this.#spoilers.set(element, new Spoiler(element, `${prefix}spoiler`, () => isDrawn(element)));
    }
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #enter(entries) {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !this.#waiting.has(target)) continue;
      const { prefix, warn, effects } = this.#port;
      const given = OPTIONS.map((name) => [name, target.getAttribute(`${prefix}assemble-${name}`)]);
      const options = Object.fromEntries(given.filter(([, value]) => value?.trim()));
      this.#show(target);
      createEffects(effects)
        .assemble(target, options)
        .catch((error) => warn(`${prefix}assemble: ${error.reason ?? error.message}`, target));
    }
  }

  /** @param {Element} element */
  #show(element) {
    this.#waiting.get(element)?.cancel();
    this.#waiting.delete(element);
    for (const observer of this.#observers) observer.unobserve(element);
  }
}
