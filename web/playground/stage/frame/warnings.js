// pyfield warns once, when it reads a mistake. The stage shows each for as long as it stands.

import { indexOf } from "./page.js";
import { PYTHON_FILE } from "./protocol.js";

/** @import { Report } from "./protocol.js" */

const MOST_KEPT = 200;

export class Warnings {
  /** @type {{ element: Element | null, attribute?: string, value?: string | null, message: string }[]} */
  #heard = [];
  #report;

  /** @param {Report} report */
  constructor(report) {
    this.#report = report;
  }

  /** @param {{ element: Element | null, message: string }} warning */
  add({ element, message }) {
    // The stage reads a law's fault from the figures, where a repeat is not left out.
    if (message.includes(`File "${PYTHON_FILE}"`)) return;
    const attribute = /^data-[\w-]+/.exec(message)?.[0];
    if (!attribute) return this.#report("output", { text: `${message}\n`, stream: "stderr" });
    const value = element?.getAttribute(attribute);
    this.#heard = [...this.#heard, { element, attribute, value, message }].slice(-MOST_KEPT);
    this.review();
  }

  review() {
    const standing = this.#heard.filter(
      ({ element, attribute = "", value }) =>
        element?.isConnected && value !== null && element.getAttribute(attribute) === value,
    );
    this.#report(
      "warnings",
      standing.map(({ element, attribute, message }) => ({
        index: element === document.body ? -1 : indexOf(element),
        attribute,
        message,
      })),
    );
  }

  /** New Python may have declared a missing force. A fresh copy of an element is judged afresh. */
  reconsider() {
    for (const { element, attribute } of this.#heard) {
      if (
        attribute === "data-body" &&
        element?.isConnected &&
        !element.matches("body, [data-field]")
      ) {
        element.replaceWith(element.cloneNode(true));
      }
    }
    this.review();
  }
}
