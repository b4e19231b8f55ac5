// A field's options, from markup and from scripts, and what Python has been told of them.

import { resolveColorOptions } from "./colors.js";

/** @import { Attributes, Options } from "./protocol.js" */

export class FieldOptions {
  /** @type {Attributes} */
  #markup = {};
  /** @type {Options} */
  #script;
  /** @type {Map<string, string>} */
  #sent = new Map();

  /** @param {Options} script */
  constructor(script) {
    this.#script = { ...script };
  }

  /**
   * Between markup and a script, the later change wins.
   * @param {Attributes} markup
   * @param {boolean} isEdit
   */
  setMarkup(markup, isEdit) {
    for (const name of isEdit ? Object.keys(this.#script) : []) {
      const attribute = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      if (markup[attribute] !== this.#markup[attribute]) delete this.#script[name];
    }
    this.#markup = markup;
  }

  /**
   * Note options that Python has accepted from a script.
   * @param {Options} options as given
   * @param {Options} resolved as sent
   */
  accept(options, resolved) {
    Object.assign(this.#script, options);
    for (const [name, value] of Object.entries(resolved)) {
      this.#sent.set(name, JSON.stringify(value));
    }
  }

  /**
   * Start again with a Python that knows nothing.
   * @param {Element} context
   * @returns {Options} the script's options, which Python reads strictly
   */
  restart(context) {
    const resolved = resolveColorOptions(this.#script, context);
    this.#sent.clear();
    this.accept({}, resolved);
    return resolved;
  }

  /**
   * What differs from what Python knows, colours that follow a theme included.
   * @param {Element} context
   */
  takeChanges(context) {
    const wanted = resolveColorOptions({ ...this.#markup, ...this.#script }, context);
    /** @type {Options} */
    const changes = {};
    for (const name of this.#sent.keys()) {
      if (Object.hasOwn(wanted, name)) continue;
      changes[name] = null;
      this.#sent.delete(name);
    }
    for (const [name, value] of Object.entries(wanted)) {
      const text = JSON.stringify(value);
      if (this.#sent.get(name) !== text) changes[name] = value;
      this.#sent.set(name, text);
    }
    return Object.keys(changes).length ? changes : undefined;
  }
}
