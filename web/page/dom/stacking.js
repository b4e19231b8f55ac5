// The order in which a browser paints elements, and whether a new stacking context would change it.

import { overlaps } from "./geometry.js";
import { parentOf } from "./tree.js";

/** The level of what is not positioned: above a z-index of -1, and below one of 0. */
export const IN_FLOW = -0.5;

const EFFECTS = [
  "transform",
  "translate",
  "rotate",
  "scale",
  "perspective",
  "filter",
  "backdrop-filter",
  "clip-path",
  "mask-image",
];
const MOST_ELEMENTS = 4000;

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {number | undefined} its z-index, if it has one that applies
 */
function zIndexOf(element, { zIndex, position }) {
  if (zIndex === "auto") return undefined;
  return position !== "static" || isItem(element) ? Number(zIndex) : undefined;
}

/** @param {Element} element */
export function isStackingContext(element, style = getComputedStyle(element)) {
  return (
    zIndexOf(element, style) !== undefined ||
    /fixed|sticky/.test(style.position) ||
    style.opacity !== "1" ||
    style.isolation === "isolate" ||
    /paint|layout|strict|content/.test(style.contain) ||
    EFFECTS.some((name) => (style.getPropertyValue(name) || "none") !== "none")
  );
}

/** @param {Element} element whether its background and its content are painted in one go */
export function isAtomic(element) {
  const { display, float } = getComputedStyle(element);
  return display.startsWith("inline") || float !== "none" || isItem(element);
}

/** @param {Element} element */
const isItem = (element) =>
  /flex|grid/.test(getComputedStyle(parentOf(element) ?? element).display);

/**
 * Among siblings, a higher level is painted later.
 * @param {Element} element
 */
export function levelOf(element, style = getComputedStyle(element)) {
  const lifted = () => style.position !== "static" || isStackingContext(element, style);
  return zIndexOf(element, style) ?? (lifted() ? 0 : IN_FLOW);
}

/**
 * Whether an element is a menu, a tooltip or the like, which may be drawn outside its parent.
 * @param {Element} element
 */
export function mayEscape(element) {
  const { position, zIndex } = getComputedStyle(element);
  return position === "fixed" || position === "absolute" || zIndex !== "auto";
}

/**
 * A stacking context would trap the z-index of a menu inside it, even one that is closed now.
 * @param {Element} host
 */
function wouldTrapChildren(host) {
  const inside = host.querySelectorAll(":not(canvas[data-pyfield], svg *)");
  if (inside.length > MOST_ELEMENTS) return true;
  return [...inside].some((element) => {
    const style = getComputedStyle(element);
    if (style.mixBlendMode !== "normal" || style.position === "fixed") return true;
    return Boolean(zIndexOf(element, style));
  });
}

/**
 * A stacking context is painted after all that is not positioned, and after earlier elements
 * without a z-index. It would cover any of those that lie over the host, or may come to.
 * @param {Element} host
 */
function wouldCoverOthers(host) {
  const box = host.getBoundingClientRect();
  // Boxes that only touch can overlap by a rounding error.
  const inner = new DOMRect(box.x + 1, box.y + 1, box.width - 2, box.height - 2);
  let [left, earlier] = [MOST_ELEMENTS, true];

  /** @type {(element: Element) => boolean} */
  const isCovered = (element) => {
    if (element === host) earlier = false;
    if (element === host || element.matches("canvas[data-pyfield]")) return false;
    if (!element.contains(host)) {
      if (left-- <= 0) return earlier;
      const style = getComputedStyle(element);
      if (zIndexOf(element, style) || (!earlier && style.position !== "static")) return false;
      if (/fixed|sticky/.test(style.position)) return true;
      const own = element.getBoundingClientRect();
      if (overlaps(own, inner) || (style.position === "absolute" && !own.height)) return true;
      if (element.localName === "svg" || (!earlier && own.top > box.bottom + innerHeight)) {
        return false;
      }
    }
    return [...element.children].some(isCovered);
  };
  const root = /** @type {Document | ShadowRoot} */ (host.getRootNode());
  return [...(root instanceof Document ? root.body : root).children].some(isCovered);
}

/** @param {Element} parent whether it can be positioned without moving anything inside it */
export function canAnchor(parent) {
  /** @param {Element} child */
  const wouldMove = (child) =>
    child instanceof HTMLElement &&
    getComputedStyle(child).position === "absolute" &&
    child.offsetParent !== null &&
    !parent.contains(child.offsetParent);
  if (getComputedStyle(parent).position !== "static") return false;
  return ![...parent.querySelectorAll("*")].slice(0, MOST_ELEMENTS / 2).some(wouldMove);
}

/**
 * Whether the page would look the same if this element were a stacking context.
 * @param {Element} host
 * @param {boolean} positioned whether the author has positioned it
 */
export function canIsolate(host, positioned) {
  return !wouldTrapChildren(host) && (positioned || !wouldCoverOthers(host));
}
