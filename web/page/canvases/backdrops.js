// Which of a field's backdrops are near enough to have a canvas now.

import { isShown, isWithin, toFieldRect } from "../dom/geometry.js";
import { mayEscape } from "../dom/stacking.js";
import { BackdropCanvas } from "./backdrop-canvas.js";
import { findBackdrops, findSections } from "./find-backdrops.js";

/**
 * @import { Backdrop } from "./find-backdrops.js"
 * @import { FieldState, Frame } from "../ports.js"
 */

const MOST_CANVASES = 24;
const NEAR_PX = 300;
// Finding a backdrop reads many styles, so a crowd of bodies shares that out over frames.
const BUDGET_MS = { frame: 2, call: 6 };
// However slow the device, a call sees the backdrops of this many bodies.
const LEAST_PER_CALL = 30;
const MOST_INSIDE_AN_EDIT = 50;

export class Backdrops {
  /** @type {Map<Element, BackdropCanvas>} by the element that paints the backdrop */
  canvases = new Map();
  /** @type {Map<Element, Backdrop[]>} by body */
  #found = new Map();
  /** @type {Backdrop[]} those that a scenery shows on */
  #sections = [];
  /** @type {Set<Element>} */
  #due = new Set();
  /** @type {WeakSet<Element>} */
  #menus = new WeakSet();
  /** @type {Set<Element>} */
  #edited = new Set();

  /** @param {Element} element one that was added or restyled, and may be or hold a new menu */
  notice(element) {
    if (this.canvases.size && this.#edited.size < MOST_INSIDE_AN_EDIT) this.#edited.add(element);
  }

  /**
   * @param {Pick<FieldState, "container" | "settings">} state
   * @param {import("./canvases.js").Bodies} bodies
   * @param {Frame} frame
   * @param {import("./canvases.js").Effort & { search?: boolean }} effort
   */
  update({ container, settings }, bodies, frame, { look, search, scrolling, thorough }) {
    if (search) this.#sections = settings.scenery ? findSections(container, frame) : [];
    for (const { element } of bodies.acting()) {
      if (search || !this.#found.has(element)) this.#due.add(element);
    }
    const changed = this.#due.size > 0;
    const deadline = performance.now() + BUDGET_MS[thorough ? "call" : "frame"];
    let owed = thorough ? LEAST_PER_CALL : 0;
    for (const body of this.#due) {
      this.#due.delete(body);
      // Words that are formed stand on the body's own background, however small that is.
      this.#found.set(body, findBackdrops(body, container, bodies.hasShape(body) ? 0 : undefined));
      if (--owed <= 0 && performance.now() > deadline) break;
    }
    if (!look && !scrolling && (!changed || this.#due.size)) return;
    for (const body of this.#found.keys()) if (!bodies.acts(body)) this.#found.delete(body);
    this.#choose(frame, look);
  }

  /** Let go of elements: by default all of them. */
  forget(isGone = (/** @type {Element} */ _) => true) {
    for (const group of [this.#found, this.#due, this.#edited]) {
      for (const element of group.keys()) if (isGone(element)) group.delete(element);
    }
    this.#sections = this.#sections.filter(({ body }) => !isGone(body));
    this.#drop(({ element, body }) => isGone(element) || isGone(body));
  }

  /** @param {(backdrop: Backdrop) => boolean} isUnwanted */
  #drop(isUnwanted) {
    for (const [element, canvas] of this.canvases) {
      if (isUnwanted(canvas.backdrop) && this.canvases.delete(element)) canvas.remove();
    }
  }

  /** @type {(frame: Frame, look: boolean) => void} */
  #choose(frame, look) {
    /** @type {Map<Element, Backdrop>} */
    const wanted = new Map();
    const seen = new Set();
    for (const backdrop of [...this.#found.values(), this.#sections].flat()) {
      const { element } = backdrop;
      if (seen.has(element) || wanted.size >= MOST_CANVASES) continue;
      seen.add(element);
      const rect = toFieldRect(element.getBoundingClientRect(), frame);
      if (isWithin(rect, frame, NEAR_PX) && isShown(element)) wanted.set(element, backdrop);
    }
    this.#drop(({ element }) => !wanted.has(element));
    const restacked = look && this.#takeNewMenus();
    for (const [element, backdrop] of wanted) {
      const known = this.canvases.get(element);
      const canvas = known ?? new BackdropCanvas(backdrop);
      canvas.backdrop = backdrop;
      this.canvases.set(element, canvas);
      if (look || !known) canvas.review(restacked);
    }
  }

  #takeNewMenus() {
    const elements = [...this.#edited].flatMap((element) =>
      [element, ...element.querySelectorAll("*")].slice(0, MOST_INSIDE_AN_EDIT),
    );
    this.#edited.clear();
    const menus = elements.filter((element) => !this.#menus.has(element) && mayEscape(element));
    for (const menu of menus) this.#menus.add(menu);
    return menus.length > 0;
  }
}
