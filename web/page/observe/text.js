// Finds the running text over a field, behind which particles are dimmed.

import { intersection, isShown, overlaps, rangeOver } from "../dom/geometry.js";
import { childrenOf, shadowOf } from "../dom/tree.js";
import { selectorFor } from "./markup.js";
import { BODY } from "./roles.js";

/**
 * Neighbouring text and inline elements, or a whole element if there is no `first`.
 * @typedef {{ element: Element, first?: Node, last?: Node, scroller?: Element }} Passage
 */

const INLINE =
  "a, abbr, b, bdi, br, cite, code, del, dfn, em, font, i, ins, kbd, mark, q, rt, ruby, s, samp, " +
  "small, span, strong, sub, sup, time, u, var, wbr";
const PROSE = "p, li, dd, dt, td, th, blockquote, label, legend, figcaption, caption, summary";
const WHOLE = "pre, textarea, select, input:not([type=button], [type=submit], [type=range])";
const SKIPPED = "h1, h2, h3, h4, h5, h6, [role=heading], svg, canvas, script, style, head";

// Shorter or larger text is a label or a title, which is where a cloud is meant to be seen.
const SENTENCE_LENGTH = 30;
const PARAGRAPH_LENGTH = 80;
const TITLE_PX = 24;

const MOST_ELEMENTS = 2500;
const MOST_PASSAGES = 400;
const LONG_LIST = 200;

/** @param {Node} node */
function isInline(node) {
  if (!(node instanceof Element)) return true;
  if (!node.matches(INLINE) || shadowOf(node) || node.querySelector(`:not(${INLINE})`))
    return false;
  // A span that is positioned, or an item of a flex box, stands apart from its neighbours.
  return /^(inline|ruby)$/.test(getComputedStyle(node).display);
}

/** @type {(element: Element, nodes: Node[]) => boolean} */
function isRunningText(element, nodes) {
  const texts = nodes.map((node) => (node instanceof Comment ? "" : node.textContent));
  const { length } = texts.join("").replace(/\s+/g, " ").trim();
  if (!length || (length < SENTENCE_LENGTH && !element.closest(PROSE))) return false;
  // Dimming would hide a spoiler's specks.
  const spoiler = selectorFor(["spoiler"]);
  if (element.closest(spoiler) || element.querySelector(spoiler)) return false;
  if (length >= PARAGRAPH_LENGTH) return true;
  const bodies = selectorFor(BODY);
  const label = element.closest(bodies)?.textContent?.trim();
  if (label !== undefined && label.length < PARAGRAPH_LENGTH) return false;
  const holdsBody = nodes.some((node) => node instanceof Element && node.matches(bodies));
  if (holdsBody && length < SENTENCE_LENGTH) return false;
  if (length >= SENTENCE_LENGTH && element.closest(PROSE)) return true;
  return parseFloat(getComputedStyle(element).fontSize) < TITLE_PX;
}

/**
 * Of a long list, only the part near the area is looked at. Its items run down the page.
 * @param {Element} element
 * @param {DOMRect} area
 */
function childrenNear(element, area) {
  const { children } = element;
  if (children.length <= LONG_LIST || shadowOf(element)) return childrenOf(element);
  let [low, high] = [0, children.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const box = children[middle].getBoundingClientRect();
    if (box.height && box.bottom < area.top) low = middle + 1;
    else high = middle;
  }
  const nodes = [];
  /** @type {Node | null} */
  let node = children[Math.max(0, low - 1)];
  for (; node && nodes.length < 2 * LONG_LIST; node = node.nextSibling) nodes.push(node);
  return nodes;
}

/**
 * Walks down only into what reaches the area, so a long page costs as little as a short one.
 * @param {Element} root
 * @param {DOMRect} area in client coordinates
 * @param {(element: Element) => boolean} isFar whether it is known to be outside the area
 */
export function findPassages(root, area, isFar) {
  /** @type {Passage[]} */
  const passages = [];
  let left = MOST_ELEMENTS;

  /** @type {(element: Element, scroller?: Element) => void} */
  function visit(element, scroller) {
    if (left-- <= 0 || passages.length >= MOST_PASSAGES || element.matches(SKIPPED)) return;
    if (isFar(element)) return;
    const box = element.getBoundingClientRect();
    const overflows = element.scrollHeight > element.clientHeight + 1;
    const clips =
      overflows && element !== root && getComputedStyle(element).overflowY !== "visible";
    if (overflows && !clips) box.height = Math.max(box.height, element.scrollHeight);
    // An element without a box may still have children that are drawn.
    if (box.height ? !overlaps(box, area) : getComputedStyle(element).display === "none") return;
    if (element.matches(WHOLE)) {
      if (isShown(element)) passages.push({ element, scroller });
      return;
    }
    if (clips) scroller = element;

    /** @type {Node[]} */
    let run = [];
    const endRun = () => {
      if (run.length && isRunningText(element, run) && (!box.height || isShown(element))) {
        passages.push({ element, first: run[0], last: run.at(-1), scroller });
      }
      run = [];
    };
    for (const node of childrenNear(element, area)) {
      if (isInline(node)) {
        run.push(node);
      } else {
        endRun();
        visit(/** @type {Element} */ (node), scroller);
      }
    }
    endRun();
  }

  visit(root);
  return passages;
}

/** @param {Passage} passage @returns {DOMRect} where it is now, in client coordinates */
export function measurePassage({ element, first, last, scroller }) {
  const isRun = first?.parentNode && last?.parentNode;
  const box = (isRun ? rangeOver(first, last) : element).getBoundingClientRect();
  return scroller ? intersection(box, scroller.getBoundingClientRect()) : box;
}
