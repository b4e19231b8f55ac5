// A field's main canvas: where it sits in the page, how big it is and whether it can be seen.

import { scaleOf } from "../dom/geometry.js";
import { hasBackground } from "../observe/backgrounds.js";
import {
  adoptRules,
  createCanvas,
  FOREMOST,
  fadeIn,
  removeCanvas,
  removeCopiedCanvases,
  setStyles,
  unzoom,
} from "./canvas.js";
import { isScrolledToAnEnd, seat, wouldCaptureChildren } from "./seat.js";

/**
 * The canvas in client coordinates. `scale` undoes a CSS transform or zoom of the container.
 * @typedef {{ left: number, top: number, scale: number, width: number, height: number }} Frame
 */

/** @import { Point } from "../protocol.js" */

export class Surface {
  hasHadArea = false;
  canvas = createCanvas();
  /** @type {Point} how far a picture that has stopped has scrolled away with the page */
  offset = [0, 0];
  #container;
  #layer = "auto";
  #placed = false;
  #intersects = false;
  #hasArea = false;
  /** Whether the canvas is kept over its container by measuring. */
  #floats = false;
  /** @type {boolean | undefined} */
  #anchored;
  #visibility;
  #size;

  /**
   * @param {HTMLElement | null} container
   * @param {() => void} onChange called when it is resized, or comes on or goes off screen
   */
  constructor(container, onChange) {
    this.#container = container;
    this.#size = new ResizeObserver(() => {
      this.#hasArea = this.canvas.offsetWidth > 0 && this.canvas.offsetHeight > 0;
      this.hasHadArea ||= this.#hasArea;
      onChange();
    });
    this.#visibility = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        if (target === this.canvas) this.#intersects = isIntersecting;
      }
      onChange();
    });
    this.#prepare();
  }

  get onScreen() {
    return this.#intersects && this.#hasArea;
  }

  /** @returns {Point} how far the page or the container is scrolled */
  get scroll() {
    const container = this.#container;
    return container ? [container.scrollLeft, container.scrollTop] : [scrollX, scrollY];
  }

  /** Put the canvas where the page, as it is styled now, lets it be seen. */
  place() {
    const { canvas } = this;
    const parent = this.#container ?? this.#pageParent();
    if (this.#container?.isConnected) {
      this.#anchored ??=
        getComputedStyle(parent).position === "static" && !wouldCaptureChildren(parent);
    }
    const isolated = parent === document.documentElement ? "" : "isolated";
    const marks = this.#anchored ? `${isolated} anchored` : isolated;
    if (canvas.dataset.pyfield !== marks) canvas.dataset.pyfield = marks;
    if (canvas.parentNode !== parent) {
      removeCopiedCanvases(parent);
      seat(canvas, parent);
    }
    if (!this.#container) this.#style({ zoom: unzoom(parent) });
    adoptRules(parent.getRootNode());
    if (!this.#placed) {
      this.#placed = true;
      this.#visibility.observe(canvas);
      this.#size.observe(canvas);
      if (this.#container) this.#size.observe(this.#container);
    }
  }

  /** Frameworks empty containers and swap <body> with no regard for what they did not put there. */
  keepInPage() {
    if (!this.canvas.isConnected || !this.onScreen) this.place();
    if (this.#floats && !this.onScreen) this.follow();
  }

  /** Stay over the visible part of a container that scrolls, or that could not be positioned. */
  follow() {
    const container = this.#container;
    if (!container) return;
    const { offsetParent } = this.canvas;
    this.#floats = !this.#anchored && offsetParent !== null && offsetParent !== container;
    if (!this.#floats) {
      if (isScrolledToAnEnd(container)) this.#style({ left: "0px", top: "0px" });
      const { scrollLeft, scrollTop } = container;
      this.#style({
        left: `${scrollLeft}px`,
        top: `${scrollTop}px`,
        width: "100%",
        height: "100%",
      });
      return;
    }
    const [box, now] = [container.getBoundingClientRect(), this.canvas.getBoundingClientRect()];
    const { left, top } = this.canvas.style;
    const [x, y] = [now.left - this.offset[0], now.top - this.offset[1]];
    this.#style({
      left: `${Math.round(parseFloat(left) + box.left + container.clientLeft - x)}px`,
      top: `${Math.round(parseFloat(top) + box.top + container.clientTop - y)}px`,
      width: `${container.clientWidth}px`,
      height: `${container.clientHeight}px`,
    });
  }

  /**
   * @param {boolean} [held] give where the picture has scrolled to, not where the field is
   * @returns {Frame}
   */
  measure(held = false) {
    const box = this.canvas.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = this.canvas;
    const scale = scaleOf(this.canvas, box);
    const [dx, dy] = held ? [0, 0] : this.offset;
    const [left, top] = [box.left - dx * scale, box.top - dy * scale];
    return { left, top, scale, width: offsetWidth, height: box.height ? offsetHeight : 0 };
  }

  /** @param {Point} offset */
  setOffset(offset) {
    this.offset = offset;
    const [x, y] = offset;
    this.#style({ translate: x || y ? `${x}px ${y}px` : "none" });
  }

  /** As `onScreen`, but at once: the observer's first answer takes a frame. */
  isInViewport() {
    const { left, top, right, bottom } = this.canvas.getBoundingClientRect();
    return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  }

  /** @param {string} layer */
  setLayer(layer) {
    this.#layer = layer;
    this.#style({ "z-index": layer === "above" ? FOREMOST : "-1" });
  }

  /** @param {boolean} gently */
  fadeIn(gently) {
    this.#style({ opacity: "1" });
    if (gently) fadeIn(this.canvas);
  }

  /** Swap the canvas for a new one. */
  renew() {
    this.remove();
    this.canvas = createCanvas();
    this.#prepare();
    this.place();
  }

  remove() {
    this.#placed = false;
    this.#visibility.disconnect();
    this.#size.disconnect();
    removeCanvas(this.canvas);
  }

  #prepare() {
    this.offset = [0, 0];
    this.#style({
      position: this.#container ? "absolute" : "fixed",
      left: "0px",
      top: "0px",
      width: "100%",
      // The large viewport stays the same while a phone's URL bar comes and goes.
      height: this.#container ? "100%" : "100lvh",
      "border-radius": this.#container ? "inherit" : "0",
      opacity: "0",
    });
    this.setLayer(this.#layer);
  }

  /** <body> paints over the canvas only if <html> has a background too. Otherwise stay out of it. */
  #pageParent() {
    const { documentElement: html, body } = document;
    const hidden = this.#layer !== "above" && body && hasBackground(html) && hasBackground(body);
    return hidden ? body : html;
  }

  /** @param {Record<string, string>} styles */
  #style(styles) {
    setStyles(this.canvas, styles);
  }
}
