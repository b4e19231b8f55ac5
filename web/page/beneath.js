// Finds the backdrops that a body sits on: backgrounds that would hide the field's own canvas.

import { toRgba } from "./colors.js";
import { isShown } from "./geometry.js";
import { IN_FLOW, isStackingContext, levelOf, precedes } from "./stacking.js";
import { parentOf } from "./tree.js";

/**
 * @typedef {object} Backdrop
 * @property {Element} element what paints it: the host, or a picture or a tint inside the host
 * @property {HTMLElement} host the ancestor of the body that holds it
 * @property {Element} body
 * @property {Cover} [cover] set unless it is the host's own background
 *
 * @typedef {object} Cover something that lies between the host's background and the body
 * @property {Element} [element] absent for ::before and ::after
 * @property {number} level its place in the painting order
 * @property {Element} content the host's child that holds the body
 * @property {number} contentLevel
 */

const PICTURES = "img, video, canvas:not([data-pyfield]), iframe";
const NO_HOSTS = "button, select, table, thead, tbody, tfoot, tr";
// Particles show well enough through a background that is fainter than this.
const LEAST_ALPHA = 0.3;
// A badge or a chip is too small to show a cloud in.
const LEAST_SIDE = 40;
// Around a backdrop narrower than this, the cloud is drawn on the next one too.
const CLOUD_SIZE = 560;
// A body this large would hide its own cloud.
const LARGE_BODY = 300;
const SIBLINGS_AT_EACH_END = 6;
const MOST_INSIDE_A_COVER = 40;

/** @param {CSSStyleDeclaration} style */
export function hidesParticles(style) {
  if (style.backgroundClip.includes("text") || Number(style.opacity) < LEAST_ALPHA) return false;
  if (style.backgroundImage !== "none" || (style.backdropFilter ?? "none") !== "none") return true;
  return (toRgba(style.backgroundColor)?.[3] ?? 0) >= LEAST_ALPHA;
}

/** @type {(element: Element, x: number, y: number) => boolean} */
function liesAt(element, x, y) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** @type {(element: Element, x: number, y: number) => boolean} */
function paintsAt(element, x, y) {
  if (!liesAt(element, x, y) || Number(getComputedStyle(element).opacity) < LEAST_ALPHA) {
    return false;
  }
  const inside = [...element.querySelectorAll("*")].slice(0, MOST_INSIDE_A_COVER);
  return [element, ...inside].some(
    (each) =>
      (each.matches(PICTURES) || hidesParticles(getComputedStyle(each))) &&
      liesAt(each, x, y) &&
      isShown(each),
  );
}

/**
 * The topmost photo, video or tint that a host has put under the body.
 * @param {Element} host
 * @param {Element} content
 * @param {number} contentLevel
 * @param {DOMRect} box the body's
 * @returns {Cover | undefined}
 */
function findCover(host, content, contentLevel, box) {
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  /** @type {Cover | undefined} */
  let top;
  /** @type {(level: number, earlier: boolean, element?: Element) => void} */
  const consider = (level, earlier, element) => {
    if (level > contentLevel || (level === contentLevel && !earlier)) return;
    // A negative z-index goes behind the background of a host that is no stacking context.
    if (level < IN_FLOW && !isStackingContext(host) && hidesParticles(getComputedStyle(host))) {
      if (host !== document.body) return;
    }
    if (!top || level >= top.level) top = { element, level, content, contentLevel };
  };
  /** @param {"::before" | "::after"} name */
  const considerPseudo = (name) => {
    const style = getComputedStyle(host, name);
    if (style.content === "none" || !/absolute|fixed/.test(style.position)) return;
    const spans = parseFloat(style.height) >= box.height && parseFloat(style.width) >= LEAST_SIDE;
    if (spans && hidesParticles(style)) consider(Number(style.zIndex) || 0, name === "::before");
  };

  considerPseudo("::before");
  const { children } = host;
  for (let index = 0; index < children.length; index++) {
    if (index === SIBLINGS_AT_EACH_END) {
      index = Math.max(index, children.length - SIBLINGS_AT_EACH_END);
    }
    const child = children[index];
    if (child === content || child.hasAttribute("data-pyfield") || !paintsAt(child, x, y)) continue;
    consider(levelOf(child), precedes(child, content), child);
  }
  considerPseudo("::after");
  return top;
}

/**
 * @param {Element} element
 * @returns {element is HTMLElement}
 */
function canHost(element) {
  if (!(element instanceof HTMLElement) || element.isContentEditable) return false;
  if (element.matches(`${NO_HOSTS}, ${PICTURES}, textarea, input`)) return false;
  return Math.min(element.clientWidth, element.clientHeight) >= LEAST_SIDE;
}

/**
 * @param {Element} body
 * @param {Element | null} container the field's, whose own background is behind its main canvas
 * @returns {Backdrop[]} the nearest first
 */
export function findBackdrops(body, container) {
  const root = container ?? document.body;
  const box = body.getBoundingClientRect();
  /** @type {Backdrop[]} */
  const found = [];
  /** @param {Backdrop} backdrop @returns {boolean} whether the whole cloud fits on it */
  const add = (backdrop) => {
    found.push(backdrop);
    const { width, height } = backdrop.element.getBoundingClientRect();
    return width >= Math.min(CLOUD_SIZE, root.clientWidth) && height >= CLOUD_SIZE / 4;
  };

  const isLarge = Math.min(box.width, box.height) >= LARGE_BODY;
  if (isLarge && body !== root && canHost(body) && hidesParticles(getComputedStyle(body))) {
    if (add({ element: body, host: body, body })) return found;
  }
  let [content, level] = [body, levelOf(body)];
  for (let host = parentOf(body); host && content !== root; host = parentOf(host)) {
    const style = getComputedStyle(host);
    if (canHost(host) || host === document.body) {
      const held = { host: /** @type {HTMLElement} */ (host), body };
      const cover = findCover(host, content, level, box);
      if (cover && add({ ...held, element: cover.element ?? host, cover })) break;
      const isOwn = host !== root && found.at(-1)?.element !== host && hidesParticles(style);
      if (isOwn && add({ ...held, element: host })) break;
    }
    if (level === IN_FLOW || isStackingContext(host, style)) level = levelOf(host, style);
    content = host;
  }
  return found;
}
