// Works out which CSS variables the page has to write.

// Each write makes the page restyle an element, so a crowd of them takes turns.
export const MOST_WRITES_PER_FRAME = 100;

export class Variables {
  /** @type {Map<number, Record<string, string>>} what each element has, the longest waiting first */
  #written = new Map();

  /**
   * @param {import("./engine.js").Answer["feedback"]} feedback
   * @returns {[id: number, changes: Record<string, string>][]} an empty value removes a variable
   */
  changes({ names, ids, values }) {
    const rows = new Map(ids.map((id, row) => [id, row]));
    /** @type {ReturnType<Variables["changes"]>} */
    const writes = [];
    for (const id of [...ids.filter((id) => !this.#written.has(id)), ...this.#written.keys()]) {
      const [row, had] = [rows.get(id), this.#written.get(id) ?? {}];
      const wanted = names.map((name, column) => [
        name,
        row === undefined
          ? ""
          : String(Math.round(1000 * values[row * names.length + column]) / 1000),
      ]);
      const changed = wanted.filter(([name, text]) => had[name] !== text);
      if (!changed.length) continue;
      this.#written.delete(id);
      if (row !== undefined) this.#written.set(id, Object.fromEntries(wanted));
      if (writes.push([id, Object.fromEntries(changed)]) === MOST_WRITES_PER_FRAME) break;
    }
    return writes;
  }
}
