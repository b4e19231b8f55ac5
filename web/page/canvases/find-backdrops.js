// Finds backdrops: the backgrounds, under a body or a scenery, that would hide the main canvas.

import { clientRectOf, isShown, overlaps, SEARCH_MARGIN } from "../dom/geometry.js";
import { IN_FLOW, isStackingContext, levelOf } from "../dom/stacking.js";
import { childrenOf, parentOf, precedes } from "../dom/tree.js";
import {
  areDense,
  hidesParticles,
  LEAST_ALPHA,
  layersOf,
  PICTURE,
} from "../observe/backgrounds.js";

/**
 * @import { Rgba } from "../observe/colors.js"
 *
 * @typedef {object} Backdrop
 * @property {Element} element what paints it: the host, or a picture or a tint inside the host
 * @property {HTMLElement} host the ancestor of the body that holds it
 * @property {Element} body
 * @property {boolean} [isNearest] the body sits directly on it
 * @property {Cover} [cover] set unless it is the host's own background
 *
 * @typedef {object} Cover something that lies between the host's background and the body
 * @property {Element} [element] absent for ::before and ::after
 * @property {number} level its place in the painting order
 * @property {Element} content the host's child that holds the body
 * @property {number} contentLevel
 * @property {Rgba[]} layers what it and the covers under it paint, the top one first
 */

const PICTURES = "img, video, canvas:not([data-pyfield]), iframe";
const NO_HOSTS = "button, select, table, thead, tbody, tfoot, tr";
// A badge or a chip is too small to show a cloud in.
const LEAST_SIDE = 40;
// Around a backdrop narrower than this, the cloud is drawn on the next one too.
const CLOUD_SIZE = 560;
// A body this large would hide its own cloud.
const LARGE_BODY = 300;
const SIBLINGS_AT_EACH_END = 6;
const MOST_INSIDE_A_COVER = 40;
// What is smaller is a card or a bar, which a scenery passes behind.
const SECTION = { shareOfWidth: 0.45, height: 100 };
const MOST_SECTIONS = 60;

/** @param {Rgba[]} layers @param {CSSStyleDeclaration} style @returns {Rgba[]} */
function faded(layers, { opacity }) {
  const share = Number(opacity);
  return layers
    .filter((color) => (color === PICTURE ? share >= LEAST_ALPHA : color[3] > 0))
    .map((color) => (color === PICTURE ? color : [color[0], color[1], color[2], color[3] * share]));
}

/** @type {(element: Element, x: number, y: number) => boolean} */
function liesAt(element, x, y) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** @type {(element: Element, x: number, y: number) => Rgba[]} */
function layersAt(element, x, y) {
  if (!liesAt(element, x, y)) return [];
  const inside = [...element.querySelectorAll("*")].slice(0, MOST_INSIDE_A_COVER);
  const layers = [element, ...inside].reverse().flatMap((each) => {
    if (!liesAt(each, x, y) || !isShown(each)) return [];
    const style = getComputedStyle(each);
    const own = each.matches(PICTURES) ? [PICTURE] : layersOf(style);
    return each === element ? own : faded(own, style);
  });
  return faded(layers, getComputedStyle(element));
}

/** @type {(element: Element, host: Element) => boolean} */
const spans = (element, host) =>
  element.clientWidth >= host.clientWidth && element.clientHeight >= host.clientHeight;

/**
 * The topmost photo, video or tint that a host has put under the body, if they hide particles.
 * @param {Element} host
 * @param {Element} content
 * @param {number} contentLevel
 * @param {DOMRect} box the body's
 * @param {boolean} isRoot whether the host's own background is behind the main canvas
 * @returns {Cover | undefined}
 */
