// The text in the boxes, where the scene does not hold it: unfinished, refused, or a number's formula.

import { kindOf, mentions, valueAt, write } from "./keys.js";

/** @import { MechanicsError, Reading, SceneHandle, SceneState } from "../../motion/methods.js" */

/**
 * @typedef {object} Typed
 * @property {string} text
 * @property {number} [value] what it came to, if it is a number's
 * @property {string} [reason] why it was refused
 * @property {number} [column]
 */

export class Typing {
  /** @type {Map<string, Typed>} By key: see keys.js. */
  boxes = new Map();
  /** @type {Map<string, string>} It acts on nothing until it is entered. */
  unfinished = new Map();
  /** @type {Map<string, Reading | undefined>} */
  #readings = new Map();
  #scene;
  #draw;

  /** @param {SceneHandle} scene @param {() => void} draw */
  constructor(scene, draw) {
    this.#scene = scene;
    this.#draw = draw;
  }

  get refused() {
    return [...this.boxes.values()].filter(({ reason }) => reason);
  }

  /** Offer the scene a text. A refusal is kept for its box. @param {string} key @param {string} text */
  async enter(key, text) {
    const state = await this.#scene.state();
    if (valueAt(state, key) === undefined) return;
    try {
      await write(this.#scene, state, key, text);
      const value = valueAt(await this.#scene.state(), key);
      if (kindOf(key) === "number" && text.trim() && text !== String(value)) {
        this.boxes.set(key, { text, value });
      } else this.boxes.delete(key);
    } catch (error) {
      const { reason, column } = /** @type {MechanicsError} */ (error);
      if (!reason) throw error;
      this.boxes.set(key, { text, reason, column });
    }
  }

  /** Enter again what uses these constants, which have changed. @param {string[]} names */
  async follow(names) {
    const { constants } = await this.#scene.state();
    const changed = [...names];
    // Constants go first and in order, since each may use those before it.
    const keys = Object.keys(constants).map((name) => `0/constants/${name}`);
    for (const key of new Set([...keys, ...this.boxes.keys()])) {
      const text = this.boxes.get(key)?.text;
      if (!text || !mentions(text, changed)) continue;
      await this.enter(key, text);
      if (keys.includes(key)) changed.push(key.split("/")[2]);
    }
  }

  /**
   * How Python reads a text. The first time it is asked for, the answer comes with a later drawing.
   * @param {string} text @param {"formula" | "condition"} kind @param {SceneState} state
   */
  reading(text, kind, state) {
    const question = JSON.stringify([text, kind, Object.keys(state.constants)]);
    if (!this.#readings.has(question)) {
      this.#readings.set(question, undefined);
      this.#scene.read(text, kind).then(
        (reading) => {
          this.#readings.set(question, reading);
          this.#draw();
        },
        () => this.#readings.delete(question),
      );
    }
    return this.#readings.get(question);
  }

  /** Ids do not survive saving, so each is given as its place. @param {SceneState} state */
  save(state) {
    const ids = idsOf(state);
    const known = [...this.boxes].filter(([key]) => valueAt(state, key) !== undefined);
    return rekeyed(known, (id) => ids.indexOf(id));
  }

  /** @param {unknown} saved from a draft or a file @param {SceneState} state */
  restore(saved, state) {
    const ids = idsOf(state);
    const entries = (Array.isArray(saved) ? saved : []).filter(
      (entry) => typeof entry?.[0] === "string" && typeof entry[1]?.text === "string",
    );
    // A file may have been edited by hand, and its number then wins over the formula it came from.
    const current = rekeyed(entries, (place) => ids[place] ?? -1).filter(
      ([key, { reason, value }]) => reason || value === valueAt(state, key),
    );
    this.boxes = new Map(current);
    this.unfinished.clear();
  }

  /** Row `index` of a list has gone, and the later ones move up.
   * @param {string} list such as "3/forces/" @param {number} index */
  removeRow(list, index) {
    const boxes = new Map();
    for (const [key, typed] of this.boxes) {
      const row = key.startsWith(list) ? Number.parseInt(key.slice(list.length), 10) : -1;
      if (row > index) boxes.set(key.replace(`${list}${row}`, `${list}${row - 1}`), typed);
      else if (row < index) boxes.set(key, typed);
    }
    this.boxes = boxes;
  }
}

/** @param {SceneState} state */
const idsOf = ({ movers, events }) => [0, ...[...movers, ...events].map(({ id }) => id)];

/**
 * @param {[string, Typed][]} entries
 * @param {(owner: number) => number} translate
 * @returns {[string, Typed][]}
 */
function rekeyed(entries, translate) {
  return entries.map(([key, typed]) => [
    key.replace(/^\d+/, (owner) => String(translate(Number(owner)))),
    typed,
  ]);
}
