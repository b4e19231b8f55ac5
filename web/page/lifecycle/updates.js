// Reads what has changed around one field into an update for the worker.

import { centreOf, clickedAt } from "../dom/geometry.js";
import { backgroundBehind } from "../observe/backgrounds.js";

/**
 * @import { Point, Update } from "../protocol.js"
 * @import { FieldState, Frame } from "../ports.js"
 *
 * @typedef {object} Parts what is read
 * @property {import("../observe/options.js").FieldOptions} options
 * @property {import("../observe/chapters.js").Chapters} chapters
 * @property {import("../observe/bodies.js").Bodies} bodies
 * @property {import("./motion.js").Motion} motion
 * @property {import("../canvases/canvases.js").Canvases} canvases
 * @property {import("../canvases/hold.js").Hold} hold
 *
 * @typedef {Pick<import("./field.js").Host, "input" | "pause" | "loop" | "watcher">} Port
 */

// Styles change in ways that nothing reports (a style sheet, a media query, an animation).
const LOOK_EVERY_MS = 250;
const MOST_CLICKS = 8;

/** @param {Update} update whether it holds more than the field's id and the time */
export const hasNews = ({ field, now, ...news }) =>
  Object.values(news).some((value) => value !== undefined);

export class Updates {
  #lookedAt = -Infinity;
  #repaint = false;
  /** @type {Record<string, string>} the last value sent, by key */
  #sent = {};
  /** @type {Point | null} */
  #scroll = null;
  /** @type {Point | null} the scroll of a held picture, while a call has another */
  #heldScroll = null;
  /** @type {Point[]} */
  #clicks = [];
  #state;
  #parts;
  #port;

  /** @param {FieldState} state @param {Parts} parts @param {Port} port */
  constructor(state, parts, port) {
    this.#state = state;
    this.#parts = parts;
    this.#port = port;
  }

  lookSoon() {
    this.#lookedAt = -Infinity;
  }

