// Elements that throw something when they are clicked: `data-confetti`, and a plain `data-burst`.

import { centreOf, clickedAt } from "../dom/geometry.js";
import { readConfetti } from "../lifecycle/confetti.js";
import { readPlainBurst } from "../observe/bursts.js";
import { attribute } from "../observe/markup.js";
import { hasAny } from "../observe/roles.js";

export class Launchers {
  /** @type {WeakMap<Element, number>} each click takes the next colour */
  #fired = new WeakMap();
  #site;

  /** @param {import("../lifecycle/site.js").Site} site */
  constructor(site) {
    this.#site = site;
  }

  /** @param {MouseEvent} event */
  click(event) {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const [burst, confetti] = ["burst", "confetti"].map((name) =>
      path.find((element) => hasAny(element, [name])),
    );
    if (burst) this.#burst(burst, event).catch((error) => this.#warn("burst", burst, error));
    if (confetti) {
      const flight = this.#site.confetti(readConfetti(confetti));
      flight.catch((error) => this.#warn("confetti", confetti, error));
    }
  }

  /** @type {(element: Element, event: MouseEvent) => Promise<void>} */
  async #burst(element, event) {
    const [plain, view] = [readPlainBurst(element), this.#site.viewOf(element)];
    if (!plain || !view?.takesClicks) return;
    const fired = this.#fired.get(element) ?? 0;
    this.#fired.set(element, fired + 1);
    const at = centreOf(clickedAt(event, element), view.surface.measure());
    const color = plain.colors[fired % plain.colors.length];
    await view.callNow("burst", [...at, { ...plain.numbers, color }], { measure: false });
  }

  /** @type {(name: string, element: Element, error: Error) => void} */
  #warn(name, element, { message }) {
    this.#site.notices.warn(`${attribute(name)}: ${message.replace("pyfield: ", "")}`, element);
  }
}
