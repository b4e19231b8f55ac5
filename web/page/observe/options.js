// A field's options, from markup and from scripts, and what Python has been told of them.

import { elementOptions } from "pyfield:build";
import { resolveColorOptions } from "./colors.js";
import { asAttribute, attribute, dataAttributes, tagAttributes } from "./markup.js";
import { BODY, hasAny, MOTION } from "./roles.js";

/** @import { Attributes, Options } from "../protocol.js" */

export class FieldOptions {
  /** @type {Attributes} */
  #markup;
  /** @type {Options} */
  #script;
  /** @type {Map<string, string>} */
  #sent = new Map();

  #container;
  #tag;

  /**
   * @param {Element | null} container
   * @param {Element | undefined} tag
   * @param {Options} script
   */
  constructor(container, tag, script) {
    this.#container = container;
    this.#tag = tag;
    this.#markup = this.#readMarkup();
    this.#script = { ...script };
  }

  /** Where the options are written. `<body data-field>` stands for the page's field. */
  get element() {
    const body = document.body?.hasAttribute(attribute("field")) ? document.body : null;
    return this.#container ?? body ?? this.#tag ?? null;
  }

  /** Where `var(--brand)` and `currentColor` in the options are looked up. */
  get context() {
    return this.#container ?? document.body ?? document.documentElement;
  }

  /**
   * Follow an edit, if it is to this field's options. The later of markup and script wins.
   * @param {Element} edited
   */
  reread(edited) {
    const holders = this.#container ? [this.#container] : [this.#tag, document.body];
    if (!holders.includes(edited)) return false;
    const markup = this.#readMarkup();
    for (const name of Object.keys(this.#script)) {
      const written = asAttribute(name);
      if (markup[written] !== this.#markup[written]) delete this.#script[name];
    }
    this.#markup = markup;
    return true;
  }

  #readMarkup() {
    const { element } = this;
    const own = element && element !== this.#tag ? dataAttributes(element) : {};
    if (element && hasAny(element, [...BODY, ...MOTION])) {
      // These tune the element's own force or motion, and not its field.
      for (const name of elementOptions) delete own[name];
    }
    return { ...(this.#tag && tagAttributes(this.#tag)), ...own };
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
   * @returns {Options} the script's options, which Python reads strictly
   */
  restart() {
    const resolved = resolveColorOptions(this.#script, this.context);
    this.#sent.clear();
    this.accept({}, resolved);
    return resolved;
  }

  /**
   * What differs from what Python knows, colours that follow a theme included.
   */
  takeChanges() {
    const wanted = resolveColorOptions({ ...this.#markup, ...this.#script }, this.context);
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
