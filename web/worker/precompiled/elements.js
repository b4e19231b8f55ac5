// Maps a page's elements, known by number, to bodies, as pyfield/browser/elements.py does.

import { Body, readSettings } from "./body.js";
import { needPython, readColor } from "./plain.js";

/**
 * @import { Update } from "../../page/protocol.js"
 * @import { Answer } from "../engine.js"
 * @import { Settings } from "./body.js"
 * @import { World } from "./world.js"
 *
 * @typedef {object} Element
 * @property {Body} body
 * @property {Record<string, any[]>} rows the latest row of each kind that the page sent for it
 */

const ROWS = /** @type {const} */ (["markup", "styles", "pairs", "boxes"]);
const FARTHEST_REACH = 1e6;

export class Elements {
  /** Whether there is an attribute that Python might have a warning for. */
  hasUnknown = false;
  /** @type {Map<number, Element>} in document order */
  byId = new Map();
  /** @type {Set<number>} */
  #edited = new Set();
  #world;
  #orWait;

  /**
   * @param {World} world
   * @param {(read: () => Settings) => Settings | undefined} orWait gives nothing if it needs Python
   */
  constructor(world, orWait) {
    this.#world = world;
    this.#orWait = orWait;
  }

  get bodies() {
    return [...this.byId.values()].map(({ body }) => body);
  }

  /** @param {Update} update */
  update(update) {
    if (update.order) this.#reorder(update.order);
    for (const kind of ROWS) {
      for (const [id, ...row] of update[kind] ?? []) this.#takeRow(id, kind, row);
    }
    for (const id of update.hidden ?? []) this.byId.get(id)?.body.show(false, false);
  }

  /** All that the page has said of them, as one update. */
  asUpdate() {
    const elements = [...this.byId];
    /** @type {Record<string, unknown>} */
    const update = { order: elements.map(([id]) => id) };
    for (const kind of ROWS) {
      update[kind] = elements.flatMap(([id, { rows }]) =>
        rows[kind] ? [[id, ...rows[kind]]] : [],
      );
    }
    update.hidden = elements.flatMap(([id, { body }]) => (body.visible ? [] : [id]));
    return update;
  }

  describe() {
    return [...this.byId].map(([id, { body, rows }]) => {
      const [x, y, width, height] = rows.boxes?.[0] ?? [0, 0, 0, 0];
      const { stacks, visible, engaged } = body;
      const forces = stacks.flat().map(({ name }) => name);
      return { id, forces, rect: { x, y, width, height }, visible, engaged };
    });
  }

  /** @returns {Answer["feedback"]} */
  feedback() {
    const { variables } = this.#world.catalog;
    const [ids, values] = /** @type {number[][]} */ ([[], []]);
    for (const [id, { body }] of this.byId) {
      if (!body.sensor) continue;
      ids.push(id);
      for (const name in variables) values.push(body.sensor.numbers.get(variables[name]));
    }
    return { names: Object.keys(variables), ids, values };
  }

  /** @returns {Answer["report"]} */
  takeReport() {
    const happened = this.#world.events.splice(0);
    const ids = new Map(happened.length ? [...this.byId].map(([id, { body }]) => [body, id]) : []);
    const edited = [...this.#edited];
    this.#edited.clear();
    /** @param {number} id */
    const reach = (id) => Math.min(this.byId.get(id)?.body.reach ?? 0, FARTHEST_REACH);
    return {
      needs: edited.map((id) => [id, reach(id), false]),
      events: happened.map(([body, name, detail]) => [ids.get(body) ?? 0, name, detail]),
    };
  }

  /** @param {number[]} order */
  #reorder(order) {
    const before = this.byId;
    const fresh = () => ({
      body: Object.assign(new Body(this.#world), { visible: false }),
      rows: {},
    });
    this.byId = new Map(order.map((id) => [id, before.get(id) ?? fresh()]));
    for (const [id, { body }] of before) if (!this.byId.has(id)) body.release();
    this.#world.replan();
  }

  /** @type {(id: number, kind: (typeof ROWS)[number], row: any[]) => void} */
  #takeRow(id, kind, row) {
    const element = this.byId.get(id);
    if (!element) return;
    const [{ body, rows }, { catalog }] = [element, this.#world];
    rows[kind] = row;
    if (kind === "markup") {
      const settings = this.#orWait(() => readSettings(row[0], catalog, row[1]));
      this.hasUnknown ||= Boolean(settings?.hasUnknown);
      if (settings?.isMisspelt) this.#orWait(needPython);
      body.take(settings ?? readSettings({}, catalog));
      this.#edited.add(id);
    } else if (kind === "pairs") {
      body.pair = this.byId.get(row[0])?.body;
      // Python has the warning for a name that names no body.
      this.hasUnknown ||= !body.pair;
      this.#world.replan();
    } else {
      const [red, green, blue] = kind === "styles" ? readColor(row[0]) : [];
      if (kind === "styles") body.box.set({ own_red: red, own_green: green, own_blue: blue });
      const [rect, touched, lines, origin] = rows.boxes ?? [[0, 0, 0, 0]];
      const side = Math.min(rect[2], rect[3]);
      const radii = rows.styles?.[1].map((/** @type {string} */ text) => cornerRadius(text, side));
      body.place(rect, radii, lines, origin);
      if (kind === "boxes") body.show(true, touched && body.settings.hot);
    }
  }
}

/** A computed `border-radius` in pixels. @param {string} text @param {number} side */
function cornerRadius(text, side) {
  const [first] = text.split(" ");
  return parseFloat(first) * (first.endsWith("%") ? side / 100 : 1) || 0;
}
