// A field's options, from markup and from scripts, and what the worker has been told of them.

import { elementOptions } from "pyfield:build";
import { hasVariables, resolveColorOptions } from "./colors.js";
import { asAttribute, attribute, dataAttributes, tagAttributes } from "./markup.js";
import { BODY, hasAny, MOTION } from "./roles.js";

/** @import { Attributes, Options } from "../protocol.js" */

export class FieldOptions {
  /** @type {Attributes} */
  #markup;
  /** @type {Options} */
  #script;
  /** @type {Options} */
  #sent = {};
  #container;
  #tag;

  /** @param {Element | null} container @param {Element | undefined} tag @param {Options} script */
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

  get hasVariables() {
    return hasVariables(this.#markup) || hasVariables(this.#script);
  }

  /** Where `var(--brand)` and `currentColor` in the options are looked up. */
  get context() {
    return this.#container ?? document.body ?? document.documentElement;
  }

  /** @param {Options} options gives them with their colours as rgb() */
  resolve = (options) => resolveColorOptions(options, this.context);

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
   * Note options that the worker has accepted from a script.
   * @param {Options} options as given
   * @param {Options} resolved as sent
   */
  accept(options, resolved) {
    Object.assign(this.#script, options);
    Object.assign(this.#sent, resolved);
  }

  /**
   * Start again with a worker that knows nothing.
   * @returns {Options} the script's options, which it reads strictly
   */
  restart() {
    this.#sent = this.resolve(this.#script);
    return this.#sent;
  }

  /** What differs from what the worker knows, colours that follow a theme included. */
  takeChanges() {
    const wanted = this.resolve({ ...this.#markup, ...this.#script });
    const changes = Object.keys({ ...this.#sent, ...wanted })
      .filter((name) => JSON.stringify(this.#sent[name]) !== JSON.stringify(wanted[name]))
      .map((name) => [name, wanted[name] ?? null]);
    this.#sent = wanted;
    return changes.length ? Object.fromEntries(changes) : undefined;
  }
}
