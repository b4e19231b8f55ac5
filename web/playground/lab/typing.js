// What has been typed into each box. It stays as typed, whether or not the scene took it.

/** @typedef {{ text: string, reason?: string, column?: number }} Typed */

/** A key is the id of a mover or an event (0 for the world), then a path: "3/forces/0/2". */
export class Typing {
  /** @type {Map<string, Typed>} */
  boxes = new Map();

  /**
   * The refused texts. Ids do not survive saving, so each is given as its place in `ids`.
   * @param {number[]} ids
   */
  mistakes(ids) {
    const known = [...this.boxes].filter(
      ([key, typed]) => typed.reason && ids.includes(Number.parseInt(key, 10)),
    );
    return rekeyed(known, (id) => ids.indexOf(id));
  }

  /** @param {[string, Typed][]} mistakes @param {number[]} ids */
  restore(mistakes, ids) {
    this.boxes = new Map(rekeyed(mistakes, (place) => ids[place]));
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
