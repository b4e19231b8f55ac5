// Follows edits to the document and its open shadow roots.

import { queryAll, shadowOf } from "../dom/tree.js";

/**
 * `edited` is for a data-* attribute, `restyled` for another, and `reworded` for text or children.
 * `removed` and `changed` come once for many changes, with the root element.
 * @typedef {"edited" | "restyled" | "reworded" | "added" | "removed" | "changed"} Change
 * @typedef {(change: Change, element: Element) => void} Listener
 */

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
const ELEMENTS_PER_SWEEP = 300;

export class Watcher {
  /** @type {Set<ShadowRoot>} */
  #shadows = new Set();
  /** @type {Set<string>} */
  #awaitedTags = new Set();
  /** @type {Element[]} */
  #found = [];
  /** @type {WeakRef<Node> | null} */
  #sweptTo = null;
  #stale = true;
  /** @type {WeakSet<Element>} */
  #undecided = new WeakSet();
  #observer = new MutationObserver((records) => this.#read(records));
  #attributes;
  #selector;
  #listener;

  /**
   * @param {string[]} attributes those that make an element of interest
   * @param {Listener} listener
   */
  constructor(attributes, listener) {
    this.#attributes = new Set(attributes);
    this.#selector = attributes.map((name) => `[${name}]`).join();
    this.#listener = listener;
    this.#observer.observe(document, EVERYTHING);
    this.#findShadows(document);
  }

  /** Make the next `take` give the list even if the page is as it was. */
  invalidate() {
    this.#stale = true;
  }

  /** @param {Element} element one for which any change of a data-* attribute makes a new list */
  reconsider(element) {
    this.#undecided.add(element);
  }

  /** The elements of interest in document order, or null if nothing has changed. */
  take() {
    this.#read(this.#observer.takeRecords());
    if (!this.#stale) return null;
    this.#stale = false;
    this.#found = queryAll(this.#selector, this.#shadows);
    return this.#found;
  }

  /**
   * Write to the page without hearing of it.
   * @param {() => void} write
   */
  quietly(write) {
    this.#read(this.#observer.takeRecords());
    write();
    this.#read(this.#observer.takeRecords().filter((record) => record.attributeName !== "style"));
  }

  /** No observer reports `attachShadow`, so a few more elements are looked at now and then. */
  sweep() {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
    const resumeAt = this.#sweptTo?.deref();
    if (resumeAt?.isConnected) walker.currentNode = resumeAt;
    let left = ELEMENTS_PER_SWEEP;
    for (; left > 0 && walker.nextNode(); left--) {
      this.#inspect(/** @type {Element} */ (walker.currentNode));
    }
    this.#sweptTo = left ? null : new WeakRef(walker.currentNode);
  }

  /** @param {MutationRecord[]} records */
  #read(records) {
    let [changed, removed] = [false, false];
    for (const record of records) {
      const target = /** @type {Element} */ (record.target);
      const name = record.attributeName;
      if (name !== null && target.hasAttribute("data-pyfield")) continue; // our own canvas
      changed = true;
      if (name === null) {
        const parent = target instanceof Element ? target : record.target.parentElement;
        if (parent) this.#listener("reworded", parent);
        removed ||= record.removedNodes.length > 0;
        for (const node of record.addedNodes) if (node instanceof Element) this.#added(node);
      } else if (name.startsWith("data-")) {
        this.#stale ||= this.#attributes.has(name) || this.#undecided.has(target);
        this.#listener("edited", target);
      } else {
        this.#stale ||= name === "slot";
        this.#listener("restyled", target);
      }
    }
    if (removed) this.#forgetRemoved();
    if (changed) this.#listener("changed", document.documentElement);
  }

  /** @param {Element} element */
  #added(element) {
    if (!element.isConnected || element.hasAttribute("data-pyfield")) return;
    this.#listener("added", element);
    this.#stale ||= element.matches(this.#selector) || !!element.querySelector(this.#selector);
    this.#inspect(element);
    if (element.firstElementChild) this.#findShadows(element);
  }

  #forgetRemoved() {
    this.#listener("removed", document.documentElement);
    for (const root of this.#shadows) if (!root.isConnected) this.#shadows.delete(root);
    this.#stale ||= this.#found.some((element) => !element.isConnected);
  }

  /** @param {ParentNode} root */
  #findShadows(root) {
    for (const element of root.querySelectorAll("*")) this.#inspect(element);
  }

  /** @param {Element} element */
  #inspect(element) {
    const [shadowRoot, { localName }] = [shadowOf(element), element];
    if (shadowRoot && !this.#shadows.has(shadowRoot)) {
      this.#shadows.add(shadowRoot);
      this.#observer.observe(shadowRoot, EVERYTHING);
      this.#stale ||= !!shadowRoot.querySelector(this.#selector);
      this.#findShadows(shadowRoot);
    } else if (localName.includes("-") && !element.matches(":defined")) {
      this.#awaitDefinition(localName);
    }
  }

  /** @param {string} tag */
  async #awaitDefinition(tag) {
    if (this.#awaitedTags.has(tag)) return;
    this.#awaitedTags.add(tag);
    await customElements.whenDefined(tag).catch(() => {});
    for (const element of queryAll(CSS.escape(tag), this.#shadows)) this.#inspect(element);
    this.#listener("changed", document.documentElement);
  }
}