  /** For a picture that is out of date though the field has not moved. */
  repaintSoon() {
    this.#repaint = true;
    this.#port.loop.wake();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const { container, settings } = this.#state;
    const path = event.composedPath();
    if (!settings.click || this.#clicks.length >= MOST_CLICKS) return;
    if (container && !path.includes(container)) return;
    this.#clicks.push(centreOf(clickedAt(event, path[0]), this.#parts.canvases.main.measure()));
  }

  /** The first update of a field: everything but its bodies. */
  opening() {
    this.#sent = {};
    this.#scroll = this.#heldScroll = null;
    return this.#begin(true).update;
  }

  /** @param {number} now */
  moving(now) {
    const look = now - this.#lookedAt > LOOK_EVERY_MS;
    const { update, frame } = this.#begin(look);
    if (look) this.#port.watcher.sweep();
    update.now = now;
    this.#heldScroll = null;
    this.#takeRepaint(update);
    this.#readInput(update, frame);
    this.#readElements(update, frame, false);
    // A field at rest paints only when asked, and a canvas may be new.
    const hasChanged = this.#moveCanvases(frame, look);
    if (hasChanged && this.#state.activity.resting && update.motion) update.repaint = true;
    return update;
  }

  /**
   * For a paused or still field: an update only if something has changed. Positions count from
   * where its picture has moved to, so scrolling changes none.
   */
  stopped() {
    const { motion, bodies, canvases } = this.#parts;
    const { update, frame } = this.#begin(true, true);
    if (this.#heldScroll) this.#scrollTo(update, this.#heldScroll);
    this.#heldScroll = null;
    this.#takeRepaint(update);
    // A still frame is redrawn for a new body, but not for one that has only moved.
    const { isStill } = this.#port.pause;
    if (isStill) bodies.readMarkup(update);
    if (isStill && !hasNews(update)) update.motion = motion.outgoing(frame);
    else this.#readElements(update, frame, isStill && Boolean(update.order));
    canvases.searchSoon();
    // A picture that has only scrolled is not painted again.
    const hasScrolled = canvases.main.offset.some(Boolean) && !canvases.main.isCropped;
    if ((!hasScrolled || hasNews(update)) && this.#moveCanvases(frame, true)) update.repaint = true;
    return hasNews(update) ? update : undefined;
  }

  /**
   * Measures every body, without waiting for the observers to catch up.
   * @param {string} method
   */
  forCall(method) {
    const { hold, canvases } = this.#parts;
    const { isStopped } = this.#state;
    const isNew = method === "step" || method === "show";
    if (isStopped && !isNew) hold.follow();
    // A program may step, which gives a new picture in place of one that has moved away.
    const paints = isNew || (method === "run" && hold.hasLeftTheScroll);
    if (paints || !isStopped) hold.release();
    const isAway = canvases.main.offset.some(Boolean);
    const { width, height } = canvases.main.measure();
    canvases.main.heldSize = [width, height].map((px, i) =>
      Math.min(px, canvases.main.heldSize[i]),
    );
    // A script counts from the field as it is now, so the next stopped frame has to count back.
    this.#heldScroll = isAway ? (this.#heldScroll ?? this.#scroll) : null;
    const { update, frame } = this.#begin(true);
    this.#readInput(update, frame);
    this.#readElements(update, frame, true);
    if (paints && isStopped) hold.start();
    if (isAway || (this.#moveCanvases(frame, true, true) && isStopped && !isNew))
      this.repaintSoon();
    return update;
  }

  /** For a call that needs no positions. */
  markup() {
    /** @type {Update} */
    const update = { field: this.#state.id };
    const { bodies, canvases } = this.#parts;
    bodies.readMarkup(update);
    // A still picture settles at once round a new body, which must have its place by then.
    if (update.order && this.#port.pause.isStill)
      bodies.read(update, canvases.main.measure(true), true);
    return update;
  }

  /** @param {Update} update */
  #takeRepaint(update) {
    if (this.#repaint) update.repaint = true;
    this.#repaint = false;
  }

  /** @param {boolean} look whether to read styles too @param {boolean} [held] */
  #begin(look, held) {
    const { id, container, settings } = this.#state;
    const { options, bodies, chapters, canvases } = this.#parts;
    /** @type {Update} */
    const update = { field: id };
    if (look) {
      this.#lookedAt = performance.now();
      canvases.main.place();
      bodies.restyleAll();
      update.options = options.takeChanges();
      this.#put(update, "background", backgroundBehind(container, settings.layer));
    } else {
      canvases.main.follow();
      if (options.hasVariables) update.options = options.takeChanges();
    }
    const frame = canvases.main.measure(held);
    if (frame.width && frame.height) {
      this.#put(update, "size", [frame.width, frame.height, devicePixelRatio]);
    }
    this.#sent.chapter ??= "[]";
    if (look) this.#put(update, "chapter", chapters.read(frame));
    this.#put(update, "still", this.#port.pause.isStill);
    return { update, frame };
  }

  /** @type {(update: Update, frame: Frame, thorough: boolean) => void} */
  #readElements(update, frame, thorough) {
    update.motion = this.#parts.motion.outgoing(frame);
    this.#parts.bodies.read(update, frame, thorough);
  }

  /** @type {(frame: Frame, look: boolean, thorough?: boolean) => boolean} */
  #moveCanvases(frame, look, thorough) {
    const scrolling = this.#port.input.isScrolling;
    return this.#parts.canvases.update(frame, { look, thorough, scrolling });
  }

  /** @type {(update: Update, frame: Frame) => void} */
  #readInput(update, { left, top, scale, width, height }) {
    const { pointer, isScrolling } = this.#port.input;
    if (this.#state.settings.pointer && pointer) {
      const [x, y] = [(pointer.x - left) / scale, (pointer.y - top) / scale];
      if (x >= 0 && y >= 0 && x <= width && y <= height) update.pointer = [x, y, pointer.pressed];
    }
    if (this.#clicks.length) update.clicks = this.#clicks.splice(0);
    if (isScrolling) update.scrolling = true;
    this.#scrollTo(update, this.#parts.canvases.main.scroll);
  }

  /** @type {(update: Update, scroll: Point) => void} */
  #scrollTo(update, [x, y]) {
    const [lastX, lastY] = this.#scroll ?? [x, y];
    if (x !== lastX || y !== lastY) update.scrolled = [x - lastX, y - lastY];
    this.#scroll = [x, y];
  }

  /** @type {<Key extends keyof Update>(update: Update, key: Key, value: Update[Key]) => void} */
  #put(update, key, value) {
    const text = JSON.stringify(value);
    if (this.#sent[key] !== text) update[key] = value;
    this.#sent[key] = text;
  }
}
