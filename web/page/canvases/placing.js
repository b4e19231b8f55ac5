// Finds a canvas its place between a background and the content. It leaves the author's tree, the
// layout and the painting order as they were. Each function says whether it found one.

import { isShown } from "../dom/geometry.js";
import { isReactDocument } from "../dom/hydration.js";
import { canHold } from "../dom/shadow.js";
import {
  canAnchor,
  canIsolate,
  IN_FLOW,
  isAtomic,
  isStackingContext,
  levelOf,
} from "../dom/stacking.js";
import { childrenOf, parentOf } from "../dom/tree.js";
import { hasBackground, hidesParticles } from "../observe/backgrounds.js";

/**
 * @import { Canvas } from "./canvas.js"
 * @import { Backdrop, Cover } from "./find-backdrops.js"
 */

const BLOCKS = /^(block|flow-root|inline-block|list-item|table-cell)$/;
// Nothing outside these can be painted over them.
const OUTERMOST = "dialog, [popover], :modal, html";
const DEEPEST = 3;
const MOST_CHILDREN = 12;
const MOST_BLOCKS = 300;
// WebKit paints a canvas after the text around it, and a page has no way to test for that.
const IS_WEBKIT = navigator.vendor.startsWith("Apple");

/** @param {number} level */
const positioned = (level, position = "absolute") => ({
  position,
  "z-index": String(Math.ceil(level)),
});

/** @param {Node} node whether a canvas inside it is painted as it would be beside it */
function isClear(node) {
  if (!(node instanceof HTMLElement) || !isShown(node)) return false;
  const style = getComputedStyle(node);
  return style.overflow === "visible" && !isStackingContext(node, style);
}

/**
 * An element if it takes a shadow root, and then those inside it that can stand in for it.
 * @type {(element: Node, depth?: number) => Generator<HTMLElement>}
 */
function* holdersIn(element, depth = 0) {
  if (!(element instanceof HTMLElement) || element.isContentEditable) return;
  if (canHold(element)) yield element;
  for (const child of depth < DEEPEST ? [...childrenOf(element)].slice(0, MOST_CHILDREN) : []) {
    if (isClear(child)) yield* holdersIn(child, depth + 1);
  }
}

/** @type {(canvas: Canvas, host: Element, level: number, anchored?: boolean) => boolean} */
function inside(canvas, host, level, anchored) {
  const [holder] = holdersIn(host);
  if (!holder) return false;
  canvas.insert(holder, positioned(level), { holds: () => holder === host || isClear(holder) });
  canvas.isolate(host, anchored);
  return true;
}

/**
 * A float, or a first flex item, is painted after the backgrounds of blocks and before their
 * text, with no stacking context. Negative margins keep it from taking any room.
 * @type {(canvas: Canvas, holders: Iterable<HTMLElement>) => boolean}
 */
function inFlow(canvas, holders) {
  for (const parent of holders) {
    const { display, justifyContent, columnGap, rowGap, columnCount } = getComputedStyle(parent);
    const isFlex = display.endsWith("flex") && !justifyContent.startsWith("space-");
    if (!isFlex && !(BLOCKS.test(display) && columnCount === "auto")) continue;
    const gaps = [columnGap, rowGap].map((gap) => (isFlex && parseFloat(gap)) || 0);
    const watched = [parent, parent.firstElementChild, parent.lastElementChild];
    const layout = () => JSON.stringify(watched.map((each) => each?.getBoundingClientRect()));
    const before = layout();
    const margin = `0px ${-gaps[0]}px ${-gaps[1]}px 0px`;
    const styles = { float: "left", flex: "none", order: "-9999", margin };
    canvas.insert(parent, styles, { first: true, gaps, inFront: IS_WEBKIT });
    if (layout() === before) return true;
    canvas.remove();
  }
  return false;
}

/**
 * For an element with no room inside, such as a list of plain rows: in the nearest one around it.
 * @type {(canvas: Canvas, element: HTMLElement, level: number) => boolean}
 */
function around(canvas, element, level) {
  if (element.matches(OUTERMOST)) {
    canvas.insert(element, positioned(level));
    canvas.isolate(element);
    return true;
  }
  let [parent, own] = [element, IN_FLOW];
  let [isPaintedWhole, isFilled] = [false, false];
  do {
    isFilled ||= hasBackground(parent);
    isPaintedWhole ||= isFilled && isAtomic(parent);
    if (own === IN_FLOW || isStackingContext(parent)) own = levelOf(parent);
    parent = /** @type {HTMLElement} */ (parentOf(parent));
  } while (!(parent instanceof HTMLElement && (canHold(parent) || parent.matches(OUTERMOST))));
  const hasRoom = own === IN_FLOW && level < 0 && !isPaintedWhole && canHold(parent);
  if (hasRoom && inFlow(canvas, [parent])) return true;
  const position = getComputedStyle(element).position === "fixed" ? "fixed" : undefined;
  const holds = () => parent.contains(element) || element.getRootNode() !== parent.getRootNode();
  return canvas.insert(parent, positioned(own, position), { inFront: level < 0, holds });
}

