// The canvas that shows a field on one backdrop, and keeps to the part of it that is in view.

import { clientRectOf, intersection, paddingBox, toFieldRect } from "../dom/geometry.js";
import { backgroundOf } from "../observe/backgrounds.js";
import { Canvas } from "./canvas.js";
import { blocksUnder, placeOnBackdrop } from "./placing.js";

/** @import { Rect } from "../protocol.js" */

/** @type {(start: number, length: number, field: number, most: number) => number[]} */
const stretchNear = (start, length, field, most) =>
  length > most ? [Math.min(Math.max(field, start), start + length - most), most] : [start, length];

export class BackdropCanvas extends Canvas {
  /** @type {number[]} */
  background = [];
  /** @type {Element[]} what particles have to be kept off */
  blocks = [];
  #layout = "";

  /** @param {import("./find-backdrops.js").Backdrop} backdrop */
  constructor(backdrop) {
    super();
    this.backdrop = backdrop;
  }

  /**
   * Take a place, or another if the page has changed under the old one, and read the colours.
   * @param {boolean} restacked whether something like a menu has been added to the page
   */
  review(restacked) {
    const { host, cover, element, body } = this.backdrop;
    // Media queries rearrange a page when its width changes.
    const layout = [innerWidth, getComputedStyle(host).display, cover?.level].join();
    const isLost = this.parent && !this.isPlaced;
    if (layout !== this.#layout || isLost || (restacked && this.place.isHarmless?.() === false)) {
      this.#layout = layout;
      placeOnBackdrop(this, this.backdrop);
    }
    this.background = backgroundOf(this.backdrop);
    this.blocks = blocksUnder(this, host, body);
    this.style({ "border-radius": getComputedStyle(element).borderRadius });
  }

  /**
   * Cover all of the backdrop or, along a side that is longer than the field, the nearest stretch.
   * @type {(frame: import("../ports.js").Frame) => Rect} gives the part of the field that it shows
   */
  follow(frame) {
    const { host, element } = this.backdrop;
    const isCut = this.element.style.position !== "fixed" && host !== document.body;
    const [own, field] = [paddingBox(element), clientRectOf(frame)];
    const area = isCut && element !== host ? intersection(own, paddingBox(host)) : own;
    const [left, across] = stretchNear(area.left, area.width, field.left, field.width);
    const [top, down] = stretchNear(area.top, area.height, field.top, field.height);
    const part = new DOMRect(left, top, across, down);
    this.cover(host, part);
    const [x, y, width, height] = toFieldRect(part, frame);
    return [x, y, Math.max(1, Math.round(width)), Math.max(1, Math.round(height))];
  }
}
