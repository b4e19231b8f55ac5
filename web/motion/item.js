// One element that the mechanics measure, and perhaps move.

import { parentOf } from "../page/dom/tree.js";
import { offerDragging } from "./offers.js";

/** @import { Box, Frame, Role } from "./protocol.js" */

// Below this, an offset is none at all, and text is sharp again.
const AT_HOME_PX = 0.02;
const UNTRANSLATABLE = /^(inline|contents|table-column.*)$/;
const REPLACED = "img, svg, video, canvas, iframe, object, embed";

export class Item {
  /** @type {Box | null} In field pixels, without our own offset. Null while hidden. */
  box = null;
  /** @type {Role | null} */
  role = null;
  /** @type {Item | undefined} */
  bounds;
  /** @type {[number, number]} In field pixels. */
  offset = [0, 0];
  /** Replies to messages before this one are out of date for it. */
  heldUntil = 0;
  /** Field pixels per pixel of `translate`, which ancestors may have scaled. */
  #zoom = 1;
  /** @type {[number, number]} What `translate` has been given. */
  #applied = [0, 0];
  /** @type {Animation | undefined} */
  #translation;
  /** @type {(() => void) | undefined} */
  #restoreStyle;

  /**
   * @param {number} id
   * @param {Element | null} element null for the canvas
   */
  constructor(id, element) {
    this.id = id;
    this.element = element;
  }

  /** CSS cannot translate an inline box. */
  get isTranslatable() {
    const { element } = this;
    if (!(element instanceof HTMLElement) || element.matches(REPLACED)) return true;
    return !UNTRANSLATABLE.test(getComputedStyle(element).display);
  }

  /** The radius of its corners, in field pixels. */
  get corner() {
    const { element, box } = this;
    if (!(element instanceof HTMLElement) || !box) return 0;
    const radius = getComputedStyle(element).borderTopLeftRadius;
    const whole = radius.endsWith("%") ? 100 : element.offsetWidth;
    return (Number.parseFloat(radius) * box[2]) / whole || 0;
  }

  /** @param {Frame} frame */
  measure({ left, top, scale, width, height }) {
    if (!this.element) {
      this.box = [0, 0, width, height];
      return;
    }
    const rect = this.element.getBoundingClientRect();
    if (!rect.width && !rect.height && !this.element.getClientRects().length) {
      this.box = null;
      return;
    }
    if (this.role) this.#zoom = scaleAround(this.element) / scale;
    const x = (rect.left - left) / scale - this.#applied[0] * this.#zoom;
    const y = (rect.top - top) / scale - this.#applied[1] * this.#zoom;
    /** @type {Box} */
    const box = [x, y, rect.width / scale, rect.height / scale];
    // Rounding in the browser must not read as a change of layout.
    if (this.box?.some((side, i) => Math.abs(side - box[i]) > AT_HOME_PX) ?? true) this.box = box;
  }

  /**
   * A paused animation adds to the author's own `translate`, sets off none of their transitions,
   * and is not lost when a framework rewrites the style attribute.
   * @param {number} x
   * @param {number} y
   */
  moveTo(x, y) {
    if (!this.role || !this.element) return;
    this.offset = Math.hypot(x, y) < AT_HOME_PX ? [0, 0] : [x, y];
    const [dx, dy] = this.offset.map((distance) => distance / this.#zoom);
    if (dx === this.#applied[0] && dy === this.#applied[1]) return;
    this.#applied = [dx, dy];
    if (!dx && !dy) {
      this.#translation?.cancel();
      return;
    }
    this.#translation ??= new Animation(
      new KeyframeEffect(this.element, null, { duration: 1, fill: "both", composite: "add" }),
    );
    const translate = `${dx}px ${dy}px`;
    /** @type {KeyframeEffect} */ (this.#translation.effect).setKeyframes({
      translate: [translate, translate],
    });
    if (this.#translation.playState !== "paused") this.#translation.pause();
  }

  /** @param {Role | null} role null makes it an ordinary element again */
  setRole(role) {
    if (!role) this.moveTo(0, 0);
    if (role?.drag !== this.role?.drag || role?.axis !== this.role?.axis) {
      this.#restoreStyle?.();
      this.#restoreStyle =
        role?.drag && this.element ? offerDragging(this.element, role.axis) : undefined;
    }
    this.role = role;
  }
}

/**
 * How much its ancestors enlarge an element.
 * @param {Element} element
 */
function scaleAround(element) {
  let parent = parentOf(element);
  while (parent && !(parent instanceof HTMLElement && parent.offsetWidth))
    parent = parentOf(parent);
  if (!(parent instanceof HTMLElement)) return 1;
  const { width } = parent.getBoundingClientRect();
  // offsetWidth is rounded to whole pixels.
  return !width || Math.abs(width - parent.offsetWidth) < 1 ? 1 : width / parent.offsetWidth;
}
