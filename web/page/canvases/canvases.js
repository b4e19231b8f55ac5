// All the canvases of one field, as the worker needs to know them: where each is, what it is seen
// against, and where text lies over it.

import { clientRectOf, isWithin, toFieldRect } from "../dom/geometry.js";
import { isInside } from "../dom/tree.js";
import { findPassages, measurePassage } from "../observe/text.js";
import { Backdrops } from "./backdrops.js";
import { Overlay } from "./burst-canvas.js";
import { fadeIn } from "./canvas.js";

/**
 * @import { Placement, Rect, Settings } from "../protocol.js"
 * @import { Frame } from "./main-canvas.js"
 *
 * @typedef {object} Effort how much of the page to read
 * @property {boolean} look read styles too
 * @property {boolean} [thorough] a call waits for the result
 * @property {boolean} [scrolling]
 * @property {boolean} [search] look for backdrops and text afresh
 */

const SEARCH_EVERY_MS = 1000;
// Text is found this far around the field, so that it is known before it scrolls in.
const SEARCH_MARGIN = 600;
// The next burst often follows soon, and a new WebGL context would delay it.
const OVERLAY_LINGERS_MS = 2000;
// A worker has few WebGL contexts, and a canvas smaller than this is cheap without one.
const LEAST_AREA_FOR_WEBGL = 200_000;

/** @type {Placement} */
const HIDDEN = { id: 0, covered: true };

/** @type {(box: Rect, frame: Frame) => boolean} */
const spans = ([x, y, width, height], frame) =>
  x < 1 && y < 1 && x + width > frame.width - 1 && y + height > frame.height - 1;

export class Layers {
  /** @type {Settings["painter"]} */
  #prefer = "auto";
  /** @type {WeakMap<HTMLCanvasElement, number>} the canvases that the worker has */
  #ids = new WeakMap();
  #lastId = 0;
  /** @type {Overlay | undefined} */
  #overlay;
  #overlayTimer = 0;
  /** @type {import("../observe/text.js").Passage[]} */
  #passages = [];
  /** @type {{ element: Element, rect: Rect }[]} */
  #text = [];
  #searched = { at: -Infinity, scroll: 0 };
  #sent = "";
  #view;

  /** @param {import("../lifecycle/field.js").View} view */
  constructor(view) {
    this.#view = view;
    this.backdrops = new Backdrops(view);
  }

  /** The page has been edited, so what was found in it may be out of date. */
  searchSoon() {
    this.#searched.at = -Infinity;
  }

  /**
   * Start again from the main canvas alone.
   * @param {Settings["painter"]} prefer
   */
  reset(prefer = this.#prefer) {
    this.#prefer = prefer;
    this.backdrops.clear();
    this.#removeOverlay();
    this.#passages = this.#text = [];
    this.#sent = "";
    this.searchSoon();
  }

  forgetRemoved() {
    this.#passages = this.#passages.filter(({ element }) => element.isConnected);
    this.#text = this.#text.filter(({ element }) => element.isConnected);
    this.backdrops.forgetRemoved();
  }

  fadeIn() {
    for (const { canvas } of this.backdrops.canvases.values()) fadeIn(canvas);
  }

  /** @param {boolean} bursting */
  setBursting(bursting) {
    const { settings, confetti } = this.#view;
    if (bursting && (settings.layer === "auto" || confetti.inFlight)) {
      this.#cancelLinger();
      this.#overlay ??= new Overlay(this.#view.container);
      this.#overlay.raise();
    } else if (this.#overlay) {
      this.#overlayTimer ||= window.setTimeout(() => this.#removeOverlay(), OVERLAY_LINGERS_MS);
    }
  }

  /** Keep a picture that is not being painted again with the main canvas. @param {Frame} frame */
  followOverlay(frame) {
    this.#overlay?.follow(frame, this.#view.surface.canvas);
  }

