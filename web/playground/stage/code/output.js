// What Python prints, and what the stage has to say about it.

import { html, render } from "lit-html";

const MOST_ENTRIES = 2100;

export class Output {
  /** @type {unknown[]} */
  #entries = [];
  #request = 0;
  #box;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.#box = box;
  }

  /** @param {unknown} content text or a template @param {string} [kind] its class */
  add(content, kind = "") {
    this.#entries.push(html`<p class=${kind}>${content}</p>`);
    if (this.#entries.length > MOST_ENTRIES) this.#entries.shift();
    this.#showSoon();
  }

  clear() {
    this.#entries = [];
    this.#showSoon();
  }

  #showSoon() {
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      render(this.#entries, this.#box);
      this.#box.scrollTop = this.#box.scrollHeight;
    });
  }
}
