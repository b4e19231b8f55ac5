// All the canvases of one field, as the worker needs to know them: where each is, what it is seen
// against, and where text lies over it.

import { clientRectOf, isWithin, SEARCH_MARGIN, toFieldRect } from "../dom/geometry.js";
import { isInside } from "../dom/tree.js";
import { findPassages, measurePassage } from "../observe/text.js";
import { Backdrops } from "./backdrops.js";
import { BurstCanvas } from "./burst-canvas.js";
import { MainCanvas } from "./main-canvas.js";
import { blocksUnder } from "./placing.js";

/**
 * @import { Placement, Rect, Settings } from "../protocol.js"
 * @import { FieldState, Frame, Send } from "../ports.js"
 * @typedef {Pick<import("../observe/bodies.js").Bodies, "acting" | "acts" | "isFar" | "hasShape">} Bodies
 *
 * @typedef {object} Effort how much of the page to read
 * @property {boolean} look read styles too
 * @property {boolean} scrolling
 * @property {boolean} [thorough] a call waits for the result
 */

const SEARCH_EVERY_MS = 1000;
// The next burst often follows soon, and a new WebGL context would delay it.
const BURST_CANVAS_LINGERS_MS = 2000;
// A worker has few WebGL contexts, and a canvas smaller than this is cheap without one.
const LEAST_AREA_FOR_WEBGL = 200_000;
const HIDDEN = { id: 0, covered: true };

/** @type {(box: Rect, frame: Frame) => boolean} */
const spans = ([x, y, width, height], frame) =>
  x < 1 && y < 1 && x + width > frame.width - 1 && y + height > frame.height - 1;

export class Canvases {
  backdrops = new Backdrops();
  /** @type {{ zIndex?: number } | undefined} set while confetti is in the air */
  confetti;
  /** How many effects need the canvas in front. */
  flights = 0;
  /** @type {Settings["painter"] | undefined} set once the worker has had a main canvas */
  #prefer;
  /** @type {WeakMap<HTMLCanvasElement, number>} the canvases that the worker has */
  #ids = new WeakMap();
  #lastId = 0;
  /** @type {BurstCanvas | undefined} */
  #bursts;
  #lingering = 0;
  /** @type {(import("../observe/text.js").Passage & { rect?: Rect })[]} */
  #passages = [];
  /** @type {Element[]} what the main canvas has to be kept off */
  #blocks = [];
  #searched = { at: -Infinity, scroll: 0 };
  #sent = "";
  #state;
  #port;

  /** @param {FieldState} state @param {{ bodies: Bodies, send: Send, changed: () => void }} port */
  constructor(state, port) {
    this.#state = state;
    this.#port = port;
    this.main = new MainCanvas(state, () => {
      this.searchSoon();
      port.changed();
    });
  }

  /** The page has been edited, so what was found in it may be out of date. */
  searchSoon() {
    this.#searched.at = -Infinity;
  }

