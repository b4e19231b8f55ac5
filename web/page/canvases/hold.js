// Keeps a picture that has stopped with the bodies that it was painted around, as they move.

import { isWithin } from "../dom/geometry.js";

/**
 * @import { Point } from "../protocol.js"
 * @typedef {Pick<import("../observe/body.js").Body, "element" | "locate">} Anchor
 */

const MOST_ANCHORS = 15;
// An animation or a late image moves elements with no event to say so.
const LOOK_EVERY_MS = 400;

/** @param {Point[]} offsets a fixed bar does not outvote one element that has moved */
function commonest(offsets) {
  /** @param {Point} offset */
  const votes = ([x, y]) =>
    offsets.filter(([u, v]) => Math.hypot(u - x, v - y) < 1).length + (x || y ? 0.5 : 0);
  return offsets.reduce((best, offset) => (votes(offset) > votes(best) ? offset : best));
}

export class Hold {
  /** @type {Map<Anchor, Point> | undefined} where each is in the picture */
  #anchors;
  #followsScroll = false;
  /** @type {Point} */
  #scroll = [0, 0];
  #firstScroll = [0, 0];
  #timer = 0;
  #main;
  #port;

  /**
   * @param {Pick<import("./main-canvas.js").MainCanvas, "measure" | "follow" | "scroll" | "offset" | "heldSize">} main
   * @param {{ anchors(): Anchor[], isAnchoredToPage(): boolean, wake(): void }} port
   */
  constructor(main, port) {
    this.#main = main;
    this.#port = port;
  }

  /** The picture shows the page as it is now. */
  start() {
    this.release();
    const [frame, anchors] = [this.#main.measure(), this.#port.anchors()];
    this.#anchors = new Map();
    for (const anchor of anchors) {
      const point = anchor.locate(frame);
      if (point && isWithin([...point, 0, 0], frame, 0)) this.#anchors.set(anchor, point);
      if (this.#anchors.size >= MOST_ANCHORS) break;
    }
    this.#followsScroll = anchors.length > 0;
    this.#scroll = this.#firstScroll = this.#main.scroll;
    const look = () => !document.hidden && this.#hasMoved(this.#offset()) && this.#port.wake();
    if (!this.#anchors.size) return;
    this.#timer = window.setInterval(look, LOOK_EVERY_MS);
    this.#main.heldSize = [frame.width, frame.height];
  }

  /** Whether the picture has moved with a body, and not just with the scroll. */
  get hasLeftTheScroll() {
    const { offset, scroll } = this.#main;
    return offset.some((px, i) => px && Math.abs(px + scroll[i] - this.#firstScroll[i]) > 1);
  }

  release() {
    clearInterval(this.#timer);
    this.#main.heldSize = [0, 0];
    if (this.#anchors) this.#main.follow([0, 0]);
    this.#anchors = undefined;
  }

  forgetRemoved() {
    for (const anchor of this.#anchors?.keys() ?? []) {
      if (!anchor.element.isConnected) this.#anchors?.delete(anchor);
    }
  }

  /** @returns {boolean} whether the picture has moved */
  follow() {
    if (!this.#anchors) this.start();
    this.#main.follow();
    const offset = this.#offset();
    const hasMoved = this.#hasMoved(offset);
    this.#scroll = this.#main.scroll;
    this.#main.follow(offset);
    return hasMoved;
  }

  /** @param {Point} offset */
  #hasMoved = (offset) => String(offset) !== String(this.#main.offset);

  /** @returns {Point} */
  #offset() {
    const { offset, scroll } = this.#main;
    const frame = this.#main.measure();
    /** @type {Point[]} */
    const offsets = [];
    for (const [anchor, [x, y]] of frame.height ? (this.#anchors ?? []) : []) {
      const point = anchor.locate(frame);
      if (point) offsets.push([Math.round(point[0] - x), Math.round(point[1] - y)]);
    }
    if (offsets.length) return commonest(offsets);
    if (!this.#followsScroll && !this.#port.isAnchoredToPage()) return offset;
    return [offset[0] + this.#scroll[0] - scroll[0], offset[1] + this.#scroll[1] - scroll[1]];
  }
}
