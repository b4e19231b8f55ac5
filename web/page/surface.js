// A field's canvas: where it sits in the page, how big it is and whether it can be seen.

import { hasBackground } from "./backdrop.js";
import { removeCopiedCanvases, seat } from "./seat.js";

/**
 * The canvas in client coordinates. `scale` undoes a CSS transform or zoom of the container.
 * @typedef {{ left: number, top: number, scale: number, width: number, height: number }} Frame
 */

const FADE_IN_MS = 900;

// The canvas marks what its parent needs, so that the author's element is never written to.
// A stacking context keeps the canvas above the parent's background and below its content.
const RULES = `
  :where(:has(> canvas[data-pyfield~="isolated"])) { isolation: isolate; }
  :where(:has(> canvas[data-pyfield~="anchored"])) { position: relative; }
  @media print, (forced-colors: active) { canvas[data-pyfield] { display: none !important; } }
`;

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @param {Node} root */
function adoptRules(root) {
  if (!(root instanceof Document || root instanceof ShadowRoot)) return;
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(RULES);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
}

/**
 * Whether positioning the container would move one of its absolutely positioned descendants.
 * @param {HTMLElement} container
 */
function wouldCaptureChildren(container) {
  return [...container.querySelectorAll("*")]
    .slice(0, 2000)
    .some(
      (child) =>
        child instanceof HTMLElement &&
        getComputedStyle(child).position === "absolute" &&
        child.offsetParent !== null &&
        !container.contains(child.offsetParent),
    );
}

/** @param {Element} scroller */
function isScrolledToAnEnd(scroller) {
  /** @type {(offset: number, room: number) => boolean} */
  const atEnd = (offset, room) => offset !== 0 && Math.abs(offset) > room - 2;
  return (
    atEnd(scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight) ||
    atEnd(scroller.scrollLeft, scroller.scrollWidth - scroller.clientWidth)
  );
}

export class Surface {
  hasHadArea = false;
  canvas = document.createElement("canvas");
  #container;
  #layer = "behind";
  #placed = false;
  #intersects = false;
  #hasArea = false;
  /** Whether the canvas is kept over its container by measuring. */
  #floats = false;
  /** @type {boolean | undefined} */
  #anchored;
  /** @type {Record<string, string>} */
  #styles = {};
  #visibility;
  #size;

  /**
   * @param {HTMLElement | null} container
   * @param {() => void} onChange called when it is resized, or comes on or goes off screen
   */
  constructor(container, onChange) {
    this.#container = container;
    if (container) removeCopiedCanvases(container);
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
    if (canvas.parentNode !== parent) seat(canvas, parent);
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
      // Left where it is, the canvas would hold a scroller open after its content has shrunk.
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
    const { left = "0", top = "0" } = this.#styles;
    this.#style({
      left: `${Math.round(parseFloat(left) + box.left + container.clientLeft - now.left)}px`,
      top: `${Math.round(parseFloat(top) + box.top + container.clientTop - now.top)}px`,
      width: `${container.clientWidth}px`,
      height: `${container.clientHeight}px`,
    });
  }

  /** @returns {Frame} */
  measure() {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = this.canvas;
    const scale = Math.abs(width - offsetWidth) < 1 || !width ? 1 : width / offsetWidth;
    return { left, top, scale, width: offsetWidth, height: height ? offsetHeight : 0 };
  }

  /** As `onScreen`, but at once: the observer's first answer takes a frame. */
  isInViewport() {
    const { left, top, right, bottom } = this.canvas.getBoundingClientRect();
    return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  }

  /** @param {string} layer */
  setLayer(layer) {
    this.#layer = layer;
    this.#style({ "z-index": layer === "above" ? "2147483647" : "-1" });
  }

  /** @param {boolean} gently */
  fadeIn(gently) {
    this.#style({ opacity: "1" });
    if (gently) this.canvas.animate({ opacity: [0, 1] }, { duration: FADE_IN_MS, easing: "ease" });
  }

  /** Swap the canvas for a new one. */
  renew() {
    this.remove();
    this.canvas = document.createElement("canvas");
    this.#prepare();
    this.place();
  }

  remove() {
    this.#placed = false;
    this.#visibility.disconnect();
    this.#size.disconnect();
    for (const fade of this.canvas.getAnimations()) fade.cancel();
    this.canvas.remove();
  }

  #prepare() {
    this.canvas.setAttribute("aria-hidden", "true");
    this.#styles = {};
    this.#style({
      all: "initial", // The author's rules for `canvas` or `.hero > *` are not meant for this one.
      display: "block",
      visibility: "inherit",
      position: this.#container ? "absolute" : "fixed",
      left: "0px",
      top: "0px",
      width: "100%",
      // The large viewport stays the same while a phone's URL bar comes and goes.
      height: this.#container ? "100%" : "100lvh",
      "border-radius": this.#container ? "inherit" : "0",
      "pointer-events": "none",
      "user-select": "none",
      opacity: "0",
    });
    this.setLayer(this.#layer);
  }

  /** <body> paints over the canvas only if <html> has a background too. Otherwise stay out of it. */
  #pageParent() {
    const { documentElement: html, body } = document;
    const hidden = this.#layer === "behind" && body && hasBackground(html) && hasBackground(body);
    return hidden ? body : html;
  }

  /** @param {Record<string, string>} styles */
  #style(styles) {
    for (const [name, value] of Object.entries(styles)) {
      if (this.#styles[name] !== value) this.canvas.style.setProperty(name, value);
      this.#styles[name] = value;
    }
  }
}