  /** @param {Settings["painter"]} prefer start again from a main canvas alone */
  attach(prefer) {
    this.#removeOthers();
    if (this.#prefer) this.main.renew();
    this.#prefer = prefer;
    const canvas = this.main.canvas.element;
    this.#port.send({ type: "canvas", field: this.#state.id, id: 0, canvas, prefer });
  }

  /** @param {boolean} gently */
  show(gently) {
    this.main.show();
    if (gently)
      for (const each of [this.main.canvas, ...this.backdrops.canvases.values()]) each.fadeIn();
  }

  remove() {
    this.#removeOthers();
    this.main.remove();
  }

  forgetRemoved() {
    this.#passages = this.#passages.filter(({ element }) => element.isConnected);
    this.#blocks = this.#blocks.filter((element) => element.isConnected);
    this.backdrops.forget((element) => !element.isConnected);
  }

  /** Give bursts a canvas in front while there are any. */
  followBursts() {
    const { settings, activity, container } = this.#state;
    const isInFront = settings.layer !== "behind" || this.confetti;
    const isWanted = this.flights > 0 || (activity.bursting && isInFront);
    if (isWanted && !(container instanceof HTMLCanvasElement)) {
      clearTimeout(this.#lingering);
      this.#lingering = 0;
      this.#bursts ??= new BurstCanvas();
      this.#bursts.raise(container, this.confetti?.zIndex);
    } else if (this.#bursts) {
      this.#lingering ||= window.setTimeout(() => this.#removeBursts(), BURST_CANVAS_LINGERS_MS);
    }
    this.#bursts?.follow(this.main.measure(), this.main.canvas.element.style);
  }

  /**
   * Move the canvases to where they belong, and tell the worker.
   * @type {(frame: Frame, effort: Effort) => boolean} gives whether anything has changed
   */
  update(frame, effort) {
    const { settings, id, container, isForConfetti } = this.#state;
    const { bodies, send } = this.#port;
    const { look, thorough, scrolling } = effort;
    const isDue = scrolling || performance.now() - this.#searched.at > SEARCH_EVERY_MS;
    const hasLeapt = scrolling && Math.abs(scrollY - this.#searched.scroll) > SEARCH_MARGIN / 2;
    const search = thorough || hasLeapt || (look && isDue);
    if (search) {
      this.#searched = { at: performance.now(), scroll: scrollY };
      const [root, area] = [container ?? document.body, clientRectOf(frame, SEARCH_MARGIN)];
      this.#blocks = container ? blocksUnder(this.main.canvas, container) : [];
      const dims = root && settings.layer !== "above" && !isForConfetti;
      this.#passages = dims ? findPassages(root, area, (element) => bodies.isFar(element)) : [];
    }
    for (const passage of search || look || scrolling ? this.#passages : []) {
      const rect = /** @type {Rect} */ (
        toFieldRect(measurePassage(passage), frame).map(Math.round)
      );
      passage.rect = rect[2] > 1 && rect[3] > 1 && isWithin(rect, frame, 0) ? rect : undefined;
    }
    if (settings.layer !== "auto" || isForConfetti) this.backdrops.forget();
    else this.backdrops.update(this.#state, bodies, frame, { ...effort, search });
    if (look) this.followBursts();

    const placements = this.#placements(frame);
    const text = JSON.stringify(placements);
    if (text === this.#sent) return false;
    this.#sent = text;
    send({ type: "place", field: id, placements });
    return true;
  }

  /** @param {Frame} frame */
  #placements(frame) {
    const { isForConfetti } = this.#state;
    /** @param {Element} [host] text that a dialog or a card hides is no reason to dim what is on it */
    const textIn = (host) =>
      this.#passages.flatMap(({ element, rect }) =>
        rect && (!host || isInside(element, host)) ? rect : [],
      );
    /** @param {Element[]} blocks */
    const holesOf = (blocks) =>
      blocks.flatMap((b) => toFieldRect(b.getBoundingClientRect(), frame));
    const holes = holesOf(this.#blocks);
    const crop = this.main.crop();
    /** @type {Placement[]} */
    const placements = [
      isForConfetti && this.#bursts ? HIDDEN : { id: 0, box: crop, dim: textIn(), holes },
    ];
    for (const canvas of this.backdrops.canvases.values()) {
      const { element, background, backdrop, blocks } = canvas;
      const box = element.isConnected && canvas.follow(frame);
      const id = box ? this.#handOver(element, box[2] * box[3]) : this.#ids.get(element);
      if (!id) continue;
      const isSeen = box && isWithin(box, frame, -1);
      const shown = isSeen && {
        box,
        background,
        dim: textIn(backdrop.host),
        holes: holesOf(blocks),
      };
      placements.push({ id, ...(shown || { covered: true }) });
      if (isSeen && spans(box, frame)) placements[0] = HIDDEN;
    }
    if (this.#bursts) {
      this.#bursts.follow(this.main.measure(), this.main.canvas.element.style);
      const id = this.#handOver(this.#bursts.element, frame.width * frame.height);
      placements.push({ id, box: crop, bursts: true });
    }
    return placements;
  }

  /** @type {(canvas: HTMLCanvasElement, area: number) => number} */
  #handOver(canvas, area) {
    if (!this.#ids.has(canvas)) {
      const id = ++this.#lastId;
      this.#ids.set(canvas, id);
      const prefer = (area >= LEAST_AREA_FOR_WEBGL && this.#prefer) || "canvas2d";
      this.#port.send({ type: "canvas", field: this.#state.id, id, canvas, prefer });
    }
    return this.#ids.get(canvas) ?? 0;
  }

  #removeOthers() {
    this.backdrops.forget();
    this.#removeBursts();
    this.#passages = [];
    this.#sent = "";
    this.searchSoon();
  }

  #removeBursts() {
    clearTimeout(this.#lingering);
    this.#bursts?.remove();
    if (this.#bursts) this.#port.changed();
    this.#bursts = undefined;
    this.#lingering = 0;
  }
}
