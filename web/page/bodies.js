// The elements that are one field's bodies, and what Python has been told of each.

import { hasThemedColor, resolvedAttributes, toRgba, toText } from "./colors.js";
import { Feedback } from "./feedback.js";
import { isClipped, isShown, isWithin, lineRects, toFieldRect } from "./geometry.js";
import { FARTHEST, Nearness } from "./nearness.js";
import { Shapes } from "./shapes.js";
import { findNamed } from "./tree.js";

/**
 * @import { Rect, Report, Update } from "./protocol.js"
 * @import { Frame } from "./surface.js"
 *
 * @typedef {object} Body
 * @property {number} id
 * @property {Element} element
 * @property {boolean} [touchable]
 * @property {boolean} [inline]
 * @property {boolean} [themed] a colour attribute depends on the page's styles
 * @property {{ markup?: string, style?: string, pair?: number | null }} sent
 */

const MOST_BODIES = 2000;
const INTERACTIVE =
  "a[href], button, input, select, textarea, summary, label, [role=button], [role=link]";
// Reading styles is the slow part, so many bodies share it out over several frames.
const STYLE_BUDGET_MS = { frame: 2, call: 12 };

/**
 * @template {"markup" | "pairs" | "styles" | "boxes" | "hidden"} Key
 * @param {Update} update
 * @param {Key} key
 * @param {NonNullable<Update[Key]>[number]} row
 */
function addRow(update, key, row) {
  update[key] ??= [];
  /** @type {unknown[]} */ (update[key]).push(row);
}

export class Bodies {
  feedback = new Feedback();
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
  /** @type {Map<Body, { rect: Rect, touched: boolean, lines: string }>} */
  #placed = new Map();
  #reordered = false;
  #lastId = 0;
  #nearness = new Nearness((element) => this.restyle(element));
  #shapes;
  #site;

  /** @param {import("./site.js").Site} site */
  constructor(site) {
    this.#site = site;
    this.#shapes = new Shapes(site);
  }

  /** @param {number} id */
  elementOf(id) {
    return this.#byId.get(id)?.element;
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
    if (body) this.#edited.add(body);
    this.restyle(element);
  }

  /** @param {Element} element */
  restyle(element) {
    const body = this.#bodies.get(element);
    if (body) this.#unstyled.add(body);
  }

  restyleAll() {
    for (const { element } of this.#placed.keys()) this.restyle(element);
  }

  /** @param {NonNullable<Report["needs"]>} needs */
  supply(needs) {
    for (const [id, reach, shape] of needs) {
      const element = this.elementOf(id);
      if (!element) continue;
      this.#nearness.watch(element, reach);
      this.#shapes.want(id, element, shape);
    }
  }

  /** Tell a new Python everything again. */
  reset() {
    this.#reordered = true;
    this.#placed.clear();
    this.#shapes.reset();
    for (const body of this.#bodies.values()) {
      body.sent = {};
      this.edited(body.element);
    }
  }

  destroy() {
    this.setElements([]);
    this.#nearness.destroy();
  }

  /** @param {Update} update */
  readMarkup(update) {
    if (this.#reordered) update.order = [...this.#bodies.values()].map((body) => body.id);
    this.#reordered = false;
    for (const body of this.#edited) this.#readAttributes(update, body);
    this.#edited.clear();
    for (const body of this.#paired) this.#readPair(update, body);
    update.shapes = this.#shapes.take();
  }

  /**
   * @param {Update} update
   * @param {Frame} frame
   * @param {boolean} thorough measure every body instead of trusting the observer
   */
  read(update, frame, thorough) {
    const deadline = performance.now() + STYLE_BUDGET_MS[thorough ? "call" : "frame"];
    for (const body of this.#unstyled) {
      this.#readStyle(update, body);
      this.#unstyled.delete(body);
      if (performance.now() > deadline) break;
    }
    this.readMarkup(update);

    const { near } = this.#nearness;
    const clips = thorough ? new Map() : null;
    for (const element of thorough ? this.#bodies.keys() : near) {
      const body = this.#bodies.get(element);
      if (body) this.#readBox(update, body, frame, clips);
    }
    for (const body of thorough ? [] : this.#placed.keys()) {
      if (!near.has(body.element)) this.#hide(update, body);
    }
  }

  /**
   * Bodies that are already running keep their places.
   * @param {Element[]} elements
   */
  #admit(elements) {
    this.#site.notices.warn("a field takes at most 2,000 bodies; the others are ignored.");
    let room = MOST_BODIES - elements.filter((element) => this.#bodies.has(element)).length;
    return elements.filter((element) => this.#bodies.has(element) || room-- > 0);
  }

  /** @param {Element} element */
  #add(element) {
    /** @type {Body} */
    const body = { id: ++this.#lastId, element, sent: {} };
    this.#byId.set(body.id, body);
    this.#edited.add(body);
    this.#unstyled.add(body);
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
    this.#shapes.want(body.id, body.element, false);
    this.feedback.clear(body.element);
  }

  /** @type {(update: Update, body: Body) => void} */
  #readAttributes(update, body) {
    const { id, element, sent } = body;
    const attributes = resolvedAttributes(element);
    const interactive = element.matches(INTERACTIVE);
    body.touchable = interactive || "hot" in attributes;
    body.themed = hasThemedColor(element);
    if (attributes.pair?.trim()) this.#paired.add(body);
    else if (this.#paired.delete(body)) sent.pair = undefined;
    const markup = JSON.stringify([attributes, interactive]);
    if (sent.markup !== markup) addRow(update, "markup", [id, attributes, interactive]);
    sent.markup = markup;
  }

  /** @type {(update: Update, body: Body) => void} */
  #readPair(update, { id, element, sent }) {
    const other = findNamed(element.getAttribute("data-pair") ?? "", element);
    const pair = (other && this.#bodies.get(other)?.id) ?? null;
    if (sent.pair !== pair) addRow(update, "pairs", [id, pair]);
    sent.pair = pair;
  }

  /** @type {(update: Update, body: Body) => void} */
  #readStyle(update, body) {
    const style = getComputedStyle(body.element);
    const fill = toRgba(style.backgroundColor);
    const color = toText(fill && fill[3] > 0.5 ? fill : (toRgba(style.color) ?? [0, 0, 0]));
    const radii =
      style.borderRadius === "0px"
        ? []
        : [
            style.borderTopLeftRadius,
            style.borderTopRightRadius,
            style.borderBottomRightRadius,
            style.borderBottomLeftRadius,
          ];
    body.inline = style.display === "inline";
    if (body.themed) this.#edited.add(body);
    if (body.sent.style !== color + radii) addRow(update, "styles", [body.id, color, radii]);
    body.sent.style = color + radii;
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
    const touched = !!body.touchable && element.matches(this.#site.input.touchSelector);
    const lines = body.inline ? lineRects(element, frame) : null;
    const last = this.#placed.get(body);
    const same = last?.touched === touched && last.lines === String(lines);
    if (same && rect.every((value, i) => value === last.rect[i])) return;
    this.#placed.set(body, { rect, touched, lines: String(lines) });
    addRow(update, "boxes", [body.id, rect, touched, lines]);
  }

  /** @type {(update: Update, body: Body) => void} */
  #hide(update, body) {
    if (this.#placed.delete(body)) addRow(update, "hidden", body.id);
  }
}
