// The effects of one field. The page says where their elements are, and the worker moves them.

import { toFieldRect } from "../page/dom/geometry.js";
import { resolveColorOptions } from "../page/observe/colors.js";
import { addDots } from "./dots.js";
import { Dust } from "./dust.js";
import { Groups } from "./groups.js";

/** @type {(value: unknown, method: string) => HTMLElement} */
function elementFor(value, method) {
  const element = typeof value === "string" ? document.querySelector(value) : value;
  if (element instanceof Element) return /** @type {HTMLElement} */ (element);
  const given = typeof value === "string" ? `nothing matches "${value}"` : `it got ${value}`;
  throw new TypeError(`pyfield: ${method} needs an element or a selector, but ${given}.`);
}

export class Effects {
  #dust;

  /** @param {import("./groups.js").Field} field @param {import("./groups.js").Port} port */
  constructor(field, port) {
    this.groups = new Groups(field, port);
    this.#dust = new Dust(this.groups, port.warn);
  }

  /** @type {(target: unknown, options?: object) => Promise<void>} */
  async dissolve(target, options) {
    await this.#dust.play(elementFor(target, "dissolve"), false, { ...options });
  }

  /** @type {(target: unknown, options?: object) => Promise<void>} */
  async assemble(target, options) {
    await this.#dust.play(elementFor(target, "assemble"), true, { ...options });
  }

  /** @type {(from: unknown, to: unknown, options?: Record<string, unknown>) => Promise<void>} */
  async fly(from, to, given) {
    const [source, target] = [elementFor(from, "fly"), elementFor(to, "fly")];
    const { color, shape, ...options } = resolveColorOptions({ ...given }, source);
    /** @param {unknown} value */
    const listed = (value) => (Array.isArray(value) ? value.join(", ") : (value ?? undefined));
    // Either may be removed on the way, or even before the first particle has left.
    const boxes = [source, target].map((each) => each.getBoundingClientRect());
    if (boxes.some((box) => !box.width && !box.height) || !(await this.groups.canPlay())) return;
    await this.groups.play({
      force: "fly",
      options,
      columns: { color: listed(color), shape: listed(shape) },
      locate(frame) {
        const [start, [x, y, width, height]] = [source, target].map((each, at) => {
          if (each.getClientRects().length) boxes[at] = each.getBoundingClientRect();
          return toFieldRect(boxes[at], frame);
        });
        return [start, { to_x: x + width / 2, to_y: y + height / 2 }];
      },
    }).ended;
  }

  /** @param {Record<string, unknown>} columns */
  add(columns) {
    return addDots(this.groups, columns);
  }
}
