// Reads what has changed around one field into an update for Python.

import { centreOf, clickedAt } from "../dom/geometry.js";
import { backgroundBehind } from "../observe/backgrounds.js";

/** @import { Update } from "../protocol.js" */

// Styles change in ways that nothing reports (a style sheet, a media query, an animation).
const LOOK_EVERY_MS = 250;
const MOST_CLICKS = 8;

/** @param {Update} update whether it holds more than the field's id and the time */
export const hasNews = ({ field, now, ...news }) =>
  Object.values(news).some((value) => value !== undefined);

export class Sensor {
  #view;
  #lookedAt = -Infinity;
  #repaint = false;
  /** @type {Record<string, string>} the last value sent, by key */
  #sent = {};
  /** @type {[number, number] | null} */
  #scroll = null;
  /** @type {[number, number] | null} the scroll of a held picture, while a call has another */
  #heldScroll = null;
  /** @type {[number, number][]} */
  #clicks = [];

  /** @param {import("./field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  lookSoon() {
    this.#lookedAt = -Infinity;
  }

  /** For a picture that is out of date though the field has not moved. */
  repaintSoon() {
    this.#repaint = true;
    this.#view.site.loop.wake();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const { container, settings, surface } = this.#view;
    if (!settings.click || !this.#view.takesClicks || this.#clicks.length >= MOST_CLICKS) return;
    const path = event.composedPath();
    if (container && !path.includes(container)) return;
    this.#clicks.push(centreOf(clickedAt(event, path[0]), surface.measure()));
  }

  /** The first update of a field: everything but its bodies. */
  opening() {
    this.#sent = {};
    this.#view.chapters.reset();
    this.#scroll = this.#heldScroll = null;
    return this.#begin(true).update;
  }

  /** @param {number} now */
  moving(now) {
    const look = now - this.#lookedAt > LOOK_EVERY_MS;
    const { update, frame } = this.#begin(look);
    if (look) this.#view.site.watcher.sweep();
    update.now = now;
    this.#heldScroll = null;
    this.#takeRepaint(update);
    this.#readInput(update, frame);
    this.#finish(update, frame, false);
    // A field at rest paints only when asked, and a canvas may be new.
    const { layers, activity } = this.#view;
    if (layers.update(frame, { look }) && activity.resting && update.motion) update.repaint = true;
    return update;
  }

  /**
   * For a paused or still field: an update only if something has changed. Positions count from
   * where its picture has scrolled to, so scrolling changes none.
   */
  idle() {
    const { site, motion, bodies, layers, surface } = this.#view;
    const { update, frame } = this.#begin(true, true);
    if (this.#heldScroll) {
      this.#scrollTo(update, this.#heldScroll);
      this.#heldScroll = null;
    }
    this.#takeRepaint(update);
    if (site.isStill && !hasNews(update)) {
      // A still frame is not redrawn for a body that has moved, so there is no need to measure.
      update.motion = motion.outgoing(frame);
      bodies.readMarkup(update);
    } else {
      this.#finish(update, frame, false);
    }
    const isAway = surface.offset.some(Boolean);
    layers.searchSoon();
    if ((!isAway || hasNews(update)) && layers.update(frame, { look: true })) update.repaint = true;
    return hasNews(update) ? update : undefined;
  }

  /**
   * For a call: measures every body, without waiting for the observers to catch up.
   * @param {boolean} [afresh] the call paints a new picture, in place of one that has scrolled away
   */
  thorough(afresh = false) {
    const { hold, surface, layers, isStopped } = this.#view;
    if (afresh || !isStopped) hold.release();
    else hold.follow();
    const isAway = surface.offset.some(Boolean);
    // A script counts from the field as it is now, so the next idle frame has to count back.
    this.#heldScroll = isAway ? (this.#heldScroll ?? this.#scroll) : null;
    const { update, frame } = this.#begin(true);
    this.#readInput(update, frame);
    this.#finish(update, frame, true);
    if (afresh && isStopped) hold.start();
    const changed = !isAway && layers.update(frame, { look: true, thorough: true });
    if (isAway || (changed && isStopped && !afresh)) this.repaintSoon();
    return update;
  }

  /** @param {Update} update */
  #takeRepaint(update) {
    if (this.#repaint) update.repaint = true;
    this.#repaint = false;
  }

  /** For a call that needs no positions. */
  structure() {
    /** @type {Update} */
    const update = { field: this.#view.id };
    this.#view.bodies.readMarkup(update);
    return update;
  }

  /**
   * @param {boolean} look whether to read styles too
   * @param {boolean} [held]
   */
  #begin(look, held) {
    const { id, surface, site, options, bodies, container, settings, styleContext } = this.#view;
    /** @type {Update} */
    const update = { field: id };
    if (look) {
      this.#lookedAt = performance.now();
      surface.place();
      bodies.restyleAll();
      update.options = options.takeChanges(styleContext);
      this.#put(update, "background", backgroundBehind(container, settings.layer));
    }
    surface.follow();
    const frame = surface.measure(held);
    if (frame.width && frame.height) {
      this.#put(update, "size", [frame.width, frame.height, devicePixelRatio]);
    }
    if (look) update.chapter = this.#view.chapters.takeChanges(frame);
    this.#put(update, "still", site.isStill);
    return { update, frame };
  }

  /**
   * @param {Update} update
   * @param {import("../canvases/main-canvas.js").Frame} frame
   * @param {boolean} thorough
   */
  #finish(update, frame, thorough) {
    update.motion = this.#view.motion.outgoing(frame);
    this.#view.bodies.read(update, frame, thorough);
  }

  /**
   * @param {Update} update
   * @param {import("../canvases/main-canvas.js").Frame} frame
   */
  #readInput(update, { left, top, scale, width, height }) {
    const { site, surface, settings } = this.#view;
    const { pointer, isScrolling } = site.input;
    if (settings.pointer && pointer) {
      const [x, y] = [(pointer.x - left) / scale, (pointer.y - top) / scale];
      if (x >= 0 && y >= 0 && x <= width && y <= height) update.pointer = [x, y, pointer.pressed];
    }
    if (this.#clicks.length) update.clicks = this.#clicks.splice(0);
    if (isScrolling) update.scrolling = true;
    this.#scrollTo(update, surface.scroll);
  }

  /** @type {(update: Update, scroll: [number, number]) => void} */
  #scrollTo(update, [x, y]) {
    const [lastX, lastY] = this.#scroll ?? [x, y];
    if (x !== lastX || y !== lastY) update.scrolled = [x - lastX, y - lastY];
    this.#scroll = [x, y];
  }

  /**
   * Add a value unless Python already has it.
   * @template {keyof Update} Key
   * @param {Update} update
   * @param {Key} key
   * @param {Update[Key]} value
   */
  #put(update, key, value) {
    if (this.#sent[key] === String(value)) return;
    this.#sent[key] = String(value);
    update[key] = value;
  }
}
