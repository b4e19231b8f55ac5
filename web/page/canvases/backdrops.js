// Which backdrops of a field's bodies are near enough to have a canvas now.

import { isShown, isWithin, toFieldRect } from "../dom/geometry.js";
import { mayEscape } from "../dom/stacking.js";
import { BackdropCanvas } from "./backdrop-canvas.js";
import { findBackdrops } from "./find-backdrops.js";

/**
 * @import { Backdrop } from "./find-backdrops.js"
 * @import { Frame } from "./main-canvas.js"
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
  /** @type {Set<Element>} */
  #due = new Set();
  /** @type {WeakSet<Element>} */
  #menus = new WeakSet();
  /** @type {Set<Element>} */
  #edited = new Set();
  #view;

  /** @param {import("../lifecycle/field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {Element} element one that was added or restyled, and may be or hold a new menu */
  notice(element) {
    if (this.canvases.size && this.#edited.size < MOST_INSIDE_AN_EDIT) this.#edited.add(element);
  }

  /**
   * @param {Frame} frame
   * @param {import("./canvases.js").Effort} effort
   */
  update(frame, { look, search, scrolling, thorough }) {
    const { bodies, container } = this.#view;
    for (const body of bodies.acting()) if (search || !this.#found.has(body)) this.#due.add(body);
    const changed = this.#due.size > 0;
    const deadline = performance.now() + BUDGET_MS[thorough ? "call" : "frame"];
    let owed = thorough ? LEAST_PER_CALL : 0;
    for (const body of this.#due) {
      this.#due.delete(body);
      this.#found.set(body, findBackdrops(body, container));
      if (--owed <= 0 && performance.now() > deadline) break;
    }
    if (look || scrolling || (changed && !this.#due.size)) this.#choose(frame, look);
  }

  forgetRemoved() {
    for (const group of [this.#found, this.#due, this.#edited]) {
      for (const element of group.keys()) if (!element.isConnected) group.delete(element);
    }
    for (const [element, { backdrop, canvas }] of this.canvases) {
      if (element.isConnected && backdrop.body.isConnected) continue;
      canvas.remove();
      this.canvases.delete(element);
    }
  }

  clear() {
    for (const canvas of this.canvases.values()) canvas.remove();
    for (const group of [this.canvases, this.#found, this.#due, this.#edited]) group.clear();
  }

  /** @type {(frame: Frame, look: boolean) => void} */
  #choose(frame, look) {
    /** @type {Map<Element, Backdrop>} */
    const wanted = new Map();
    const seen = new Set();
    for (const [body, backdrops] of this.#found) {
      if (!this.#view.bodies.acts(body)) this.#found.delete(body);
      for (const backdrop of this.#found.has(body) ? backdrops : []) {
        const { element } = backdrop;
        if (seen.has(element) || wanted.size >= MOST_CANVASES) continue;
        seen.add(element);
        const rect = toFieldRect(element.getBoundingClientRect(), frame);
        if (isWithin(rect, frame, NEAR_PX) && isShown(element)) wanted.set(element, backdrop);
      }
    }

    for (const [element, canvas] of this.canvases) {
      if (wanted.has(element)) continue;
      canvas.remove();
      this.canvases.delete(element);
    }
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
