// Writes the field's CSS variables on elements, and takes them back.

import { undoForHydration } from "../dom/hydration.js";

/** @typedef {{ markup: string | null, before: Map<string, string>, now: Record<string, string> }} Written */

export class Feedback {
  /** @type {Map<Element, Written>} */
  #written = new Map();

  /**
   * @param {Element} element
   * @param {Record<string, string>} variables an empty value restores the author's
   */
  write(element, variables) {
    const { style } = /** @type {HTMLElement} */ (element);
    const written = this.#written.get(element) ?? {
      markup: element.getAttribute("style"),
      before: new Map(),
      now: {},
    };
    if (!this.#written.has(element)) undoForHydration(element, this.#showMarkup);
    Object.assign(written.now, variables);
    this.#written.set(element, written);
    for (const [name, value] of Object.entries(variables)) {
      if (!written.before.has(name)) written.before.set(name, style.getPropertyValue(name));
      style.setProperty(name, value || (written.before.get(name) ?? ""));
    }
    if (written.markup === null && !style.length && element.getAttribute("style") === "") {
      element.removeAttribute("style");
    }
  }

  /**
   * A framework that renders `style` as one string wipes the variables, and Python sends only changes.
   * @param {Element} element
   */
  restore(element) {
    const written = this.#written.get(element);
    if (!written) return;
    const { style } = /** @type {HTMLElement} */ (element);
    for (const [name, value] of Object.entries(written.now)) {
      if (value && !style.getPropertyValue(name)) style.setProperty(name, value);
    }
  }

  /** @param {Element} element */
  clear(element) {
    const names = [...(this.#written.get(element)?.before.keys() ?? [])];
    if (names.length) this.write(element, Object.fromEntries(names.map((name) => [name, ""])));
    this.#written.delete(element);
  }

  clearAll() {
    for (const element of this.#written.keys()) this.clear(element);
  }

  /** @param {Element} element whose style attribute goes back to the text that its author wrote */
  #showMarkup = (element) => {
    const markup = this.#written.get(element)?.markup;
    // Chromium leaves an empty attribute behind unless it is read first.
    if (markup === null && element.hasAttribute("style")) element.removeAttribute("style");
    else if (typeof markup === "string") element.setAttribute("style", markup);
  };
}
