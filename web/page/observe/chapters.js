// The sections whose options apply to a field while they fill its view.

import { chapterOptions } from "pyfield:build";
import { clientRectOf, intersection, isShown } from "../dom/geometry.js";
import { isInside } from "../dom/tree.js";
import { resolveColorOptions } from "./colors.js";
import { dataAttributes } from "./markup.js";
import { BODY, hasAny } from "./roles.js";

export const CHAPTER = ["chapter", ...chapterOptions];

/** @param {Element} element */
function optionsOf(element) {
  const { chapter, ...options } = dataAttributes(element);
  // A body's data-color is its own, unless it says that it is a chapter too.
  if (chapter !== undefined || !hasAny(element, BODY)) return resolveColorOptions(options, element);
  return Object.fromEntries(chapterOptions.map((name) => [name, options[name]]));
}

export class Chapters {
  /** @type {Element[]} */
  #elements = [];
  /** @type {Element[]} every chapter that was sent; its id is -1 less its index */
  #sentElements = [];

  /**
   * @param {Element[]} elements those in the field that are of any interest
   * @param {Element | null} own the one that has the field's own options
   */
  setElements(elements, own) {
    this.#elements = elements.filter((each) => each !== own && hasAny(each, CHAPTER));
  }

  /** @param {number} id */
  elementOf(id) {
    return this.#sentElements[-1 - id];
  }

  /**
   * The chapters in view from the outermost in.
   * @param {import("../ports.js").Frame} frame
   * @returns {import("../protocol.js").Update["chapter"]}
   */
  read(frame) {
    const known = this.#sentElements;
    return this.#inView(frame).map((element) => {
      if (!known.includes(element)) {
        const free = known.findIndex((old) => !old.isConnected);
        known[free < 0 ? known.length : free] = element;
      }
      return [-1 - known.indexOf(element), optionsOf(element)];
    });
  }

  /** @param {import("../ports.js").Frame} frame */
  #inView(frame) {
    if (!this.#elements.length) return [];
    const view = intersection(clientRectOf(frame), new DOMRect(0, 0, innerWidth, innerHeight));
    const middle = view.top + view.height / 2;
    const seen = this.#elements
      .map((element) => ({ element, box: intersection(element.getBoundingClientRect(), view) }))
      .filter(({ element, box }) => box.width * box.height > 0 && isShown(element))
      .sort((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
    const crossing = seen.filter(({ box }) => box.top <= middle && box.bottom > middle);
    // The margin between two chapters is no reason to leave both.
    const covered = seen.reduce((sum, { box }) => sum + box.height, 0) > view.height / 2;
    /** @type {Element[]} */
    const nested = [];
    for (const { element } of crossing.length ? crossing : seen.slice(0, Number(covered))) {
      if (nested.every((outer) => isInside(element, outer))) nested.push(element);
    }
    return nested;
  }
}
