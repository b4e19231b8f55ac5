// The dots that `field.add` gives to a script.

import { resolveColor } from "../page/observe/colors.js";

/** @typedef {Record<string, unknown>} Columns */

/** A copy, with lists as arrays and colours as rgb(). @type {(given: Columns, context: Element) => Columns} */
function read(given, context) {
  if (typeof given !== "object" || !given || Array.isArray(given)) {
    throw new TypeError("pyfield: dots are given as an object, such as { x: [1, 2], y: [3, 4] }.");
  }
  /** @type {Map<unknown, unknown>} */
  const colors = new Map();
  /** @param {unknown} text */
  const color = (text) => {
    if (!colors.has(text)) colors.set(text, resolveColor(String(text), context));
    return colors.get(text);
  };
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    entries.map(([name, value]) => {
      const isList = Array.isArray(value) || ArrayBuffer.isView(value);
      const values = isList ? Array.from(/** @type {unknown[]} */ (value)) : [value];
      const copies = name === "color" ? values.map(color) : values;
      return [name, isList ? copies : copies[0]];
    }),
  );
}

/**
 * @param {import("./groups.js").Groups} groups
 * @param {Columns} first
 * @returns {Promise<import("../pyfield.js").Dots>}
 */
export async function addDots(groups, first) {
  const [{ field }, name] = [groups, groups.newName()];
  /** @type {Columns} all that the worker has accepted, in case it is restarted */
  const accepted = {};
  let [isRemoved, moves] = [false, 0];

  /** @type {(method: string, ...args: unknown[]) => Promise<any>} */
  async function call(method, ...args) {
    if (isRemoved) throw new Error("pyfield: these dots have been removed.");
    return field.call(method, [name, ...args], { measure: false });
  }
  /** @type {(given: Columns, options: object | null, numbers: object) => Promise<void>} */
  async function edit(given, options, numbers) {
    const columns = read(given, field.options.context);
    await call("group", "dots", options, columns, [0, 0, 0, 0], numbers);
    Object.assign(accepted, columns);
  }
  const isStill = () => groups.isStill || !field.takesClicks;
  const restore = () =>
    void queueMicrotask(() => edit(accepted, {}, { hurries: 1 }).catch(() => {}));

  await edit(first, {}, { hurries: 1 });
  groups.onReset.add(restore);
  const lists = Object.values(accepted).filter(Array.isArray);
  return {
    length: lists[0]?.length ?? 1,
    async moveTo(columns, options) {
      const [move, hurries] = [++moves, isStill()];
      let hasArrived = false;
      await edit({ ...columns }, { ...options }, { restarts: 1, hurries });
      if (hurries || move !== moves || isRemoved) return groups.end(name);
      await groups.until(name, { follow: (progress) => (hasArrived = progress >= 1) });
      const isCutShort = !hasArrived && move === moves && !isRemoved && field.isLive;
      if (isCutShort) await edit({}, {}, { hurries: 1 });
    },
    set: (columns) => edit({ ...columns }, null, { hurries: isStill() }),
    pick: (x, y) => call("pick", x, y),
    async remove() {
      if (isRemoved) return;
      const removed = field.isClosed || call("ungroup");
      isRemoved = true;
      groups.onReset.delete(restore);
      groups.end(name);
      await removed;
    },
  };
}
