// The elements that are one field's bodies, and which of them need reading.

import { isClipped, isShown, isWithin, lineRects, toFieldRect } from "../dom/geometry.js";
import { findNamed, parentOf } from "../dom/tree.js";
import { Body } from "./body.js";
import { Feedback } from "./feedback.js";
import { FARTHEST, Nearness } from "./nearness.js";

/**
 * @import { Report, Update } from "../protocol.js"
 * @import { Frame, Warn } from "../ports.js"
 * @typedef {{ shapes: import("./shapes.js").Shapes, input: { touchSelector: string }, warn: Warn,
 *   wakeSoon(): void }} Port
 */

const MOST_BODIES = 2000;
// Reading styles is the slow part, so many bodies share it out over several frames.
const STYLE_BUDGET_MS = { frame: 2, call: 12 };
const MOST_ORIGINS_AT_ONCE = 100;

export class Bodies {
  feedback = new Feedback();
  /** Set by every edit of a body's markup, after which the worker may ask for its shape. */
  areEdited = false;
  /** @type {Map<Element, Body>} in document order */
  #bodies = new Map();
  /** @type {Map<number, Body>} */
  #byId = new Map();
  /** @type {Set<Body>} */
  #edited = new Set();
  /** @type {Set<Body>} */
  #unstyled = new Set();
  /** @type {Set<Body>} */
  #paired = new Set();
  /** @type {Set<Body>} */
  #placed = new Set();
  #reordered = false;
  #lastId = 0;
  #originsLeft = 0;
  #nearness = new Nearness((element) => {
    this.restyle(element);
    this.#port.wakeSoon();
  });
  #port;

  /** @param {Port} port */
  constructor(port) {
    this.#port = port;
  }

  get count() {
    return this.#bodies.size;
  }

  /** @param {number} id */
  elementOf(id) {
    return this.#byId.get(id)?.element;
  }

  /** Those that have a force and are near enough to use it. */
  acting() {
    return [...this.#placed].filter((body) => body.acts);
  }

  /** @param {Element} element */
  isFar(element) {
    const body = this.#bodies.get(element);
    return body !== undefined && !this.#placed.has(body) && !this.#nearness.near.has(element);
  }

  /** @param {Element} element */
  acts(element) {
    return this.#bodies.get(element)?.acts ?? false;
  }

  /** @param {Element} element */
  hasShape(element) {
    return this.#port.shapes.has(this.#bodies.get(element)?.id ?? 0);
  }

  /** @param {Element[]} elements in document order */
  setElements(elements) {
    const before = this.#bodies;
    if (elements.length > MOST_BODIES) elements = this.#admit(elements);
    const order = before.keys();
    if (elements.length === before.size && elements.every((e) => e === order.next().value)) return;
    this.#bodies = new Map(elements.map((e) => [e, before.get(e) ?? this.#add(e)]));
    for (const body of before.values()) if (!this.#bodies.has(body.element)) this.#remove(body);
    this.#reordered = true;
  }

  /** @param {Element} element */
  edited(element) {
    const body = this.#bodies.get(element);
    if (!body) return;
    this.#edited.add(body);
    this.#unstyled.add(body);
    this.areEdited = true;
  }

  /** @param {Element} element */
  restyle(element) {
    const body = this.#bodies.get(element);
    if (body) this.#unstyled.add(body);
  }

  /** @param {Element} element one whose text or children changed, and so the words around it */
  reworded(element) {
    for (let node = /** @type {Element | null} */ (element); node; node = parentOf(node)) {
      this.restyle(node);
    }
  }

  restyleAll() {
    for (const { element } of this.#placed) this.restyle(element);
  }

  /** @param {NonNullable<Report["needs"]>} needs */
  supply(needs) {
    for (const [id, reach, shape, isPath] of needs) {
      const body = this.#byId.get(id);
      if (!body) continue;
      const { element } = body;
      body.acts = reach > 0;
      this.#nearness.watch(element, reach);
      if (shape === false) this.#port.shapes.remove(id);
      else this.#port.shapes.add(id, element, isPath);
    }
  }

  /** Tell a new worker everything again. */
  reset() {
    this.#reordered = true;
    this.#placed.clear();
    this.#port.shapes.reset();
    for (const body of this.#bodies.values()) {
      body.forgetSent();
      this.edited(body.element);
    }
  }

  /** @param {Update} update */
  readMarkup(update) {
    const changed = this.#reordered || this.#edited.size > 0;
    if (this.#reordered) update.order = [...this.#bodies.values()].map((body) => body.id);
    this.#reordered = false;
    for (const body of this.#edited) {
      body.readAttributes(update);
      this.#paired[body.pairName ? "add" : "delete"](body);
    }
    this.#edited.clear();
    for (const body of changed ? this.#paired : []) {
      const other = findNamed(body.pairName, body.element);
      body.pairWith(update, (other && this.#bodies.get(other)) ?? null);
    }
    update.shapes ??= this.#port.shapes.take();
  }

  /**
   * @param {Update} update
   * @param {Frame} frame
   * @param {boolean} thorough measure every body instead of trusting the observer
   */
  read(update, frame, thorough) {
    const deadline = performance.now() + STYLE_BUDGET_MS[thorough ? "call" : "frame"];
    for (const body of this.#unstyled) {
      body.readStyle(update);
      if (body.themed) this.#edited.add(body);
      this.#unstyled.delete(body);
      if (performance.now() > deadline) break;
    }
    for (const body of this.#placed) if (body.hasVariables) this.#edited.add(body);
    this.readMarkup(update);

    const { near, assumed } = this.#nearness;
    const clips = new Map();
    this.#originsLeft = MOST_ORIGINS_AT_ONCE;
    for (const element of thorough ? this.#bodies.keys() : near) {
      const body = this.#bodies.get(element);
      if (body) this.#readBox(update, body, frame, thorough || assumed.has(element) ? clips : null);
    }
    for (const body of thorough ? [] : this.#placed) {
      if (!near.has(body.element)) this.#hide(update, body);
    }
  }

  /**
   * Bodies that are already running keep their places.
   * @param {Element[]} elements
   */
  #admit(elements) {
    this.#port.warn("a field takes at most 2,000 bodies; the others are ignored.");
    let room = MOST_BODIES - elements.filter((element) => this.#bodies.has(element)).length;
    return elements.filter((element) => this.#bodies.has(element) || room-- > 0);
  }

  /** @param {Element} element */
  #add(element) {
    const body = new Body(++this.#lastId, element);
    this.#byId.set(body.id, body);
    this.#edited.add(body);
    this.#unstyled.add(body);
    this.areEdited = true;
    this.#nearness.watch(element, 0);
    return body;
  }

  /** @param {Body} body */
  #remove(body) {
    this.#byId.delete(body.id);
    for (const group of [this.#edited, this.#unstyled, this.#paired, this.#placed]) {
      group.delete(body);
    }
    this.#nearness.forget(body.element);
    this.#port.shapes.remove(body.id);
    this.feedback.clear(body.element);
  }

  /** @type {(update: Update, body: Body, frame: Frame, clips: Map<any, any> | null) => void} */
  #readBox(update, body, frame, clips) {
    const { element } = body;
    if (!isShown(element)) return this.#hide(update, body);
    const box = element.getBoundingClientRect();
    const rect = toFieldRect(box, frame);
    if (clips && (!isWithin(rect, frame, FARTHEST) || isClipped(element, box, clips))) {
      return this.#hide(update, body);
    }
    const touched = body.touchable && element.matches(this.#port.input.touchSelector);
    if (body.hasStaleOrigin(box) && this.#originsLeft-- > 0) body.readOrigin(box);
    body.place(update, rect, touched, body.inline ? lineRects(element, frame) : null);
    this.#placed.add(body);
  }

  /** @type {(update: Update, body: Body) => void} */
  #hide(update, body) {
    if (this.#placed.delete(body)) body.hide(update);
  }
}
