// The canvas for bursts, which are seen over everything: cards, modal dialogs and full screen.

import { clientRectOf } from "../dom/geometry.js";
import { Canvas, FOREMOST } from "./canvas.js";
import { placeInContainer, placeOnPage } from "./placing.js";

// What is in the browser's top layer, where no z-index reaches.
const TOP_LAYER = ":is(:modal, :popover-open):not([data-pyfield])";

export class BurstCanvas extends Canvas {
  /** @type {Element[]} */
  #over = [];
  #level = FOREMOST;
  /** @type {HTMLElement | null} set while it is placed in a container */
  #container = null;

  /**
   * Get in front, again if a dialog has opened since.
   * @param {HTMLElement | null} container its bursts stay under dialogs that are not its own
   * @param {number} [level] a z-index to keep to
   */
  raise(container, level = FOREMOST) {
    const over = level === FOREMOST ? [...(container ?? document).querySelectorAll(TOP_LAYER)] : [];
    const isInFront = level === this.#level && over.every((each) => this.#over.includes(each));
    this.#over = over;
    this.#level = level;
    if (this.isPlaced && isInFront) return;
    // The last to enter the top layer is in front, and leaving the document takes it out.
    this.remove();
    this.#container = over.length ? null : container;
    if (this.#container) placeInContainer(this, this.#container, level);
    else placeOnPage(this, level);
    if (!over.length || !this.element.showPopover) return;
    this.element.popover = "manual";
    this.element.showPopover();
  }

  /** @type {(frame: import("../ports.js").Frame, main: CSSStyleDeclaration) => void} */
  follow(frame, { objectPosition, borderRadius }) {
    this.style({ "object-position": objectPosition, "border-radius": borderRadius });
    if (this.#container) return this.cover(this.#container);
    const { left, top, width, height } = clientRectOf(frame);
    const sides = Object.entries({ left, top, width, height });
    this.style(Object.fromEntries(sides.map(([name, px]) => [name, `${px}px`])));
  }
}
