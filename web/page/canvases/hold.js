// Keeps a picture that has stopped with the elements that it was painted around, as they scroll.

/** @import { Point } from "../protocol.js" */

const MOST_ANCHORS = 15;

/** @type {(element: Element) => Point | undefined} */
function placeOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return width || height || left || top ? [left, top] : undefined;
}

/**
 * The move that most of them made. A fixed bar does not outvote one element that scrolls.
 * @param {Point[]} moves
 */
function commonest(moves) {
  /** @param {Point} move */
  const votes = ([x, y]) =>
    moves.filter((other) => Math.hypot(other[0] - x, other[1] - y) < 1).length + (x || y ? 0.5 : 0);
  return moves.reduce((best, move) => (votes(move) > votes(best) ? move : best));
}

export class Hold {
  /** @type {Map<Element, Point | undefined> | undefined} bodies, and where each last was */
  #anchors;
  #hadBodies = false;
  /** @type {Point} */
  #scroll = [0, 0];
  #view;

  /** @param {import("../lifecycle/field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /** The picture shows the page as it is now. */
  start() {
    const { container, bodies, surface } = this.#view;
    const elements = container ? [] : bodies.acting().slice(0, MOST_ANCHORS);
    this.#anchors = new Map(elements.map((element) => [element, placeOf(element)]));
    this.#hadBodies = bodies.acting().length > 0;
    this.#scroll = surface.scroll;
    surface.setOffset([0, 0]);
  }

  release() {
    if (this.#anchors) this.#view.surface.setOffset([0, 0]);
    this.#anchors = undefined;
  }

  forgetRemoved() {
    for (const element of this.#anchors?.keys() ?? []) {
      if (!element.isConnected) this.#anchors?.delete(element);
    }
  }

  /** @returns {boolean} whether the picture has moved */
  follow() {
    if (!this.#anchors) {
      this.start();
      return false;
    }
    const { surface, site, settings } = this.#view;
    const { scroll, offset } = surface;
    /** @type {Point} */
    const scrolled = [this.#scroll[0] - scroll[0], this.#scroll[1] - scroll[1]];
    this.#scroll = scroll;
    /** @type {Point[]} */
    const moves = [];
    for (const [element, before] of this.#anchors) {
      const now = placeOf(element);
      if (before && now) moves.push([now[0] - before[0], now[1] - before[1]]);
      this.#anchors.set(element, now);
    }
    // An element that a script or a hand moves leaves its cloud behind, as it does when running.
    if (!scrolled[0] && !scrolled[1] && !site.input.isScrolling) return false;
    if (!moves.length && (this.#hadBodies || settings.anchor === "page")) moves.push(scrolled);
    const [dx, dy] = moves.length ? commonest(moves) : [0, 0];
    surface.setOffset([offset[0] + dx, offset[1] + dy]);
    return Boolean(dx || dy);
  }
}
