// The stage's state, and the edits that controls make to it.

import { piece } from "../scenes/markup.js";
import { SceneHistory } from "./history.js";
import { Outline } from "./outline.js";

/**
 * @import { Attributes, Catalog, Scene } from "../scenes/types.js"
 * @import { Warning } from "./frame/protocol.js"
 *
 * @typedef {object} Changes
 * @property {{ before: Scene, travelled: boolean }} scene `travelled` is by undo or redo
 * @property {null} view anything that the controls show
 */

// Where new elements go, in turn, as percentages.
const PLACES = [
  [50, 50],
  [74, 76],
  [26, 22],
  [76, 22],
  [26, 76],
  [50, 84],
  [50, 14],
  [14, 50],
  [86, 50],
];
const NEAREST_NEIGHBOUR = 14;

export class StageState {
  /** @type {Catalog | undefined} there once Python runs */
  catalog;
  /** @type {Warning[]} */
  warnings = [];
  /** The selected element's place in the outline, or -1. */
  selected = -1;
  /** Whether the pointer moves elements, or uses them as a visitor would. */
  arranging = true;
  #events = new EventTarget();

  /** @param {Scene} scene */
  constructor(scene) {
    this.outline = new Outline(scene.html);
    this.history = new SceneHistory(scene, (before, travelled) => {
      if (before.html !== this.scene.html) this.#reread(travelled);
      this.#emit("scene", { before, travelled });
      this.#emit("view", null);
    });
  }

  get scene() {
    return this.history.scene;
  }

  /** @returns {import("./outline.js").Tag | undefined} */
  get tag() {
    return this.outline.tags[this.selected];
  }

  /**
   * @template {keyof Changes} Kind
   * @param {Kind} kind @param {(change: Changes[Kind]) => void} listener
   */
  on(kind, listener) {
    this.#events.addEventListener(kind, (event) =>
      listener(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /** @param {Partial<Pick<StageState, "catalog" | "warnings" | "selected" | "arranging">>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.#emit("view", null);
  }

  /** Select the first element, and let a scene that moves by itself be played with. */
  present() {
    const plays = /\bdata-(move|burst|scene|balls|click)\b/i.test(this.scene.html);
    this.set({ selected: this.outline.pieces[0]?.index ?? -1, arranging: !plays });
  }

  /** @param {string} name without "data-" @param {string | null} value @param {string} [gesture] */
  setAttribute(name, value, gesture) {
    if (!this.tag) return;
    this.history.edit(
      { html: this.outline.withAttribute(this.tag, `data-${name}`, value) },
      gesture,
    );
  }

  /** @param {string} name @param {string | null} value @param {string} [gesture] */
  setOption(name, value, gesture) {
    this.history.edit({ html: this.outline.withOption(name, value) }, gesture);
  }

  /** @param {number} index @param {Record<string, string>} style */
  place(index, style) {
    const tag = this.outline.tags[index];
    if (tag) this.history.edit({ html: this.outline.withStyle(tag, style) }, `place ${index}`);
  }

  /** @param {Parameters<typeof piece>[0]} kind @param {string} text @param {Attributes} attributes */
  add(kind, text, attributes) {
    const markup = piece(kind, text, attributes, this.#freePlace());
    const html = this.outline.withPiece(markup);
    const position = html.lastIndexOf(markup.split("\n")[0]);
    this.history.edit({ html });
    const selected = this.outline.tags.findIndex(({ from }) => from === position);
    this.set({ selected, arranging: true });
  }

  remove() {
    if (!this.tag) return;
    this.history.edit({ html: this.outline.without(this.tag) });
    this.set({ selected: -1 });
  }

  #freePlace() {
    const taken = [...this.scene.html.matchAll(/left: ([\d.]+)%; top: ([\d.]+)%/g)];
    /** @param {number[]} place */
    const isFree = ([x, y]) =>
      taken.every(
        ([, left, top]) => Math.hypot(Number(left) - x, Number(top) - y) > NEAREST_NEIGHBOUR,
      );
    return PLACES.find(isFree) ?? PLACES[taken.length % PLACES.length];
  }

  /** @param {boolean} travelled */
  #reread(travelled) {
    const count = this.outline.tags.length;
    this.outline = new Outline(this.scene.html);
    if (travelled && count !== this.outline.tags.length) this.selected = -1;
  }

  /** @template {keyof Changes} Kind @param {Kind} kind @param {Changes[Kind]} detail */
  #emit(kind, detail) {
    this.#events.dispatchEvent(new CustomEvent(kind, { detail }));
  }
}
