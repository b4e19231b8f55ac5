// The canvas that shows a field on one backdrop, and keeps to the part of it that is in view.

import { clientRectOf, intersection, scaleOf, toFieldRect } from "../dom/geometry.js";
import { IN_FLOW, levelOf } from "../dom/stacking.js";
import { backgroundOf } from "../observe/backgrounds.js";
import { createCanvas, removeCanvas, setStyles } from "./canvas.js";
import { hidesParticles } from "./find-backdrops.js";
import { seatOnBackdrop } from "./placing.js";
import { isScrolledToAnEnd } from "./seat.js";

/**
 * @import { Backdrop } from "./find-backdrops.js"
 * @import { Rect } from "../protocol.js"
 * @import { Frame } from "./main-canvas.js"
 */

const MOST_BLOCKS = 300;

/**
 * The box inside an element's borders and scrollbars, in client coordinates.
 * @param {Element} element
 */
function paddingBox(element) {
  const box = element.getBoundingClientRect();
  if (!(element instanceof HTMLElement) || !element.clientWidth) return box;
  const scale = scaleOf(element, box);
  return new DOMRect(
    box.left + element.clientLeft * scale,
    box.top + element.clientTop * scale,
    box.width - (element.offsetWidth - element.clientWidth) * scale,
    box.height - (element.offsetHeight - element.clientHeight) * scale,
  );
}

/**
 * All of an area or, along a side that is longer than the field, the stretch nearest to it.
 * @param {DOMRect} area
 * @param {DOMRect} field
 */
function partNear(area, field) {
  const [width, height] = [Math.min(area.width, field.width), Math.min(area.height, field.height)];
  const left = Math.min(Math.max(field.left, area.left), area.right - width);
  const top = Math.min(Math.max(field.top, area.top), area.bottom - height);
  return new DOMRect(left, top, width, height);
}

/**
 * The boxes that are painted before a canvas which has no stacking context, and so do not hide it.
 * @param {Backdrop} backdrop
 * @param {boolean} [inlineToo]
 */
function blocksUnder({ host, body }, inlineToo) {
  const after = host.nextElementSibling;
  const candidates = [host, after].flatMap((element) =>
    [...(element?.querySelectorAll("*") ?? [])].slice(0, MOST_BLOCKS),
  );
  return [...candidates, ...(after ? [after] : [])].filter((element) => {
    const style = getComputedStyle(element);
    const isPicture = element.matches("img, video");
    if (!inlineToo && (isPicture || style.display.startsWith("inline"))) return false;
    if (!isPicture && !hidesParticles(style)) return false;
    const isOwn = element === body || !element.contains(body);
    return isOwn && levelOf(element, style) === IN_FLOW;
  });
}

export class BackdropCanvas {
  canvas = createCanvas();
  /** @type {Rect} the part of the field that it shows */
  box = [0, 0, 1, 1];
  /** @type {number[]} */
  background = [];
  /** @type {Element[]} what particles have to be kept off */
  blocks = [];
  /** @type {import("./placing.js").Seat | undefined} */
  #seat;
  #seatedFor = "";
  #offset = [0, 0];

  /** @param {Backdrop} backdrop */
  constructor(backdrop) {
    this.backdrop = backdrop;
  }

  get isSeated() {
    return this.#seat !== undefined && this.canvas.isConnected;
  }

  /**
   * Take a place, or another if the page has changed under the old one, and read the colours.
   * @param {boolean} restacked whether something like a menu has been added to the page
   */
  review(restacked) {
    const { host, cover, element } = this.backdrop;
    // Media queries rearrange a page when its width changes.
    const layout = [innerWidth, getComputedStyle(host).display, cover?.level].join();
    const removed = this.#seat && !this.canvas.isConnected;
    const harmful = restacked && this.#seat?.isHarmless?.() === false;
    if (layout !== this.#seatedFor || removed || harmful) {
      this.#seatedFor = layout;
      this.#offset = [0, 0];
      this.#seat = seatOnBackdrop(this.canvas, this.backdrop);
      if (!this.#seat) this.canvas.remove();
    }
    const { gaps, inFront } = this.#seat ?? {};
    this.background = backgroundOf(this.backdrop);
    this.blocks = gaps || inFront ? blocksUnder(this.backdrop, inFront) : [];
    setStyles(this.canvas, { "border-radius": getComputedStyle(element).borderRadius });
  }

  /** @param {Frame} frame */
  follow(frame) {
    const { canvas } = this;
    const { host, element } = this.backdrop;
    const isFixed = canvas.style.position === "fixed";
    const own = paddingBox(element);
    const isCut = element !== host && !isFixed && host !== document.body;
    const area = isCut ? intersection(own, paddingBox(host)) : own;
    const part = partNear(area, clientRectOf(frame));
    const scale = scaleOf(host);
    const size = [part.width / scale, part.height / scale];
    const [x, y, width, height] = toFieldRect(part, frame);
    this.box = [x, y, Math.max(1, Math.round(width)), Math.max(1, Math.round(height))];

    if (isScrolledToAnEnd(host)) this.#put([0, 0], size);
    if (
      canvas.style.position === "absolute" &&
      canvas.offsetParent === host &&
      host !== document.body
    ) {
      const { left, top } = element === host ? own : paddingBox(host);
      const offset = [(part.left - left) / scale, (part.top - top) / scale];
      return this.#put([offset[0] + host.scrollLeft, offset[1] + host.scrollTop], size);
    }

    // Its offsets count from somewhere else, so they are corrected by what is measured.
    const error = () => {
      const { left, top } = canvas.getBoundingClientRect();
      return [(part.left - left) / scale, (part.top - top) / scale];
    };
    const before = this.#offset;
    this.#put(before, size);
    const [across, down] = error();
    if (Math.hypot(across, down) < 0.1) return;
    this.#put([before[0] + across, before[1] + down], size);
    // Inside a rotated element, a correction can lead away.
    if (Math.hypot(...error()) >= Math.hypot(across, down)) this.#put(before, size);
  }

  remove() {
    removeCanvas(this.canvas);
  }

  /** @type {(offset: number[], size: number[]) => void} */
  #put(offset, size) {
    this.#offset = offset;
    // Layout works in 64ths of a pixel, and the margins have to cancel the size exactly.
    const [x, y, width, height] = [...offset, ...size].map((px) => Math.floor(px * 64 + 0.01) / 64);
    const gaps = this.#seat?.gaps;
    setStyles(this.canvas, {
      width: `${width}px`,
      height: `${height}px`,
      ...(gaps
        ? { margin: `${y}px ${-x - width - gaps[0]}px ${-y - height - gaps[1]}px ${x}px` }
        : { left: `${x}px`, top: `${y}px` }),
    });
  }
}
