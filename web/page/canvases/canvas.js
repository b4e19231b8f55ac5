// One canvas of ours: how it gets into the page, and how it is kept over an area.

import { isScrolledToAnEnd, paddingBox, scaleOf } from "../dom/geometry.js";
import { slotOf } from "../dom/shadow.js";

/**
 * @typedef {object} Place
 * @property {number[]} [gaps] set for a canvas in the flow: the gaps that its margins undo
 * @property {boolean} [inFront] it is painted over the content
 * @property {() => boolean} [holds] whether the place is still good
 * @property {() => boolean} [isHarmless] set if an element is a stacking context only for its sake
 */

export const FOREMOST = 2147483647;
const FADE_IN = { duration: 900, easing: "ease" };
const USUAL_STYLES = {
  all: "initial", // The author's rules for `canvas` are not meant for this one.
  display: "block",
  visibility: "inherit",
  "pointer-events": "none",
  "-webkit-user-select": "none",
  "user-select": "none",
};
// A canvas marks what its shadow root's host needs, so the author's element is never written to.
const RULES = {
  "[data-pyfield]": `canvas[data-pyfield]::backdrop{display:none!important}
    @media print,(forced-colors:active){canvas[data-pyfield]{display:none!important}}`,
  "[data-pyfield~=isolated]": ":host{isolation:isolate}",
  "[data-pyfield~=anchored]": ":host{position:relative}",
};

/** @type {Record<string, CSSStyleSheet>} */
const sheets = {};
/** @type {WeakSet<Element>} */
const made = new WeakSet();

/** @param {Node} root gets the rules that its canvases ask for, and no others */
function adoptRules(root) {
  if (!(root instanceof Document || root instanceof ShadowRoot)) return;
  for (const [mark, rule] of Object.entries(RULES)) {
    if (!sheets[mark]) {
      sheets[mark] = new CSSStyleSheet();
      sheets[mark].replaceSync(rule);
    }
    const at = root.adoptedStyleSheets.indexOf(sheets[mark]);
    if (!root.querySelector(mark)) root.adoptedStyleSheets.splice(at, at < 0 ? 0 : 1);
    else if (at < 0) root.adoptedStyleSheets.push(sheets[mark]);
  }
}

export class Canvas {
  element = document.createElement("canvas");
  /** @type {Place} */
  place = {};
  /** @type {HTMLElement | undefined} the element that it is in, or in whose shadow root */
  parent;
  /** @type {Record<string, string>} */
  #styles = {};
  #offset = [0, 0];
  /** @type {Animation | undefined} */
  #isolation;

  constructor() {
    made.add(this.element);
    this.element.setAttribute("aria-hidden", "true");
  }

  get isPlaced() {
    return this.element.isConnected && (this.place.holds?.() ?? true);
  }

  /**
   * @param {HTMLElement} parent it becomes a child only of one that takes no shadow root
   * @param {Record<string, string>} styles
   * @param {Place & { first?: boolean }} place
   */
  insert(parent, styles, place = {}) {
    const { element } = this;
    this.remove();
    this.parent = parent;
    this.place = place;
    this.#styles = {};
    this.#offset = [0, 0];
    element.dataset.pyfield = element.style.cssText = "";
    // Unless it has a layer from the start, Safari paints it over its parent's content.
    const positioned = styles.position && { "will-change": "transform", left: "0px", top: "0px" };
    this.style({ ...USUAL_STYLES, width: "0px", height: "0px", ...positioned, ...styles });
    // A page that is restored from a copy of its nodes, as by Turbo or htmx, brings blank canvases.
    for (const copy of parent.querySelectorAll(":scope > canvas[data-pyfield]")) {
      if (!made.has(copy)) copy.remove();
    }
    const slot = slotOf(parent);
    if (slot && place.first) slot.before(element);
    else (slot?.parentNode ?? parent).append(element);
    adoptRules(element.getRootNode());
    return true;
  }

  /**
   * In a stacking context, a z-index of -1 is above the background and below the content.
   * @param {Element} host @param {boolean} [anchored] it is to be positioned too, if it can be
   */
  isolate(host, anchored) {
    const root = this.element.getRootNode();
    if (root === host.shadowRoot) {
      this.element.dataset.pyfield = anchored ? "isolated anchored" : "isolated";
      adoptRules(root);
    } else {
      // An animation of the opacity makes a stacking context, even one that adds nothing to it.
      this.#isolation = host.animate({ opacity: [0, 0] }, { composite: "add", fill: "forwards" });
    }
  }

  remove() {
    const root = this.element.getRootNode();
    for (const animation of [...this.element.getAnimations(), this.#isolation]) animation?.cancel();
    this.element.remove();
    this.parent = this.#isolation = undefined;
    this.place = {};
    adoptRules(root);
  }

  fadeIn() {
    this.element.animate({ opacity: [0, 1] }, FADE_IN);
  }

  /** @param {Record<string, string>} styles only what has changed is written */
  style(styles) {
    for (const [name, value] of Object.entries(styles)) {
      if (this.#styles[name] !== value) this.element.style.setProperty(name, value);
      this.#styles[name] = value;
    }
  }

  /** @param {HTMLElement} host @param {DOMRect} area a part of it, in client coordinates */
  cover(host, area = paddingBox(host)) {
    const { element, parent } = this;
    if (!parent) return;
    const isAnchored = !this.place.gaps && element.offsetParent === host && host !== document.body;
    const scale = scaleOf(isAnchored ? host : parent);
    const size = [area.width / scale, area.height / scale];
    // A canvas that is left at the end of a scroller holds it open after its content has shrunk.
    if (isScrolledToAnEnd(host)) this.#put([0, 0], size);
    /** @param {DOMRect} box */
    const awayFrom = (box) => [(area.left - box.left) / scale, (area.top - box.top) / scale];
    if (isAnchored && host.clientWidth) {
      const box = paddingBox(host);
      const [x, y] = awayFrom(box);
      const isWhole = Math.hypot(area.width - box.width, area.height - box.height) < 0.01;
      return this.#put([x + host.scrollLeft, y + host.scrollTop], isWhole ? [] : size);
    }

    // Its offsets count from somewhere else, so they are corrected by what is measured.
    const error = () => awayFrom(element.getBoundingClientRect());
    const before = this.#offset;
    this.#put(before, size);
    const [across, down] = error();
    if (Math.hypot(across, down) < 0.1) return;
    this.#put([before[0] + across, before[1] + down], size);
    // Inside a rotated element, a correction can lead away.
    if (Math.hypot(...error()) >= Math.hypot(across, down)) this.#put(before, size);
  }

  /** @type {(offset: number[], size: number[]) => void} with no size it fills its host */
  #put(offset, size) {
    this.#offset = offset;
    // Layout works in 64ths of a pixel, and the margins have to cancel the size exactly.
    const [x, y, width, height] = [...offset, ...size].map((px) => Math.floor(px * 64 + 0.01) / 64);
    const { gaps } = this.place;
    this.style({
      width: size.length ? `${width}px` : "100%",
      height: size.length ? `${height}px` : "100%",
      ...(gaps
        ? { margin: `${y}px ${-x - width - gaps[0]}px ${-y - height - gaps[1]}px ${x}px` }
        : { left: `${x}px`, top: `${y}px` }),
    });
  }
}
