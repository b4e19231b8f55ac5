// One element that is a body: reads it, and adds to an update only what the worker does not know.

import { round, toFieldRect } from "../dom/geometry.js";
import { hasThemedColor, hasVariables, resolvedAttributes, toRgba, toText } from "./colors.js";
import { attribute, dataAttributes } from "./markup.js";
import { namesForces } from "./roles.js";
import { findOrigin } from "./words.js";

/** @import { Point, Rect, Update } from "../protocol.js" */

const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"];
const INTERACTIVE =
  "a[href], button, input, select, textarea, summary, label, [role=button], [role=link]";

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

export class Body {
  /** Whether hover, focus or a press may engage it. */
  touchable = false;
  inline = false;
  /** Whether a colour attribute depends on the page's styles. */
  themed = false;
  /** Whether a number comes from a CSS variable, which may change in any frame. */
  hasVariables = false;
  pairName = "";
  /** Whether it has a force, as far as is known. Other libraries have a data-body of their own. */
  acts = true;
  /** @type {{ width: number, height: number, shares: number[] | null } | undefined} */
  #origin;
  /**
   * @type {{ markup?: string, style?: string, pair?: number | null,
   *   box?: { rect: Rect, touched: boolean, rest: string } }}
   */
  #sent = {};

  /** @param {number} id @param {Element} element */
  constructor(id, element) {
    this.id = id;
    this.element = element;
  }

  forgetSent() {
    this.#sent = {};
  }

  /** @param {Update} update */
  readAttributes(update) {
    const attributes = resolvedAttributes(this.element);
    const interactive = this.element.matches(INTERACTIVE);
    const markup = JSON.stringify([attributes, interactive]);
    this.touchable = interactive || "hot" in attributes;
    this.themed = hasThemedColor(this.element);
    this.hasVariables = hasVariables(dataAttributes(this.element));
    this.pairName = attributes.pair?.trim() ?? "";
    if (this.#sent.markup === markup) return;
    this.acts &&= namesForces(this.element);
    addRow(update, "markup", [this.id, attributes, interactive]);
    this.#sent.markup = markup;
    this.#sent.pair = undefined;
  }

  /** @param {Update} update */
  readStyle(update) {
    const style = getComputedStyle(this.element);
    const fill = toRgba(style.backgroundColor);
    const color = toText(fill && fill[3] > 0.5 ? fill : (toRgba(style.color) ?? [0, 0, 0]));
    const corners = style.borderRadius === "0px" ? [] : CORNERS;
    const radii = corners.map((corner) => style.getPropertyValue(`border-${corner}-radius`));
    this.readOrigin(this.element.getBoundingClientRect());
    this.inline = style.display === "inline";
    if (this.#sent.style !== color + radii) addRow(update, "styles", [this.id, color, radii]);
    this.#sent.style = color + radii;
  }

  /** @param {Update} update @param {Body | null} other */
  pairWith(update, other) {
    const pair = other?.id ?? null;
    if (this.#sent.pair !== pair) addRow(update, "pairs", [this.id, pair]);
    this.#sent.pair = pair;
  }

  /**
   * @param {Update} update
   * @param {Rect} rect
   * @param {boolean} touched
   * @param {Rect[] | null} lines
   */
  place(update, rect, touched, lines) {
    const origin = this.#originIn(rect);
    const [last, rest] = [this.#sent.box, `${lines};${origin}`];
    const same = last?.touched === touched && last.rest === rest;
    if (same && rect.every((value, i) => value === last.rect[i])) return;
    this.#sent.box = { rect, touched, rest };
    addRow(update, "boxes", [this.id, rect, touched, lines, origin]);
  }

  /**
   * Words keep their place in a box that only moves, so they are not measured every frame.
   * @param {DOMRect} box
   */
  hasStaleOrigin({ width, height }) {
    const known = this.#origin;
    return !known || Math.hypot(known.width - width, known.height - height) > 0.1;
  }

  /** @type {(frame: import("../ports.js").Frame) => Point | undefined} where it acts from now */
  locate(frame) {
    const box = this.element.getBoundingClientRect();
    if (!box.width && !box.height && !box.left && !box.top) return undefined;
    if (this.hasStaleOrigin(box)) this.readOrigin(box);
    const rect = toFieldRect(box, frame);
    const [x, y] = this.#originIn(rect) ?? [rect[0] + rect[2] / 2, rect[1] + rect[3] / 2];
    return [x, y];
  }

  /** @type {(rect: Rect) => number[] | null} the middle of its words, and their size */
  #originIn([x, y, width, height]) {
    const shares = this.#origin?.shares ?? null;
    if (!shares) return null;
    const [across, down, wide, tall] = shares;
    return [x + across * width, y + down * height, wide * width, tall * height].map(round);
  }

  /** @param {DOMRect} box */
  readOrigin(box) {
    const wanted = this.element.getAttribute(attribute("origin"))?.trim().toLowerCase() ?? "";
    const shares = findOrigin(this.element, box, wanted);
    this.#origin = { width: box.width, height: box.height, shares };
  }

  /** @param {Update} update */
  hide(update) {
    this.#sent.box = undefined;
    addRow(update, "hidden", this.id);
  }
}
