// Puts a canvas between a backdrop and its content, and leaves the page's painting order alone.

import { canIsolate, IN_FLOW, isStackingContext, levelOf } from "../dom/stacking.js";
import { adoptRules, removeCopiedCanvases, resetStyles, setStyles } from "./canvas.js";
import { trySeat, wouldCaptureChildren } from "./seat.js";

/**
 * @import { Backdrop, Cover } from "./find-backdrops.js"
 *
 * @typedef {object} Seat
 * @property {[number, number]} [gaps] set for a canvas in the flow: the gaps that its margins undo
 * @property {boolean} [inFront] it is painted over the content that is not positioned
 * @property {() => boolean} [isHarmless] set if the host is a stacking context only for the canvas
 */

const BLOCKS = /^(block|flow-root|inline-block|list-item|table-cell)$/;
const DEEPEST = 3;
// WebKit paints a canvas after the text around it, and a page has no way to test for that.
const IS_WEBKIT = navigator.vendor.startsWith("Apple");

/** @type {(canvas: HTMLCanvasElement, marks: string, styles: Record<string, string>) => void} */
function prepare(canvas, marks, styles) {
  canvas.remove();
  canvas.dataset.pyfield = marks;
  resetStyles(canvas);
  // Unless it has a layer from the start, Safari paints it over its parent's content.
  const layer = styles.position ? "transform" : "auto";
  setStyles(canvas, { width: "0px", height: "0px", "will-change": layer, ...styles });
}

/** @type {(canvas: HTMLCanvasElement, parent: Element, places?: (Node | null)[]) => boolean} */
function sit(canvas, parent, places) {
  removeCopiedCanvases(parent);
  adoptRules(parent.getRootNode());
  // A web component may have no slot for it.
  return trySeat(canvas, parent, places) && canvas.getClientRects().length > 0;
}

/**
 * An element, its first child and so on down: the first that can take the canvas is seated.
 * @template Result
 * @param {Element | undefined} element
 * @param {(parent: Element) => Result | undefined} attempt
 */
function descend(element, attempt) {
  for (let depth = 0; element && depth <= DEEPEST; depth++) {
    const result = attempt(element);
    if (result) return result;
    element = [...element.children].find(
      (child) =>
        child instanceof HTMLElement &&
        child.offsetHeight > 0 &&
        !child.matches("canvas, img, video, iframe, button, input, select, textarea"),
    );
    const style = element && getComputedStyle(element);
    if (style?.overflow !== "visible" || (element && isStackingContext(element, style))) break;
  }
  return undefined;
}

/**
 * In a stacking context, a z-index of -1 is just above the background.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} host
 * @param {boolean} anchored
 */
function inStackingContext(canvas, host, anchored) {
  const styles = { position: "absolute", left: "0px", top: "0px", "z-index": "-1" };
  prepare(canvas, anchored ? "isolated anchored" : "isolated", styles);
  return sit(canvas, host);
}

/**
 * A float, or a first flex item, is painted after the backgrounds of blocks and before their
 * text, with no stacking context. Negative margins keep it from taking any room.
 * @param {HTMLCanvasElement} canvas
 * @param {Element} parent
 * @returns {Seat | undefined}
 */
function inFlow(canvas, parent) {
  const { display, justifyContent, columnGap, rowGap, columnCount } = getComputedStyle(parent);
  const isFlex = display.endsWith("flex") && !justifyContent.startsWith("space-");
  if (!isFlex && !(BLOCKS.test(display) && columnCount === "auto")) return undefined;
  /** @param {string} gap */
  const undone = (gap) => (isFlex && parseFloat(gap)) || 0;
  const [across, down] = [undone(columnGap), undone(rowGap)];
  const margin = `0px ${-across}px ${-down}px 0px`;
  prepare(canvas, "", { float: "left", flex: "none", order: "-9999", margin });
  return sit(canvas, parent) ? { gaps: [across, down], inFront: IS_WEBKIT } : undefined;
}

/**
 * At the level of a photo or a tint, and after it.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} host
 * @param {Cover} cover
 * @returns {Seat | undefined}
 */
function overCover(canvas, host, { element, level, content, contentLevel }) {
  if (level === IN_FLOW && contentLevel === IN_FLOW) {
    return descend(content, (parent) => inFlow(canvas, parent));
  }
  // Nothing can follow ::after, so the canvas goes one level up if the content leaves room.
  const zIndex = Math.ceil(!element && level >= 0 && level < contentLevel ? level + 1 : level);
  const isFixed = element && getComputedStyle(element).position === "fixed";
  const position = isFixed ? "fixed" : "absolute";
  // Safari paints the content under the canvas too, unless a cover behind both has its own layer.
  const marks = IS_WEBKIT && element && level < IN_FLOW ? "layered" : "";
  prepare(canvas, marks, { position, left: "0px", top: "0px", "z-index": String(zIndex) });
  const places = [element ? element.nextSibling : host.firstChild, content];
  const useful = zIndex < contentLevel ? [places[0], null] : places;
  if (
    sit(
      canvas,
      host,
      useful.filter((next) => !next || next.parentNode === host),
    )
  )
    return {};
  // As the first thing in the content, it is painted at the same point.
  prepare(canvas, "", { position, left: "0px", top: "0px", "z-index": "-1" });
  if (isStackingContext(content) && sit(canvas, content)) return {};
  return descend(content, (parent) => inFlow(canvas, parent));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Backdrop} backdrop
 * @returns {Seat | undefined} nothing if every place would change the page
 */
export function seatOnBackdrop(canvas, { host, cover }) {
  canvas.remove();
  if (cover) return overCover(canvas, host, cover);

  const { position, zIndex } = getComputedStyle(host);
  const positioned = position !== "static";
  // One that is only fading or sliding in will not stay a stacking context.
  const stacks = isStackingContext(host) && (zIndex !== "auto" || !host.getAnimations().length);
  const anchored = !positioned && zIndex === "auto" && !wouldCaptureChildren(host);
  if (stacks) {
    if (inStackingContext(canvas, host, anchored)) return {};
    const inside = descend(host, (parent) => {
      prepare(canvas, "", { position: "absolute", left: "0px", top: "0px", "z-index": "-1" });
      return sit(canvas, parent) ? {} : undefined;
    });
    if (inside) return inside;
  }
  const isHarmless = () => canIsolate(host, positioned);
  if (!stacks && (positioned || anchored) && isHarmless()) {
    if (inStackingContext(canvas, host, anchored)) return { isHarmless };
  }

  const parent = host.parentElement;
  const beside =
    parent && levelOf(host) === IN_FLOW && BLOCKS.test(getComputedStyle(parent).display);
  const seat =
    inFlow(canvas, host) ??
    (beside ? inFlow(canvas, parent) : undefined) ??
    descend(host, (inner) => inFlow(canvas, inner));
  if (seat) return seat;
  // What is left is content that is lifted itself, and so is painted after an earlier sibling.
  prepare(canvas, "", { position: "absolute", left: "0px", top: "0px" });
  return sit(canvas, host, [host.firstChild]) ? { inFront: true } : undefined;
}
