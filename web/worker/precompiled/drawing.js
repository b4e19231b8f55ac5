// Runs the precompiled passes of a field's look, and lists what they leave for a painter.

import { pack } from "./plain.js";

/**
 * @import { Picture, View } from "../engine.js"
 * @import { Program, Store } from "./store.js"
 */

const PAINTING_ORDER = ["density", "strokes", "segments", "points", "sprites"];

export class Drawing {
  /** @type {Map<string, Program>} by their looks */
  #programs = new Map();
  #version = -1;
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  /**
   * @param {string[]} names of the looks
   * @param {number} blend
   * @param {View} view
   * @returns {Picture} valid until the next one
   */
  draw(names, blend, [background, thrown]) {
    const store = this.#store;
    const { catalog, memory } = store.machine;
    const looks = names.map((name) => catalog.looks[name]);
    if (this.#version !== store.version || this.#programs.size > 8) this.release();
    this.#version = store.version;
    const groups = [catalog.groups.appearance, ...looks.map((look) => look.passes)];
    const program =
      this.#programs.get(String(names)) ??
      store.bind(
        groups.map((group) => [group]),
        [""],
      );
    this.#programs.set(String(names), program);
    store.style.set({
      background: background ? pack(background) : store.field.get("background"),
      blend,
      shows_ambient: !thrown,
      shows_thrown: thrown !== false,
    });
    if (looks.length) store.run(program);
    const marks = looks.flatMap(({ marks, rows }) =>
      marks.map(([method, ...fields]) => {
        const numbers = fields.map((one) => (typeof one === "string" ? store.column(one) : one));
        return /** @type {Picture["calls"][0]} */ ([method, store.field.get(rows), ...numbers]);
      }),
    );
    const light = Object.entries(looks.length ? catalog.light : {}).map(([name, place]) => {
      const [block, entry] = place.split(".");
      return [name, store[block === "field" ? "field" : "style"].get(entry)];
    });
    return {
      memory,
      light: Object.fromEntries(light),
      calls: PAINTING_ORDER.flatMap((method) =>
        marks.filter(([m, count]) => m === method && count),
      ),
    };
  }

  release() {
    for (const program of this.#programs.values()) this.#store.unbind(program);
    this.#programs.clear();
  }
}