  /**
   * Move the canvases to where they belong, and tell the worker.
   * @param {Frame} frame
   * @param {Effort} effort
   * @returns {boolean} whether anything has changed
   */
  update(frame, effort) {
    const { settings, site, id, activity, isForConfetti } = this.#view;
    const { look, thorough } = effort;
    const scrolling = site.input.isScrolling;
    const isDue = scrolling || performance.now() - this.#searched.at > SEARCH_EVERY_MS;
    const hasLeapt = scrolling && Math.abs(scrollY - this.#searched.scroll) > SEARCH_MARGIN;
    const search = thorough || hasLeapt || (look && isDue);
    if (search) this.#search(frame);
    if (search || look || scrolling) this.#measureText(frame);

    if (settings.layer === "auto" && !isForConfetti) {
      this.backdrops.update(frame, { ...effort, scrolling, search });
    } else {
      this.backdrops.clear();
    }
    if (look) this.setBursting(activity.bursting);

    const placements = this.#place(frame);
    const text = JSON.stringify(placements);
    if (text === this.#sent) return false;
    this.#sent = text;
    site.runtime.link.send({ type: "place", field: id, placements });
    return true;
  }

  /** @param {Frame} frame */
  #search(frame) {
    const { container, settings, bodies, isForConfetti } = this.#view;
    this.#searched = { at: performance.now(), scroll: scrollY };
    const root = container ?? document.body;
    const area = clientRectOf(frame, SEARCH_MARGIN);
    const dims = root && settings.layer !== "above" && !isForConfetti;
    this.#passages = dims ? findPassages(root, area, (element) => bodies.isFar(element)) : [];
  }

  /** @param {Frame} frame */
  #measureText(frame) {
    this.#text = this.#passages.flatMap((passage) => {
      const rect = /** @type {Rect} */ (
        toFieldRect(measurePassage(passage), frame).map(Math.round)
      );
      const counts = rect[2] > 1 && rect[3] > 1 && isWithin(rect, frame, 0);
      return counts ? [{ element: passage.element, rect }] : [];
    });
  }

  /** @param {Frame} frame */
  #place(frame) {
    /** @type {Placement} */
    const main = { id: 0, dim: this.#text.flatMap(({ rect }) => rect) };
    const placements = [this.#view.isForConfetti && this.#overlay ? HIDDEN : main];
    for (const layer of this.backdrops.canvases.values()) {
      if (layer.isSeated) layer.follow(frame);
      else if (!this.#ids.has(layer.canvas)) continue;
      const { box, background, backdrop, blocks } = layer;
      const id = this.#handOver(layer.canvas, box[2] * box[3]);
      if (!layer.isSeated || !isWithin(box, frame, -1)) {
        placements.push({ id, covered: true });
        continue;
      }
      // Text that a dialog or a card hides is no reason to dim what is on it.
      const text = this.#text.filter(({ element }) => isInside(element, backdrop.host));
      const dim = text.flatMap(({ rect }) => rect);
      const holes = blocks.flatMap((block) => toFieldRect(block.getBoundingClientRect(), frame));
      placements.push({ id, box, background, dim, holes });
      if (spans(box, frame)) placements[0] = HIDDEN;
    }
    if (this.#overlay) {
      this.followOverlay(frame);
      const id = this.#handOver(this.#overlay.canvas, frame.width * frame.height);
      placements.push({ id, bursts: true });
    }
    return placements;
  }

  /** @type {(canvas: HTMLCanvasElement, area: number) => number} */
  #handOver(canvas, area) {
    let id = this.#ids.get(canvas);
    if (id === undefined) {
      id = ++this.#lastId;
      this.#ids.set(canvas, id);
      const prefer = area < LEAST_AREA_FOR_WEBGL ? "canvas2d" : this.#prefer;
      this.#view.site.runtime.link.send({
        type: "canvas",
        field: this.#view.id,
        id,
        canvas,
        prefer,
      });
    }
    return id;
  }

  #cancelLinger() {
    clearTimeout(this.#overlayTimer);
    this.#overlayTimer = 0;
  }

  #removeOverlay() {
    this.#cancelLinger();
    if (!this.#overlay) return;
    this.#overlay.remove();
    this.#overlay = undefined;
    this.#view.site.loop.wake();
  }
}
