// `<button data-pause>`: stops and starts every field, and says which with aria-pressed.

import { undoForHydration } from "../dom/hydration.js";

const PRESSED = "aria-pressed";

export class PauseButtons {
  /** Whether a visitor has asked for no motion, which holds for fields that come later too. */
  requested = false;
  /** Whether a visitor has pressed play, which overrules their setting for reduced motion. */
  #played = false;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Element[]} */
  #buttons = [];
  /** @type {WeakSet<Element>} those to which the author gave no aria-pressed */
  #plain = new WeakSet();
  #fields;

  /**
   * @param {() => { paused: boolean, setPaused(paused: boolean): void, confetti: { clear(): unknown } }[]} fields
   * @param {() => void} onChange called when the visitor's setting changes
   */
  constructor(fields, onChange) {
    this.#fields = fields;
    this.#reducedMotion.addEventListener("change", () => {
      this.#played = false;
      if (this.isStill) for (const field of fields()) field.confetti.clear();
      this.show();
      onChange();
    });
  }

  /** Whether the visitor wants no motion: by a setting, unless they have pressed play since. */
  get isStill() {
    return this.#reducedMotion.matches && !this.#played;
  }

  get #allPaused() {
    const fields = this.#fields();
    return this.isStill || (fields.length ? fields.every((field) => field.paused) : this.requested);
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
    this.#played ||= !paused;
    for (const field of this.#fields()) {
      field.setPaused(paused);
      // Pieces that stopped in mid-air would lie over the text for good.
      if (paused) field.confetti.clear();
    }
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
