// Reads what has changed around one field into an update for Python.

import { backgroundBehind } from "./backdrop.js";
import { centreOf } from "./geometry.js";

/** @import { Update } from "./protocol.js" */

// Styles change in ways that nothing reports (a style sheet, a media query, an animation).
const LOOK_EVERY_MS = 250;
const MOST_CLICKS = 8;

export class Sensor {
  #view;
  #lookedAt = -Infinity;
  /** @type {Record<string, string>} the last value sent, by key */
  #sent = {};
  /** @type {[number, number] | null} */
  #scroll = null;
  /** @type {[number, number][]} */
  #clicks = [];

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  lookSoon() {
    this.#lookedAt = -Infinity;
  }

  /** @param {MouseEvent} event */
  click(event) {
    const { container, settings, surface, isMoving } = this.#view;
    if (!settings.click || !isMoving || this.#clicks.length >= MOST_CLICKS) return;
    const path = event.composedPath();
    if (container && !path.includes(container)) return;
    // A click from the keyboard has no position of its own.
    const pressed = event.detail === 0 && path[0] instanceof Element ? path[0] : null;
    const point = new DOMRect(event.clientX, event.clientY);
    this.#clicks.push(centreOf(pressed?.getBoundingClientRect() ?? point, surface.measure()));
  }

  /** The first update of a field: everything but its bodies. */
  opening() {
    this.#sent = {};
    this.#scroll = null;
    return this.#begin(true).update;
  }

  /** @param {number} now */
  moving(now) {
    const look = now - this.#lookedAt > LOOK_EVERY_MS;
    const { update, frame } = this.#begin(look);
    if (look) this.#view.site.watcher.sweep();
    update.now = now;
    this.#readInput(update, frame);
    return this.#finish(update, frame, false);
  }

  /** For a paused or still field: an update only if something has changed. */
  idle() {
    const { update, frame } = this.#begin(true);
    const hasNews = () => Object.values(update).filter((value) => value !== undefined).length > 1;
    if (this.#view.site.reducedMotion.matches && !hasNews()) {
      // A still frame is not redrawn for a body that has moved, so there is no need to measure.
      update.motion = this.#view.motion.outgoing(frame);
      this.#view.bodies.readMarkup(update);
    } else {
      this.#finish(update, frame, false);
    }
    return hasNews() ? update : undefined;
  }

  /** For a call: measures every body, without waiting for the observers to catch up. */
  thorough() {
    const { update, frame } = this.#begin(true);
    this.#readInput(update, frame);
    return this.#finish(update, frame, true);
  }

  /** For a call that needs no positions. */
  structure() {
    /** @type {Update} */
    const update = { field: this.#view.id };
    this.#view.bodies.readMarkup(update);
    return update;
  }

  /** @param {boolean} look whether to read styles too */
  #begin(look) {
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
    const frame = surface.measure();
    if (frame.width && frame.height) {
      this.#put(update, "size", [frame.width, frame.height, devicePixelRatio]);
    }
    this.#put(update, "still", site.reducedMotion.matches);
    return { update, frame };
  }

  /**
   * @param {Update} update
   * @param {import("./surface.js").Frame} frame
   * @param {boolean} thorough
   */
  #finish(update, frame, thorough) {
    update.motion = this.#view.motion.outgoing(frame);
    this.#view.bodies.read(update, frame, thorough);
    return update;
  }

  /**
   * @param {Update} update
   * @param {import("./surface.js").Frame} frame
   */
  #readInput(update, { left, top, scale, width, height }) {
    const { site, container, settings } = this.#view;
    const { pointer, isScrolling } = site.input;
    if (settings.pointer && pointer) {
      const [x, y] = [(pointer.x - left) / scale, (pointer.y - top) / scale];
      if (x >= 0 && y >= 0 && x <= width && y <= height) update.pointer = [x, y, pointer.pressed];
    }
    if (this.#clicks.length) update.clicks = this.#clicks.splice(0);
    if (isScrolling) update.scrolling = true;

    const [x, y] = container ? [container.scrollLeft, container.scrollTop] : [scrollX, scrollY];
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
