// Where an element is drawn, and whether it is drawn at all.

import { parentOf } from "./tree.js";

/**
 * @import { Rect } from "../protocol.js"
 * @import { Frame } from "../ports.js"
 * @typedef {{ position: string, contains: boolean, x: boolean, y: boolean, box: DOMRect }} Clip
 */

const SHOWN = {
  visibilityProperty: true,
  opacityProperty: true,
  checkVisibilityCSS: true,
  checkOpacity: true,
};
const MOST_LINES = 64;
/** Things are looked for this far around a field, so that they are known before they scroll in. */
export const SEARCH_MARGIN = 600;

/** @param {number} value */
export const round = (value) => Math.round(value * 100) / 100;

/** @param {Element} element */
export function isShown(element) {
  if (element.checkVisibility) return element.checkVisibility(SHOWN);
  // Safari has checkVisibility from 17.4.
  if (!element.getClientRects().length) return false;
  if (getComputedStyle(element).visibility !== "visible") return false;
  for (let node = /** @type {Element | null} */ (element); node; node = parentOf(node)) {
    if (getComputedStyle(node).opacity === "0") return false;
    if (node.matches("details:not([open]) > :not(summary)")) return false;
  }
  return true;
}

/** @type {(a: DOMRect, b: DOMRect) => DOMRect} */
export function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
export const overlaps = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * How many client pixels one of an element's own pixels takes, under transforms and zoom.
 * @param {HTMLElement} element
 */
export function scaleOf(element, { width } = element.getBoundingClientRect()) {
  const { offsetWidth } = element;
  return Math.abs(width - offsetWidth) < 1 || !width || !offsetWidth ? 1 : width / offsetWidth;
}

/** @param {Element} element gives the box inside its borders and scrollbars */
export function paddingBox(element) {
  const box = element.getBoundingClientRect();
  if (!(element instanceof HTMLElement) || !element.clientWidth) return box;
  const scale = scaleOf(element, box);
  return new DOMRect(
    box.left + element.clientLeft * scale,
    box.top + element.clientTop * scale,
    box.width - (element.offsetWidth - element.clientWidth) * scale,
    box.height - (element.offsetHeight - element.clientHeight) * scale,
  );
}

/** @param {Element} scroller */
export function isScrolledToAnEnd(scroller) {
  /** @type {(offset: number, room: number) => boolean} */
  const atEnd = (offset, room) => offset !== 0 && Math.abs(offset) > room - 2;
  return (
    atEnd(scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight) ||
    atEnd(scroller.scrollLeft, scroller.scrollWidth - scroller.clientWidth)
  );
}

/**
 * A field's box in client coordinates.
 * @param {Frame} frame
 */
export function clientRectOf({ left, top, scale, width, height }, margin = 0) {
  const [across, down] = [width * scale + 2 * margin, height * scale + 2 * margin];
  return new DOMRect(left - margin, top - margin, across, down);
}

/** @param {DOMRect} box @param {Frame} frame @returns {Rect} */
export function toFieldRect(box, { left, top, scale }) {
  return [
    round((box.left - left) / scale),
    round((box.top - top) / scale),
    round(box.width / scale),
    round(box.height / scale),
  ];
}

/** @param {DOMRect} box @param {Frame} frame @returns {[number, number]} */
export function centreOf(box, frame) {
  const [x, y, width, height] = toFieldRect(box, frame);
  return [x + width / 2, y + height / 2];
}

/** @type {Range | undefined} */
let range;

/**
 * The browser updates every range on every edit of the page, so one serves all measurements.
 * @param {Node} first
 * @param {Node} [last]
 */
export function rangeOver(first, last = first) {
  range ??= new Range();
  range.setStartBefore(first);
  range.setEndAfter(last);
  return range;
}

/**
 * A click from the keyboard has no position of its own, so it is at what was pressed.
 * @param {MouseEvent} event
 * @param {unknown} pressed
 */
export function clickedAt({ detail, clientX, clientY }, pressed) {
  const byKey = detail === 0 && pressed instanceof Element;
  return byKey ? pressed.getBoundingClientRect() : new DOMRect(clientX, clientY);
}

/**
 * The line boxes of an inline element that wraps.
 * @param {Element} element
 * @param {Frame} frame
 */
export function lineRects(element, frame) {
  const lines = [...element.getClientRects()].filter((line) => line.width > 0);
  return lines.length > 1 ? lines.slice(0, MOST_LINES).map((l) => toFieldRect(l, frame)) : null;
}

/** @param {Rect} rect @param {Frame} frame @param {number} margin */
export function isWithin([x, y, width, height], frame, margin) {
  const across = x + width >= -margin && x <= frame.width + margin;
  return across && y + height >= -margin && y <= frame.height + margin;
}

/** @param {Element} element @returns {Clip} */
function clipOf(element) {
  const { position, transform, overflowX, overflowY, display } = getComputedStyle(element);
  const hasBox = display !== "inline" && display !== "contents";
  return {
    position,
    contains: position !== "static" || transform !== "none",
    x: hasBox && overflowX !== "visible",
    y: hasBox && overflowY !== "visible",
    box: element.getBoundingClientRect(),
  };
}

/**
 * Whether an ancestor's overflow cuts off all of an element. Frames learn this for free from an
 * IntersectionObserver, but a call cannot wait for one.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {Map<Element, Clip>} clips ancestors already looked at in this pass
 */
export function isClipped(element, box, clips) {
  let { position } = getComputedStyle(element);
  for (let node = parentOf(element); node && position !== "fixed"; node = parentOf(node)) {
    if (node === document.body || node === document.documentElement) break;
    const clip = clips.get(node) ?? clipOf(node);
    clips.set(node, clip);
    if (position === "absolute" && !clip.contains) continue;
    if (clip.x && (box.right < clip.box.left || box.left > clip.box.right)) return true;
    if (clip.y && (box.bottom < clip.box.top || box.top > clip.box.bottom)) return true;
    position = clip.position;
  }
  return false;
}