/**
 * At the level of a photo or a tint, and after it.
 * @type {(canvas: Canvas, host: HTMLElement, cover: Cover) => boolean}
 */
function overCover(canvas, host, { element, level, content, contentLevel }) {
  // Nothing can follow ::after, so the canvas goes one level up if the content leaves room.
  const own = Math.ceil(!element && level >= 0 && level < contentLevel ? level + 1 : level);
  const isFixed = element && getComputedStyle(element).position === "fixed";
  const [holder] = canHold(host) ? [host] : isClear(content) ? holdersIn(content) : [];
  // A shadow root has room before and after all the children, and none between two of them.
  if (holder && (level < contentLevel || !element) && (holder === host || own < contentLevel)) {
    const styles = positioned(own, isFixed ? "fixed" : undefined);
    canvas.insert(holder, styles, { first: own === contentLevel });
    // Safari paints the content under the canvas too, unless a cover behind both has its own layer.
    if (IS_WEBKIT && element && level < IN_FLOW) canvas.isolate(element);
    return true;
  }
  // At the back of the first content after the cover, it is painted at the same point.
  let next = element?.nextElementSibling;
  while (next && next !== content && !(canHold(next) && isClear(next) && levelOf(next) === level)) {
    next = next.nextElementSibling;
  }
  const first = next ?? content;
  const isIsolable = isStackingContext(first) || canIsolate(first, contentLevel !== IN_FLOW);
  return (isIsolable && inside(canvas, first, -1)) || inFlow(canvas, holdersIn(content));
}

/** @type {(canvas: Canvas, backdrop: Backdrop) => boolean} */
export function placeOnBackdrop(canvas, { host, cover }) {
  canvas.remove();
  if (cover) return overCover(canvas, host, cover);
  const { position, zIndex } = getComputedStyle(host);
  const [isPositioned, anchored] = [position !== "static", zIndex === "auto" && canAnchor(host)];
  // One that is only fading or sliding in will not stay a stacking context.
  const stacks = isStackingContext(host) && (zIndex !== "auto" || !host.getAnimations().length);
  const isHarmless = () => canIsolate(host, isPositioned);
  const mayIsolate = stacks || ((isPositioned || anchored) && isHarmless());
  if (mayIsolate && inside(canvas, host, -1, anchored)) {
    if (!stacks) canvas.place.isHarmless = isHarmless;
    return true;
  }
  if (inFlow(canvas, holdersIn(host))) return true;
  // Content that is lifted itself is painted after a canvas that comes first.
  if (canHold(host)) return canvas.insert(host, positioned(0), { first: true, inFront: true });
  return around(canvas, host, -1);
}

/** @type {(canvas: Canvas, container: HTMLElement, level: number) => boolean} */
export function placeInContainer(canvas, container, level) {
  canvas.remove();
  if (!container.isConnected || !(canHold(container) || container.getClientRects().length)) {
    return false;
  }
  return inside(canvas, container, level, canAnchor(container)) || around(canvas, container, level);
}

/** @type {(canvas: Canvas, level: number) => void} fixed, and after <body> if it can be */
export function placeOnPage(canvas, level) {
  const { documentElement: html, body } = document;
  // <body> paints over the canvas only if <html> has a background too.
  const isHidden = level === -1 && body && hasBackground(html) && hasBackground(body);
  const parent = isHidden || (body && isReactDocument()) ? body : html;
  if (!canvas.isPlaced || canvas.parent !== parent) {
    canvas.insert(parent, positioned(level, "fixed"));
    if (isHidden) canvas.isolate(body);
  }
  // Viewport units shrink under a CSS zoom.
  const zooms = [...new Set([html, parent])].map(
    (each) => Number(getComputedStyle(each).zoom) || 1,
  );
  canvas.style({ zoom: String(1 / zooms[0] / (zooms[1] ?? 1)) });
}

/**
 * The boxes that are painted before a canvas though they should hide it.
 * @type {(canvas: Canvas, host: Element, body?: Element) => Element[]}
 */
export function blocksUnder({ place: { gaps, inFront } }, host, body) {
  if (!gaps && !inFront) return [];
  const after = gaps && host.nextElementSibling;
  const candidates = [host, after].flatMap((element) =>
    [...(element?.querySelectorAll("*") ?? [])].slice(0, MOST_BLOCKS),
  );
  return [...candidates, ...(after ? [after] : [])].filter((element) => {
    const style = getComputedStyle(element);
    const isPicture = element.matches("img, video");
    if (!inFront && (isPicture || style.display.startsWith("inline"))) return false;
    if (!isPicture && !hidesParticles(style)) return false;
    const isOwn = !body || element === body || !element.contains(body);
    return isOwn && (!gaps || levelOf(element, style) === IN_FLOW);
  });
}
