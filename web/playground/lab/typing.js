// The text in the boxes, where the scene does not hold it: unfinished, refused, or a number's formula.

import { constantOf, hasBox, kindOf, mentions, settingOf, valueAt, write } from "./keys.js";

/** @import { MechanicsError, Reading, SceneHandle, SceneState } from "../../motion/methods.js" */

/**
 * @typedef {object} Typed
 * @property {string} text
 * @property {number} [value] what it came to, if it is a number's
 * @property {string} [reason] why it was refused
 * @property {number} [column]
 * @property {string[]} [uses] the constants in a number's formula
 */

const MOST_READINGS = 2000;

export class Typing {
  /** @type {Map<string, Typed>} By key: see keys.js. */
  boxes = new Map();
  /** @type {Map<string, string>} It acts on nothing until it is entered. */
  unfinished = new Map();
  /** @type {Map<string, Reading | undefined>} */
  #readings = new Map();
  /** @type {Map<string, { text: string, answer: Reading }>} */
  #latest = new Map();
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
    if (!hasBox(state, key)) return;
    const isNumber = kindOf(key) === "number";
    const { uses = [] } = isNumber ? await this.#scene.read(text, "number", settingOf(key)) : {};
    const circle = uses.find((name) => this.#dependsOn(name, constantOf(key)));
    if (circle) {
      this.boxes.set(key, { text, reason: `${circle} already depends on ${constantOf(key)}` });
      return;
    }
    try {
      await write(this.#scene, state, key, text);
      const value = valueAt(await this.#scene.state(), key);
      if (isNumber && text.trim() && text !== String(value)) {
        this.boxes.set(key, { text, value, uses });
      } else this.boxes.delete(key);
    } catch (error) {
      const { reason, column } = /** @type {MechanicsError} */ (error);
      if (!reason) throw error;
      this.boxes.set(key, { text, reason, column });
    }
  }

  /** Enter again what uses these constants, which have changed. @param {string[]} names */
  async follow(names) {
    const changed = [...names];
    for (const name of changed) {
      for (const [key, { text, reason, value, uses }] of [...this.boxes]) {
        if (!(reason ? mentions(text, [name]) : uses?.includes(name))) continue;
        await this.enter(key, text);
        const constant = constantOf(key);
        if (constant && this.boxes.get(key)?.value !== value) changed.push(constant);
      }
    }
  }

  /** @param {string} name @param {string} [other] @returns {boolean} */
  #dependsOn(name, other) {
    const { uses = [] } = this.boxes.get(`0/constants/${name}`) ?? {};
    return uses.some((used) => used === other || this.#dependsOn(used, other));
  }

  /**
   * How Python reads a text. The first time it is asked for, the answer comes with a later drawing.
   * @param {string} text @param {string} key @param {SceneState} state
   */
  reading(text, key, state) {
    const kind = kindOf(key);
    if (kind === "name") return undefined;
    // A note on an angle depends on its value.
    const question = JSON.stringify([text, settingOf(key), state.constants]);
    if (this.#readings.size > MOST_READINGS) this.#readings.clear();
    if (!this.#readings.has(question)) {
      this.#readings.set(question, undefined);
      this.#scene.read(text, kind, settingOf(key)).then(
        (reading) => {
          this.#readings.set(question, reading);
          this.#draw();
        },
        () => this.#readings.delete(question),
      );
    }
    const answer = this.#readings.get(question);
    // While a slider moves, the last answer stands in, or the line under the box would flicker.
    if (answer) this.#latest.set(key, { text, answer });
    return this.#latest.get(key)?.text === text ? this.#latest.get(key)?.answer : undefined;
  }

  /** Ids do not survive saving, so each is given as its place. @param {SceneState} state */
  save(state) {
    const ids = idsOf(state);
    const known = [...this.boxes].filter(([key]) => hasBox(state, key));
    const plain = known.map(
      ([key, { uses: _, ...typed }]) => /** @type {[string, Typed]} */ ([key, typed]),
    );
    return rekeyed(plain, (id) => ids.indexOf(id));
  }

  /** @param {unknown} saved from a draft or a file @param {SceneState} state */
  async restore(saved, state) {
    const ids = idsOf(state);
    const entries = (Array.isArray(saved) ? saved : []).filter(
      (entry) => typeof entry?.[0] === "string" && typeof entry[1]?.text === "string",
    );
    this.boxes = new Map();
    this.unfinished.clear();
    for (const [key, typed] of rekeyed(entries, (place) => ids[place] ?? -1)) {
      if (typed.reason) this.boxes.set(key, typed);
      else await this.#restoreNumber(key, typed.text, valueAt(state, key));
    }
  }

  /**
   * The number wins over a text that no longer gives it, as after a file is edited by hand.
   * @param {string} key @param {string} saved @param {number} value
   */
  async #restoreNumber(key, saved, value) {
    // In a text from before there were units, `2 kg` may be a product of constants.
    for (const text of [saved, saved.replace(/(?<=[\d.²³]) *(?=[A-Za-df-z])/g, "*")]) {
      const { value: read = Number.NaN, uses = [] } = await this.#scene.read(
        text,
        "number",
        settingOf(key),
      );
      const isCircle = uses.some((name) => this.#dependsOn(name, constantOf(key)));
      if (Math.abs(read - value) <= 1e-12 * Math.abs(value) && !isCircle) {
        this.boxes.set(key, { text, value, uses });
        return;
      }
    }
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