function findCover(host, content, contentLevel, box, isRoot) {
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const hostHides = !isRoot && hidesParticles(getComputedStyle(host));
  /** @type {{ element?: Element, level: number, layers: Rgba[] }[]} */
  const covers = [];
  /** @type {(layers: Rgba[], level: number, earlier: boolean, element?: Element) => void} */
  const consider = (layers, level, earlier, element) => {
    if (!layers.length || level > contentLevel || (level === contentLevel && !earlier)) return;
    // A negative z-index goes behind the background of a host that is no stacking context.
    if (level < IN_FLOW && hostHides && !isStackingContext(host)) return;
    covers.unshift({ element, level, layers });
  };
  /** @param {"::before" | "::after"} name */
  const considerPseudo = (name) => {
    const style = getComputedStyle(host, name);
    if (style.content === "none" || !/absolute|fixed/.test(style.position)) return;
    const isLarge = parseFloat(style.height) >= box.height && parseFloat(style.width) >= LEAST_SIDE;
    const layers = isLarge ? faded(layersOf(style), style) : [];
    consider(layers, Number(style.zIndex) || 0, name === "::before");
  };

  considerPseudo("::before");
  const { children } = host;
  for (let index = 0; index < children.length; index++) {
    if (index === SIBLINGS_AT_EACH_END) {
      index = Math.max(index, children.length - SIBLINGS_AT_EACH_END);
    }
    const child = children[index];
    if (child === content || child.hasAttribute("data-pyfield")) continue;
    const layers = layersAt(child, x, y);
    if (layers.length) consider(layers, levelOf(child), precedes(child, content), child);
  }
  considerPseudo("::after");
  const [top] = covers.sort((a, b) => b.level - a.level);
  const layers = covers.flatMap((cover) => cover.layers);
  // A faint shape, unlike a tint, may be much smaller than the background that it lies on.
  const isTint = hostHides && (!top?.element || spans(top.element, host));
  return top && (isTint || areDense(layers))
    ? { ...top, layers, content, contentLevel }
    : undefined;
}

/** @param {Element} element @returns {element is HTMLElement} */
export function canHost(element) {
  if (!(element instanceof HTMLElement) || element.isContentEditable) return false;
  if (element.matches(`${NO_HOSTS}, ${PICTURES}, textarea, input`)) return false;
  return Math.min(element.clientWidth, element.clientHeight) >= LEAST_SIDE;
}

/**
 * @param {Element} body
 * @param {Element | null} container the field's, whose own background is behind its main canvas
 * @param {number} [large] from this size on, the body's own background counts
 * @returns {Backdrop[]} the nearest first
 */
export function findBackdrops(body, container, large = LARGE_BODY) {
  const root = container ?? document.body;
  const box = body.getBoundingClientRect();
  /** @type {Backdrop[]} */
  const found = [];
  /** @param {Backdrop} backdrop @returns {boolean} whether the whole cloud fits on it */
  const add = (backdrop) => {
    found.push({ ...backdrop, isNearest: !found.length });
    const { width, height } = backdrop.element.getBoundingClientRect();
    return width >= Math.min(CLOUD_SIZE, root.clientWidth) && height >= CLOUD_SIZE / 4;
  };

  const isLarge = Math.min(box.width, box.height) >= large;
  if (isLarge && body !== root && canHost(body) && hidesParticles(getComputedStyle(body))) {
    if (add({ element: body, host: body, body })) return found;
  }
  let [content, level] = [body, levelOf(body)];
  for (let host = parentOf(body); host && content !== root; host = parentOf(host)) {
    const style = getComputedStyle(host);
    if (canHost(host) || host === document.body) {
      const held = { host: /** @type {HTMLElement} */ (host), body };
      const cover = findCover(host, content, level, box, host === root);
      if (cover && add({ ...held, element: cover.element ?? host, cover })) break;
      const isOwn = host !== root && found.at(-1)?.element !== host && hidesParticles(style);
      if (isOwn && add({ ...held, element: host })) break;
    }
    if (level === IN_FLOW || isStackingContext(host, style)) level = levelOf(host, style);
    content = host;
  }
  return found;
}

/**
 * The backdrops of the sections around a field's view.
 * @type {(container: Element | null, frame: import("../ports.js").Frame) => Backdrop[]}
 */
export function findSections(container, frame) {
  const [area, { width }] = [clientRectOf(frame, SEARCH_MARGIN), clientRectOf(frame)];
  /** @param {DOMRect} box */
  const isWide = (box) => box.width >= SECTION.shareOfWidth * width && overlaps(box, area);
  /** @param {DOMRect} box */
  const isSection = (box) => isWide(box) && box.height >= SECTION.height;
  /** @type {Element[]} */
  const sections = [container ?? document.body];
  const found = [];
  for (const section of sections) {
    const children = [...childrenOf(section)].filter((child) => child instanceof HTMLElement);
    // A section's first words are taken for a body, which finds what lies under them.
    const words = [section.querySelector("h1, h2, h3, p"), ...children].find(
      (each) => each?.clientHeight && each.textContent?.trim(),
    );
    if (words) found.push(...findBackdrops(words, container, Infinity));
    found.push(
      ...findBackdrops(section, container, 0).filter(({ element }) => element === section),
    );
    for (const child of children) {
      const box = child.getBoundingClientRect();
      // A wrapper of floats or of positioned layers has no height of its own.
      const isWrapper =
        !box.height && child.firstElementChild && getComputedStyle(child).display !== "none";
      if ((isSection(box) || isWrapper) && sections.length < MOST_SECTIONS) sections.push(child);
    }
  }
  return found.filter(({ element }) => isSection(element.getBoundingClientRect()));
}
