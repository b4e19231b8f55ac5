// `<button data-pause>`: stops and starts every field, and says which with aria-pressed.

import { undoForHydration } from "../dom/hydration.js";

const PRESSED = "aria-pressed";

export class PauseButtons {
  /** Whether a visitor has asked for no motion, which holds for fields that come later too. */
  requested = false;
  /** Whether a visitor has pressed play, which overrules their setting for reduced motion. */
  played = false;
  /** @type {Element[]} */
  #buttons = [];
  /** @type {WeakSet<Element>} those to which the author gave no aria-pressed */
  #plain = new WeakSet();
  #site;

  /** @param {import("../lifecycle/site.js").Site} site */
  constructor(site) {
    this.#site = site;
  }

  get #allPaused() {
    const views = [...this.#site.views.values()];
    if (this.#site.isStill) return true;
    return views.length ? views.every((view) => view.paused) : this.requested;
  }

  /** @param {Element[]} buttons */
  setElements(buttons) {
    for (const button of this.#buttons) if (!buttons.includes(button)) this.#undo(button);
    for (const button of buttons) {
      if (!button.hasAttribute(PRESSED)) this.#plain.add(button);
      undoForHydration(button, this.#undo);
    }
    this.#buttons = buttons;
    this.show();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const path = event.composedPath();
    if (!this.#buttons.some((button) => path.includes(button))) return;
    const paused = !this.#allPaused;
    this.played ||= !paused;
    for (const view of this.#site.views.values()) view.setPaused(paused);
    this.requested = paused;
    this.show();
  }

  show() {
    if (!this.#buttons.length) return;
    const pressed = this.#allPaused;
    this.requested &&= pressed;
    for (const button of this.#buttons) {
      if (button.getAttribute(PRESSED) !== `${pressed}`) button.setAttribute(PRESSED, `${pressed}`);
    }
  }

  /** @param {Element} button */
  #undo = (button) => {
    if (this.#plain.has(button)) button.removeAttribute(PRESSED);
  };
}
