// The stage's state, and the edits that controls make to it.

import { catalog } from "playground:build";
import { piece } from "../scenes/markup.js";
import { isWholePage } from "../scenes/styles.js";
import { changeForces, declares } from "./forces.js";
import { SceneHistory } from "./history.js";
import { Outline } from "./outline.js";
import { attribute, words } from "./tags.js";

/**
 * @import { Attributes } from "../scenes/types.js"
 * @import { Scene } from "./history.js"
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
  /** The built-in forces and, once the Python has run, the scene's own. */
  catalog = catalog;
  /** The source that last ran to its end in this Python. */
  ran = "";
  running = false;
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
      if (before.html !== this.scene.html) this.#reread();
      this.#emit("scene", { before, travelled });
      this.#emit("view", null);
    });
  }

  get scene() {
    return this.history.scene;
  }

  /** @returns {import("./tags.js").Tag | undefined} */
  get tag() {
    return this.outline.tags[this.selected];
  }

  /** Whether an element names a force that the scene's Python declares. */
  get usesItsPython() {
    return this.outline.forces.some((name) => declares(this.scene.python, name));
  }

  /** The warnings, except that a force which only waits for Run is no mistake. @returns {Warning[]} */
  get problems() {
    const { python } = this.scene;
    /** @param {string} name */
    const waits = (name) =>
      !this.catalog.forces.some((force) => force.name === name) && declares(python, name);
    return this.warnings.flatMap((warning) => {
      const tag = this.outline.tags[warning.index] ?? this.outline.optionHolder;
      const list = warning.attribute === "data-pointer" ? "data-pointer" : "data-body";
      const waiting = python !== this.ran && words(attribute(tag, list)).find(waits);
      if (!waiting) return warning;
      // The element's other attributes may be the parameters of that force.
      if (this.running || warning.attribute !== list) return [];
      return {
        ...warning,
        message: `"${waiting}" is in this scene's Python. Press Run to use it.`,
      };
    });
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

  /** @param {Partial<Pick<StageState, "catalog" | "ran" | "running" | "warnings" | "selected" | "arranging">>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.#emit("view", null);
  }

  /** Select the first element, and let a scene that moves by itself be played with. */
  present() {
    const plays = /\bdata-(move|burst|confetti|scene|balls|click)\b/i.test(this.scene.html);
    this.set({ selected: this.outline.pieces[0]?.index ?? -1, arranging: !plays });
  }

  /** On the selected element. @param {Record<string, string | null>} attributes @param {string} [gesture] */
  setAttributes(attributes, gesture) {
    this.history.edit({ html: this.outline.withAttributes(this.tag, attributes) }, gesture);
  }

  /** @param {Partial<import("./forces.js").Acting>} change */
  setForces(change) {
    if (this.tag) this.setAttributes(changeForces(this.catalog, this.tag, change));
  }

  /** @param {string} name @param {string | null} value @param {string} [gesture] */
  setOption(name, value, gesture) {
    const scenery = name === "scenery" && this.catalog.sceneries.find((one) => one.name === value);
    // The scene's own count and look would win over the scenery's, and hide it.
    const hiding = scenery ? ["count", "render", ...Object.keys(scenery.options)] : [];
    const cleared = Object.fromEntries(hiding.map((option) => [`data-${option}`, null]));
    const outline = new Outline(this.outline.withOption(name, value));
    this.history.edit({ html: outline.withAttributes(outline.optionHolder, cleared) }, gesture);
  }

  /** @param {number} index @param {Record<string, string>} style */
  place(index, style) {
    const tag = this.outline.tags[index];
    if (tag) this.history.edit({ html: this.outline.withStyle(tag, style) }, `place ${index}`);
  }

  /** @param {Parameters<typeof piece>[0]} kind @param {string} text @param {Attributes} attributes */
  add(kind, text, attributes) {
    const prefix = isWholePage(this.scene.html) ? "piece-" : "";
    const markup = piece(kind, text, attributes, this.#freePlace(), prefix);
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

  #reread() {
    const edited = new Outline(this.scene.html);
    this.selected = (this.tag && this.outline.follow(this.tag, edited))?.index ?? -1;
    this.outline = edited;
  }

  /** @template {keyof Changes} Kind @param {Kind} kind @param {Changes[Kind]} detail */
  #emit(kind, detail) {
    this.#events.dispatchEvent(new CustomEvent(kind, { detail }));
  }
}
