// A field's main canvas: where it is in the page, how big it is and whether it can be seen.

import { isShown, scaleOf } from "../dom/geometry.js";
import { isInside } from "../dom/tree.js";
import { Canvas, FOREMOST } from "./canvas.js";
import { placeInContainer, placeOnPage } from "./placing.js";

/** @import { Point } from "../protocol.js" */

export class MainCanvas {
  canvas = new Canvas();
  hasHadArea = false;
  /** @type {Point} how far a picture that has stopped has moved away with the page */
  offset = [0, 0];
  /** The size of that picture. A field that shrank would lose the particles outside it. */
  heldSize = [0, 0];
  /** How much of the offset the worker has painted in. */
  #painted = [0, 0];
  #state;
  #level = -1;
  #isShown = false;
  #isObserved = false;
  #intersects = false;
  #hasArea = false;
  #visibility;
  #size;

  /**
   * @param {Pick<import("../ports.js").FieldState, "container" | "settings">} state
   * @param {() => void} onChange called when it is resized, or comes on or goes off screen
   */
  constructor(state, onChange) {
    this.#state = state;
    this.#size = new ResizeObserver(() => {
      const { offsetWidth, offsetHeight } = this.canvas.element;
      this.#hasArea = offsetWidth > 0 && offsetHeight > 0;
      this.hasHadArea ||= this.#hasArea;
      onChange();
    });
    this.#visibility = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        if (target === this.canvas.element) this.#intersects = isIntersecting;
      }
      onChange();
    });
  }

  get onScreen() {
    return this.#intersects && this.#hasArea;
  }

  get isCropped() {
    const [width, height] = this.heldSize;
    const { element } = this.canvas;
    return width > 0 && (element.offsetWidth < width || element.offsetHeight < height);
  }

  /** @returns {Point} how far the page or the container is scrolled */
  get scroll() {
    const { container } = this.#state;
    return container ? [container.scrollLeft, container.scrollTop] : [scrollX, scrollY];
  }

  /** Put the canvas where the page, as it is now, lets it be seen. */
  place() {
    const { canvas } = this;
    const { container, settings } = this.#state;
    const isAbove = settings.layer === "above" || container instanceof HTMLCanvasElement;
    const level = isAbove ? FOREMOST : -1;
    if (level !== this.#level) canvas.remove();
    this.#level = level;
    if (!container) placeOnPage(canvas, level);
    else if (!canvas.isPlaced) placeInContainer(canvas, container, level);
    // The large viewport stays the same while a phone's URL bar comes and goes.
    if (!container) canvas.style({ width: "100%", height: "100lvh" });
    else canvas.style({ "border-radius": getComputedStyle(container).borderRadius });
    // A canvas that had to go outside its container is not hidden with it.
    const isOutside = container && canvas.parent && !isInside(canvas.parent, container);
    canvas.style({ opacity: this.#isShown && (!isOutside || isShown(container)) ? "1" : "0" });
    this.follow();
    if (this.#isObserved) return;
    this.#isObserved = true;
    this.#visibility.observe(canvas.element);
    for (const element of [canvas.element, container ?? []].flat()) this.#size.observe(element);
  }

  /** Stay over the visible part of the container, and show the picture at its offset. */
  follow(offset = this.offset) {
    this.offset = offset;
    this.#shift();
    if (this.#state.container) this.canvas.cover(this.#state.container);
  }

  /**
   * @param {boolean} [held] give where the picture has moved to, not where the field is
   * @returns {import("../ports.js").Frame}
   */
  measure(held = false) {
    const { element } = this.canvas;
    const box = element.getBoundingClientRect();
    const scale = scaleOf(element, box);
    const [dx, dy] = held ? this.offset : [0, 0];
    const size = [element.offsetWidth, box.height ? element.offsetHeight : 0];
    const [width, height] = size.map((px, i) => (held && px ? Math.max(px, this.heldSize[i]) : px));
    return { left: box.left + dx * scale, top: box.top + dy * scale, scale, width, height };
  }

  /** @returns {import("../protocol.js").Rect | undefined} the part to paint, of a larger picture */
  crop() {
    const { offsetWidth: width, offsetHeight: height } = this.canvas.element;
    const { isCropped } = this;
    this.#painted = isCropped ? this.offset : [0, 0];
    this.#shift();
    return isCropped ? [-this.offset[0], -this.offset[1], width, height] : undefined;
  }

  /** As `onScreen`, but at once: the observer's first answer takes a frame. */
  isInViewport() {
    const { left, top, right, bottom } = this.canvas.element.getBoundingClientRect();
    return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  }

  show() {
    this.#isShown = true;
    this.canvas.style({ opacity: "1" });
  }

  /** A canvas can be handed over only once, and keeps its first kind of context. */
  renew() {
    this.remove();
    this.canvas = new Canvas();
    this.offset = [0, 0];
    this.#isShown = false;
    this.place();
  }

  #shift() {
    const [x, y] = this.offset.map((px, axis) => px - this.#painted[axis]);
    this.canvas.style({ "object-position": `${x}px ${y}px` });
  }

  remove() {
    this.#isObserved = false;
    this.#visibility.disconnect();
    this.#size.disconnect();
    this.canvas.remove();
  }
}
