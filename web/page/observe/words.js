// Where an element's words are. A heading's box spans the line, and its words may be at one end.

import { intersection, isShown, rangeOver } from "../dom/geometry.js";
import { childrenOf, shadowOf } from "../dom/tree.js";
import { toRgba } from "./colors.js";

const MOST_NODES = 200;
const SIDES = ["top", "right", "bottom", "left"];

/**
 * A rule under a heading is no box, and nor is a gradient that shows only through the letters.
 * @param {CSSStyleDeclaration} style
 */
function paintsBox(style) {
  /** @param {string} color */
  const shows = (color) => (toRgba(color)?.[3] ?? 0) > 0;
  const filled = style.backgroundImage !== "none" || shows(style.backgroundColor);
  if (filled && !style.backgroundClip.includes("text")) return true;
  if (style.boxShadow !== "none") return true;
  if (style.borderWidth === "0px") return false;
  /** @param {string} side */
  const hasBorder = (side) =>
    parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 &&
    shows(style.getPropertyValue(`border-${side}-color`));
  return SIDES.filter(hasBorder).length > 2;
}

/**
 * Text for screen readers sits in a box of one pixel, which cuts it off.
 * @param {Element} element
 */
function hidesItsText(element) {
  const { display, overflowX } = getComputedStyle(element);
  if (display === "contents") return false;
  const { width, height } = element.getBoundingClientRect();
  return !isShown(element) || (overflowX !== "visible" && Math.min(width, height) <= 1);
}

/**
 * The boxes of the pieces of text that can be seen in an element.
 * @param {Element} element
 */
function textBoxes(element) {
  /** @type {DOMRect[]} */
  const boxes = [];
  let left = MOST_NODES;
  /** @param {Element} parent */
  const visit = (parent) => {
    for (const node of childrenOf(parent)) {
      if (left-- <= 0) return;
      if (node instanceof Element) {
        if (node.localName !== "canvas" && !hidesItsText(node)) visit(node);
      } else if (node instanceof Text && node.data.trim()) {
        boxes.push(...rangeOver(node).getClientRects());
      }
    }
  };
  visit(element);
  return boxes;
}

/** @type {(a: DOMRect, b: DOMRect) => DOMRect} */
function union(a, b) {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  const [right, bottom] = [Math.max(a.right, b.right), Math.max(a.bottom, b.bottom)];
  return new DOMRect(left, top, right - left, bottom - top);
}

/**
 * The box of all the words. A phrase that wraps from the end of one line to the start of the
 * next has no words there, so its longest piece stands for it.
 * @param {DOMRect[]} boxes
 */
function boxOfWords(boxes) {
  const all = boxes.reduce(union);
  const [x, y] = [all.left + all.width / 2, all.top + all.height / 2];
  const isAtWords = boxes.some((box) => {
    const gap = Math.hypot(
      Math.max(box.left - x, 0, x - box.right),
      Math.max(box.top - y, 0, y - box.bottom),
    );
    return gap <= Math.min(box.width, box.height);
  });
  const largest = boxes.reduce((a, b) => (b.width * b.height > a.width * a.height ? b : a));
  return isAtWords ? all : largest;
}

/**
 * Where a body's forces act from, and the size of its words, as shares of its width and height.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {string} wanted its data-origin
 * @returns {number[] | null} null for the centre of the box
 */
export function findOrigin(element, box, wanted) {
  if (wanted === "box" || (!element.firstChild && !shadowOf(element))) return null;
  const style = getComputedStyle(element);
  if (!box.width || !box.height || (wanted !== "words" && paintsBox(style))) return null;
  const cut = style.overflowX !== "visible";
  const boxes = textBoxes(element)
    .map((text) => (cut ? intersection(text, box) : text))
    .filter(({ width, height }) => width > 0 && height > 0);
  if (!boxes.length) return null;
  const { left, top, width, height } = boxOfWords(boxes);
  const [x, y] = [left + width / 2 - box.left, top + height / 2 - box.top];
  return [x / box.width, y / box.height, width / box.width, height / box.height];
}
